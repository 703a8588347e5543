package org.jshmem.heap.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.Charset;
import java.nio.file.Path;

/**
 * A file's extended attributes, of which the JDK reaches only those named {@code user.*}. An attribute that a file lacks,
 * or that its file system does not know, counts as empty. Use this class only if {@link Syscalls#AVAILABLE}.
 */
public final class ExtendedAttributes {
    /** Linux's {@code XATTR_SIZE_MAX}. */
    private static final int MOST_BYTES = 1 << 16;

    private static final long SETXATTR = Syscalls.X86 ? 188 : 5;
    private static final long GETXATTR = Syscalls.X86 ? 191 : 8;
    private static final long REMOVEXATTR = Syscalls.X86 ? 197 : 14;

    private static final int ENODATA = 61;

    private ExtendedAttributes() {}

    public static byte[] get(Path file, String name) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(MOST_BYTES);
            long bytes = call(GETXATTR, file, name, value, arena);
            return value.asSlice(0, bytes).toArray(JAVA_BYTE);
        }
    }

    /** An empty value removes the attribute. */
    public static void set(Path file, String name, byte[] value) throws IOException {
        if (value.length > 0 || get(file, name).length > 0) {
            try (Arena arena = Arena.ofConfined()) {
                call(
                        value.length > 0 ? SETXATTR : REMOVEXATTR,
                        file,
                        name,
                        arena.allocateFrom(JAVA_BYTE, value),
                        arena);
            }
        }
    }

    /** The three calls take the same arguments, as far as they take any. */
    private static long call(long number, Path file, String name, MemorySegment value, Arena arena) throws IOException {
        byte[] path = (file + "\0").getBytes(Charset.forName(System.getProperty("native.encoding")));
        long result = Syscalls.callForErrno(
                number,
                arena.allocateFrom(JAVA_BYTE, path).address(),
                arena.allocateFrom(name).address(),
                value.address(),
                value.byteSize(),
                0,
                0);
        if (number == GETXATTR && (result == -ENODATA || result == -Errno.EOPNOTSUPP)) {
            return 0;
        }
        if (result < 0) {
            throw new IOException(file + ": its attribute " + name + ": " + Errno.describe((int) -result));
        }
        return result;
    }
}
