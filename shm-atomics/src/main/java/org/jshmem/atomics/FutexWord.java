package org.jshmem.atomics;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jshmem.heap.Memory;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.PeBlock;
import org.jshmem.heap.linux.Syscalls;

/**
 * A word on which threads of any PE sleep. It is odd while one may be asleep, and only ever goes up. It has 64 bits,
 * of which the kernel compares the low 32: they come first, since x86-64 and AArch64 are little-endian.
 */
public final class FutexWord {
    /*
     * No wake-up is lost. A sleeper arms the word, fences, and tests its condition once more. A waker changes the
     * condition, fences, and reads the word. With a full fence on both sides, one of them sees the other's write. If
     * that is the waker, it increments the word, so the kernel turns back a sleeper that is still on its way in.
     *
     * Nothing counts sleepers, so a PE that dies in its sleep costs the others one needless wake-up.
     */

    /** A sleep lasts at most 2^step microseconds, and this is the largest step. */
    public static final int LONGEST_STEP = 16;

    private static final long TIMESPEC_BYTES = 2 * Long.BYTES;

    /** A {@code struct timespec} for each step, made once so that sleeping allocates nothing. */
    private static final MemorySegment TIMEOUTS = timeouts();

    private FutexWord() {}

    /** The offset of the word on which a PE's threads wait for a change in its own memory. */
    public static long of(int pe) {
        return JobLayout.peBlockOffset(pe) + PeBlock.SYNC_AREA_OFFSET;
    }

    /** Wakes the sleepers, if any. The caller has changed their condition by a volatile access, or fenced since. */
    public static void wake(long futex) {
        wake(Memory.ALL, futex, Words.getVolatile(futex));
    }

    /** As {@link #wake(long)}, on any mapping, given what a volatile load of the word has just seen. */
    static void wake(MemorySegment memory, long futex, long seen) {
        if ((seen & 1) != 0) {
            wakeSleepers(memory, futex, seen);
        }
    }

    /** Announces a sleeper, which must then test its condition and pass the result to {@link #sleep}. */
    public static long arm(long futex) {
        long seen = Words.getVolatile(futex);
        while ((seen & 1) == 0) {
            long found = Words.compareAndExchange(futex, seen, seen + 1);
            seen = found == seen ? seen + 1 : found;
        }
        VarHandle.fullFence(); // Conditions are read by acquiring loads, which alone may pass the write above.
        return seen;
    }

    /** Sleeps until woken or until the step's time is up. It may return early. */
    @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
    public static void sleep(long futex, long armed, int step) throws InterruptedException {
        if (Syscalls.AVAILABLE) {
            Syscalls.futexWait(Memory.ALL.address() + futex, (int) armed, TIMEOUTS.address() + step * TIMESPEC_BYTES);
            return;
        }
        // Without system calls the job is this one JVM, so a monitor serves.
        synchronized (FutexWord.class) {
            if (Words.getVolatile(futex) == armed) {
                FutexWord.class.wait(Math.max(1, (1L << step) / 1000));
            }
        }
    }

    private static void wakeSleepers(MemorySegment memory, long futex, long seen) {
        if ((long) Words.LONG.compareAndExchange(memory, futex, seen, seen + 1) != seen) {
            return; // Another waker has incremented the word, and wakes the sleepers.
        }
        if (Syscalls.AVAILABLE) {
            Syscalls.futexWakeAll(memory.address() + futex);
        } else {
            synchronized (FutexWord.class) {
                FutexWord.class.notifyAll();
            }
        }
    }

    private static MemorySegment timeouts() {
        MemorySegment table = Arena.global().allocate((LONGEST_STEP + 1) * TIMESPEC_BYTES, TIMESPEC_BYTES);
        for (int step = 0; step <= LONGEST_STEP; step++) {
            table.set(ValueLayout.JAVA_LONG, step * TIMESPEC_BYTES + Long.BYTES, 1000L << step);
        }
        return table;
    }
}
