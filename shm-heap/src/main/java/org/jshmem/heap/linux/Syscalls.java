package org.jshmem.heap.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The few system calls that the library makes. They share one method handle, on the C library's {@code syscall}, because each
 * handle costs start-up time.
 *
 * <p>That handle does not capture errno: one that does allocates on every call until C2 has compiled it. Instead, a
 * call that has failed is made once more through a second handle, which a healthy job never links.
 */
public final class Syscalls {
    private static final String ARCHITECTURE = System.getProperty("os.arch", "");
    static final boolean X86 = ARCHITECTURE.equals("amd64");

    /** False on a processor whose call numbers are not here, or where a call would make the JVM print a warning. */
    public static final boolean AVAILABLE = (X86 || ARCHITECTURE.equals("aarch64"))
            && Syscalls.class.getModule().isNativeAccessEnabled();

    public static final int MADV_REMOVE = 9;
    public static final int MADV_DONTDUMP = 16;
    public static final int MADV_POPULATE_WRITE = 23;
    public static final int MADV_COLLAPSE = 25;

    private static final long MMAP = X86 ? 9 : 222;
    private static final long MADVISE = X86 ? 28 : 233;
    private static final long KILL = X86 ? 62 : 129;
    private static final long UMASK = X86 ? 95 : 166;
    private static final long GETPPID = X86 ? 110 : 173;
    private static final long PRCTL = X86 ? 157 : 167;
    private static final long FUTEX = X86 ? 202 : 98;
    private static final long OPENAT = X86 ? 257 : 56;
    private static final long FALLOCATE = X86 ? 285 : 47;
    private static final long GETCPU = X86 ? 309 : 168;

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
        return parentPid();
    }

    public static long parentPid() {
        return call(GETPPID, 0, 0, 0, 0, 0, 0);
    }

    public static void setUmask(int mask) {
        call(UMASK, mask, 0, 0, 0, 0, 0);
    }

    /** Sends a signal to a process, unless it has gone. */
    public static void kill(long pid, int signal) {
        call(KILL, pid, signal, 0, 0, 0, 0);
    }

    /**
     * Sleeps while the int at an address has the expected value, for at most the time at another. It may end early, as
     * on a signal, so the caller checks its condition again. Allocates nothing.
     */
    public static void futexWait(long address, int expected, long timespecAddress) {
        call(FUTEX, address, FUTEX_WAIT, expected, timespecAddress, 0, 0);
    }

    public static void futexWakeAll(long address) {
        call(FUTEX, address, FUTEX_WAKE, Integer.MAX_VALUE, 0, 0, 0);
    }

    /** The CPU that the calling thread runs on, which may change at once; -1 if that cannot be known. */
    public static int currentCpu() {
        if (!AVAILABLE) {
            return -1;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment cpu = arena.allocate(JAVA_INT);
            return call(GETCPU, cpu.address(), 0, 0, 0, 0, 0) == 0 ? cpu.get(JAVA_INT, 0) : -1;
        }
    }

    /** Opens a file for reading and writing. Returns the descriptor, or minus the {@link Errno}. */
    public static long open(String path) {
        try (Arena arena = Arena.ofConfined()) {
            long name = arena.allocateFrom(path).address();
            long result;
            do {
                result = callForErrno(OPENAT, AT_FDCWD, name, O_RDWR_CLOEXEC, 0, 0, 0);
            } while (result == -Errno.EINTR);
            return result;
        }
    }

    /**
     * Maps a file at a multiple of the alignment, by reserving more and mapping in place. Returns the address, or minus
     * the {@link Errno}.
     */
    public static long mapAligned(long descriptor, long bytes, long alignment) {
        long reserved = callForErrno(MMAP, 0, bytes + alignment, PROT_NONE, MAP_PRIVATE_ANONYMOUS_NORESERVE, -1, 0);
        if (reserved < 0) {
            return reserved;
        }
        long address = (reserved + alignment - 1) & -alignment;
        return callForErrno(MMAP, address, bytes, PROT_READ_WRITE, MAP_SHARED_FIXED, descriptor, 0);
    }

    /** Returns 0, or the {@link Errno}. */
    public static int madvise(long address, long bytes, int advice) {
        if (call(MADVISE, address, bytes, advice, 0, 0, 0) == 0) {
            return 0;
        }
        // An empty range fails only if the advice is unknown. That spares every job on an old kernel the second handle.
        if (call(MADVISE, 0, 0, advice, 0, 0, 0) != 0) {
            return Errno.EINVAL;
        }
        return (int) -repeat(MADVISE, address, bytes, advice, 0, 0, 0);
    }

    /** Returns 0, or the {@link Errno}. */
    public static int fallocate(long descriptor, long offset, long bytes) {
        return (int) -callForErrno(FALLOCATE, descriptor, 0, offset, bytes, 0, 0);
    }

    /** Returns the result, or minus the errno, as the kernel itself does. Only for calls that are safe to repeat. */
    static long callForErrno(long number, long a, long b, long c, long d, long e, long f) {
        long result = call(number, a, b, c, d, e, f);
        return result == -1 ? repeat(number, a, b, c, d, e, f) : result;
    }

    /** Returns -1 on failure. */
    private static long call(long number, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) Plain.SYSCALL.invokeExact(number, a, b, c, d, e, f);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    private static long repeat(long number, long a, long b, long c, long d, long e, long f) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout()); // On Linux it holds nothing else.
            long result = (long) Capturing.SYSCALL.invokeExact(errno, number, a, b, c, d, e, f);
            return result == -1 ? -errno.get(JAVA_INT, 0) : result;
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    /**
     * {@code syscall} is variadic, but is not linked as such, which would generate three more classes at every start.
     * Linux on both processors passes integers alike either way. On x86-64 a variadic call also says how many vector
     * registers it uses, and {@code syscall} reads none.
     */
    @SuppressWarnings("restricted")
    private static MethodHandle link(Linker.Option... options) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow("syscall"),
                FunctionDescriptor.of(
                        JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                options);
    }

    /** Each handle has a class of its own, so that it is linked on its first use. */
    private static final class Plain {
        static final MethodHandle SYSCALL = link();
    }

    private static final class Capturing {
        static final MethodHandle SYSCALL = link(Linker.Option.captureCallState("errno"));
    }
}
