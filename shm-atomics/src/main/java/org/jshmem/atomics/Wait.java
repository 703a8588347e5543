package org.jshmem.atomics;

import java.util.concurrent.locks.LockSupport;
import org.jshmem.heap.job.PeBlock;

/**
 * A condition on shared memory, and the one way to wait for any of them: spin, yield, then sleep on a {@link Bell}.
 * Objects are reused, so that a short wait allocates nothing. A long one is published through {@link LongWaits}.
 */
public abstract class Wait {
    public static final long FOREVER = Long.MAX_VALUE;

    /** Some tens of microseconds. A crowded job's peer needs the CPU. */
    private static final int MOST_SPINS = Self.CROWDED ? 0 : 2048;

    private static final int FEWEST_SPINS = MOST_SPINS / 32;

    /** Few for a crowded job, because beside a busy process each yield gives away a whole time slice. */
    private static final int YIELDS = Self.CROWDED ? 8 : 0;

    /**
     * Longer than waking an idle CPU takes, even on a busy hypervisor. Otherwise the waker falls asleep in its next wait
     * before the woken PE gets there, and the two go on taking turns to sleep.
     */
    private static final long YIELD_NANOS = Self.CROWDED ? 0 : 2_000_000;

    /** Likewise longer than the first sleep, for PEs that answer each other with plain puts. */
    private static final long POLLED_YIELD_NANOS = Math.max(YIELD_NANOS, 200_000);

    private static final int FIRST_POLL_STEP = 5;
    private static final int LAST_POLL_STEP = 10;
    private static final long LONG_WAIT_NANOS = 100_000_000;
    private static final long LOOK_NANOS = 50_000_000;

    /** Halved when spinning was in vain, as it always is while the scheduler keeps the peer on this CPU. */
    private int spins = MOST_SPINS;

    protected Wait() {}

    /** Looks at the condition, by acquiring loads. */
    protected abstract boolean isOver();

    /** The call and what it waits for, such as {@code barrierAll, waiting for PE 0}. */
    protected abstract String describe();

    /** The offset of the bell that is rung when the condition may have changed. */
    protected abstract long bell();

    /** Whether a write that rings no bell can end the wait too. */
    protected abstract boolean isPolled();

    /** The epoch of this PE that the wait belongs to. */
    protected abstract long epoch();

    /** A PE that has left, and without which the wait cannot end; or {@link PeBlock#NOBODY}. */
    protected int neededButGone() {
        return PeBlock.NOBODY;
    }

    /** False if even a PE that has closed can end the wait. */
    protected boolean endsWithinEpoch() {
        return true;
    }

    /**
     * Waits, and keeps the thread's interrupt flag.
     *
     * @return false if the time ran out
     * @throws Deadlock if an untimed wait provably cannot end
     * @throws IllegalStateException if another thread closes the library meanwhile
     */
    public final boolean await(long timeoutNanos) {
        for (int left = spins; left > 0; left--) {
            if (isOver()) {
                spins = MOST_SPINS;
                return true;
            }
            Thread.onSpinWait();
        }
        spins = Math.max(FEWEST_SPINS, spins / 2);
        long start = System.nanoTime();
        long yieldNanos = Math.min(isPolled() ? POLLED_YIELD_NANOS : YIELD_NANOS, timeoutNanos);
        for (int yields = 0; !isOver(); yields++) {
            if ((yields >= YIELDS || timeoutNanos != FOREVER) && System.nanoTime() - start >= yieldNanos) {
                return sleep(start, timeoutNanos);
            }
            Thread.yield();
        }
        return true;
    }

    private boolean sleep(long start, long timeoutNanos) {
        // A virtual thread in a futex would keep its carrier, so it parks and polls.
        boolean virtual = Thread.currentThread().isVirtual();
        int lastStep = virtual || isPolled() ? LAST_POLL_STEP : Bell.LONGEST_STEP;
        int step = virtual || isPolled() ? FIRST_POLL_STEP : lastStep;
        long nextLook = LONG_WAIT_NANOS;
        LongWaits.Entry entry = null;
        boolean interrupted = false;
        try {
            for (; ; step = Math.min(step + 1, lastStep)) {
                long bell = bell();
                int armed = virtual ? 0 : Bell.arm(bell);
                if (isOver()) {
                    return true;
                }
                long waited = System.nanoTime() - start;
                if (waited >= timeoutNanos) {
                    return false;
                }
                if (waited >= nextLook) {
                    nextLook = waited + LOOK_NANOS;
                    if (entry == null) {
                        entry = LongWaits.enter(this, waited, timeoutNanos == FOREVER);
                    }
                    if (LongWaits.look(entry)) {
                        return true;
                    }
                }
                interrupted |= Thread.interrupted();
                try {
                    if (virtual) {
                        LockSupport.parkNanos(1000L << step);
                    } else {
                        Bell.sleep(bell, armed, step);
                    }
                } catch (InterruptedException e) {
                    interrupted = true;
                }
                // Before arming again: an armed bell would cost the next waker a system call.
                if (isOver()) {
                    return true;
                }
            }
        } finally {
            if (entry != null) {
                LongWaits.leave(entry);
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
