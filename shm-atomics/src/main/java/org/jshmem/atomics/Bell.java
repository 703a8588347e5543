package org.jshmem.atomics;

import static org.jshmem.atomics.Words.INT;
import static org.jshmem.heap.Memory.ALL;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.PeBlock;
import org.jshmem.heap.linux.Syscalls;

/** A futex word on which threads of any PE sleep. It is odd while one may be asleep, and only ever goes up. */
public final class Bell {
    /*
     * No wake-up is lost. A sleeper arms the bell, fences, and looks at its condition once more; a waker changes the
     * condition, fences, and reads the bell. With a full fence on both sides, one of them sees the other's write. If
     * that is the waker, it moves the word on, so a sleeper that is still on its way into the kernel is turned back.
     *
     * Nothing counts sleepers, so a PE that dies in its sleep costs the others one needless wake-up.
     */

    /** Sleeps last 2^step microseconds, up to this step. */
    static final int LONGEST_STEP = 16;

    private Bell() {}

    /** The bell of the threads that wait for a change in a PE's own memory. */
    public static long of(int pe) {
        return JobLayout.peBlockOffset(pe) + PeBlock.BELL_OFFSET;
    }

    /** Wakes the sleepers, if any. The caller has changed their condition by a volatile access, or fenced since. */
    public static void ring(long bell) {
        int seen = (int) INT.getVolatile(ALL, bell);
        if ((seen & 1) != 0) {
            wake(bell, seen);
        }
    }

    /** Announces a sleeper, which must then look at its condition and pass the result to {@link #sleep}. */
    static int arm(long bell) {
        int armed = (int) INT.getAndBitwiseOr(ALL, bell, 1) | 1;
        VarHandle.fullFence(); // Conditions are read by acquiring loads, which alone may pass the write above.
        return armed;
    }

    /** Sleeps until the bell rings or the step's time is up. May return early, and may throw only if interrupted. */
    static void sleep(long bell, int armed, int step) throws InterruptedException {
        if (Syscalls.AVAILABLE) {
            Syscalls.futexWait(ALL.address() + bell, armed, Timeouts.address(step));
            return;
        }
        // Without system calls the job is this one JVM, so a monitor serves.
        synchronized (Bell.class) {
            if ((int) INT.getVolatile(ALL, bell) == armed) {
                waitOnMonitor(Math.max(1, (1L << step) / 1000));
            }
        }
    }

    @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
    private static void waitOnMonitor(long millis) throws InterruptedException {
        Bell.class.wait(millis);
    }

    private static void wake(long bell, int seen) {
        if ((int) INT.compareAndExchange(ALL, bell, seen, seen + 1) != seen) {
            return; // Another waker has moved it on, and wakes them.
        }
        if (Syscalls.AVAILABLE) {
            Syscalls.futexWakeAll(ALL.address() + bell);
        } else {
            synchronized (Bell.class) {
                Bell.class.notifyAll();
            }
        }
    }

    /** A {@code struct timespec} for each step, made once so that sleeping allocates nothing. */
    private static final class Timeouts {
        private static final long BYTES = 2 * Long.BYTES;
        private static final MemorySegment TABLE = Arena.global().allocate((LONGEST_STEP + 1) * BYTES, BYTES);

        static {
            for (int step = 0; step <= LONGEST_STEP; step++) {
                TABLE.set(ValueLayout.JAVA_LONG, step * BYTES + Long.BYTES, 1000L << step);
            }
        }

        static long address(int step) {
            return TABLE.address() + step * BYTES;
        }
    }
}
