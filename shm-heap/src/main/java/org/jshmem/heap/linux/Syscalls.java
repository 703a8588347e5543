package org.jshmem.heap.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/**
 * The few system calls that a PE makes. They share one method handle, on the C library's {@code syscall}, because each
 * handle costs start-up time. A call that fails returns -1.
 */
public final class Syscalls {
    private static final String ARCHITECTURE = System.getProperty("os.arch", "");
    private static final boolean X86 = ARCHITECTURE.equals("amd64");

    /** False on a processor whose call numbers are not here, or where a call would make the JVM print a warning. */
    public static final boolean AVAILABLE = (X86 || ARCHITECTURE.equals("aarch64"))
            && Syscalls.class.getModule().isNativeAccessEnabled();

    public static final int MADV_REMOVE = 9;
    public static final int MADV_DONTDUMP = 16;
    public static final int MADV_POPULATE_WRITE = 23;
    public static final int MADV_COLLAPSE = 25;

    private static final long MMAP = X86 ? 9 : 222;
    private static final long MADVISE = X86 ? 28 : 233;
    private static final long GETPPID = X86 ? 110 : 173;
    private static final long PRCTL = X86 ? 157 : 167;
    private static final long FUTEX = X86 ? 202 : 98;
    private static final long OPENAT = X86 ? 257 : 56;
    private static final long FALLOCATE = X86 ? 285 : 47;

    private static final long AT_FDCWD = -100;
    private static final long O_RDWR_CLOEXEC = 0x80002;
    private static final long PROT_NONE = 0;
    private static final long PROT_READ_WRITE = 3;
    private static final long MAP_SHARED_FIXED = 0x11;
    private static final long MAP_PRIVATE_ANONYMOUS_NORESERVE = 0x4022;
    private static final long FUTEX_WAIT = 0;
    private static final long FUTEX_WAKE = 1;
    private static final long PR_SET_PDEATHSIG = 1;
    private static final long SIGKILL = 9;

    private Syscalls() {}

    /**
     * Has the kernel kill this process when the thread that started it ends. The request belongs to the calling thread.
     *
     * @return the parent's process id, read afterwards: the parent may have died before the request
     */
    public static long dieWithParent() {
        call(PRCTL, PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0, 0);
        return call(GETPPID, 0, 0, 0, 0, 0, 0);
    }

    /** Sleeps while the int at an address has the expected value, for at most the time at another. May end early. */
    public static void futexWait(long address, int expected, long timespecAddress) {
        call(FUTEX, address, FUTEX_WAIT, expected, timespecAddress, 0, 0);
    }

    public static void futexWakeAll(long address) {
        call(FUTEX, address, FUTEX_WAKE, Integer.MAX_VALUE, 0, 0, 0);
    }

    public static long open(String path) {
        try (Arena arena = Arena.ofConfined()) {
            return call(OPENAT, AT_FDCWD, arena.allocateFrom(path).address(), O_RDWR_CLOEXEC, 0, 0, 0);
        }
    }

    /** Maps a file at a multiple of the alignment, by reserving more and mapping in place. */
    public static long mapAligned(long descriptor, long bytes, long alignment) {
        long reserved = call(MMAP, 0, bytes + alignment, PROT_NONE, MAP_PRIVATE_ANONYMOUS_NORESERVE, -1, 0);
        if (reserved == -1) {
            return -1;
        }
        return call(
                MMAP, (reserved + alignment - 1) & -alignment, bytes, PROT_READ_WRITE, MAP_SHARED_FIXED, descriptor, 0);
    }

    public static boolean madvise(long address, long bytes, int advice) {
        return call(MADVISE, address, bytes, advice, 0, 0, 0) == 0;
    }

    public static boolean fallocate(long descriptor, long offset, long bytes) {
        return call(FALLOCATE, descriptor, 0, offset, bytes, 0, 0) == 0;
    }

    private static long call(long number, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) Linked.SYSCALL.invokeExact(number, a, b, c, d, e, f);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    private static final class Linked {
        @SuppressWarnings("restricted")
        static final MethodHandle SYSCALL = Linker.nativeLinker()
                .downcallHandle(
                        Linker.nativeLinker().defaultLookup().findOrThrow("syscall"),
                        FunctionDescriptor.of(
                                JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                        Linker.Option.firstVariadicArg(1));
    }
}
