package org.jshmem.heap.linux;

/** The error numbers of Linux that the library tells apart. They are the same on x86-64 and AArch64. */
public final class Errno {
    public static final int EINTR = 4;
    public static final int EAGAIN = 11;
    public static final int ENOMEM = 12;
    public static final int EFAULT = 14;
    public static final int ENODEV = 19;
    public static final int EINVAL = 22;
    public static final int ENFILE = 23;
    public static final int EMFILE = 24;
    public static final int ENOSPC = 28;
    public static final int EOPNOTSUPP = 95;
    public static final int EDQUOT = 122;

    private Errno() {}

    /** Says what an error number means, for a message. */
    public static String describe(int errno) {
        return switch (errno) {
            case ENOMEM -> "out of memory (ENOMEM)";
            case ENODEV -> "the file system cannot do that (ENODEV)";
            case ENFILE -> "the system has too many open files (ENFILE)";
            case EMFILE -> "too many open files (EMFILE)";
            case ENOSPC -> "no space left (ENOSPC)";
            case EOPNOTSUPP -> "the file system cannot do that (EOPNOTSUPP)";
            case EDQUOT -> "the disk quota is used up (EDQUOT)";
            default -> "errno " + errno;
        };
    }
}
