package org.jshmem.heap.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class SyscallsTest {
    private static final int ENOENT = 2;
    private static final int EBADF = 9;

    @Test
    void aCallThatFailsGivesItsErrno() {
        assertThat(Syscalls.open("/proc/self/no such file")).isEqualTo(-ENOENT);
        assertThat(Syscalls.fallocate(-1, 0, 1)).isEqualTo(EBADF);
        assertThat(Syscalls.madvise(1, 1, Syscalls.MADV_DONTDUMP)).isEqualTo(Errno.EINVAL);
        assertThat(Syscalls.madvise(0, 1, 9999)).as("an unknown advice").isEqualTo(Errno.EINVAL);
        assertThat(Syscalls.madvise(0, 1, Syscalls.MADV_DONTDUMP))
                .as("no mapping")
                .isEqualTo(Errno.ENOMEM);
        assertThat(Syscalls.mapAligned(-1, 1L << 61, 1 << 16)).isEqualTo(-Errno.ENOMEM);
    }

    @Test
    void futexCallsAllocateNothing() throws ReflectiveOperationException {
        MemorySegment word = Arena.global().allocate(Integer.BYTES, Integer.BYTES);
        int calls = 10_000;
        waitAndWake(word, calls); // The first calls link and customise the method handle.

        long before = allocatedBytes();
        waitAndWake(word, calls);

        assertThat(allocatedBytes() - before).as("less than a byte a call").isLessThan(calls);
    }

    private static void waitAndWake(MemorySegment word, int calls) {
        for (int i = 0; i < calls; i++) {
            Syscalls.futexWait(word.address(), 1, 0); // The word is 0, so this returns at once.
            Syscalls.futexWakeAll(word.address());
        }
    }

    /** By reflection, because the module does not read the management API. */
    private static long allocatedBytes() throws ReflectiveOperationException {
        Object threads = Class.forName("java.lang.management.ManagementFactory")
                .getMethod("getThreadMXBean")
                .invoke(null);
        return (long) Class.forName("com.sun.management.ThreadMXBean")
                .getMethod("getCurrentThreadAllocatedBytes")
                .invoke(threads);
    }
}
