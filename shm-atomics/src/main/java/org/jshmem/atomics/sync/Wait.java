package org.jshmem.atomics.sync;

import java.util.concurrent.locks.LockSupport;
import org.jshmem.atomics.FutexWord;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.Words;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.linux.Syscalls;

/**
 * A condition on shared memory, and the way to wait for it: spin, yield, then sleep on a {@link FutexWord}. Objects are
 * reused, so that a short wait allocates nothing. A long one is published through {@link LongWaits}.
 */
public abstract class Wait {
    public static final long FOREVER = Long.MAX_VALUE;

    /** A condition that has to be polled is tested after 2^step microseconds, from the first step to the last. */
    static final int LAST_POLL_STEP = 10;

    static final long INSPECTION_NANOS = 50_000_000;

    private static final int FIRST_POLL_STEP = 5;
    private static final long LONG_WAIT_NANOS = 100_000_000;

    /** Some tens of microseconds; none if the peer needs this CPU. */
    private static final int MOST_SPINS = ThisPe.OVERSUBSCRIBED ? 0 : 2048;

    private static final int FEWEST_SPINS = MOST_SPINS / 32;

    /** Whether only PEs of other hosts can end a wait, which takes far longer than any spinning. */
    private static final boolean ALONE_ON_HOST =
            ThisPe.JOB.spansHosts() && ThisPe.JOB.settings().hostPes() == 1;

    /** Whether the host's agent has to take a PE's CPU. */
    private static final boolean NO_CPU_FOR_AGENT = ThisPe.JOB.spansHosts()
            && ThisPe.JOB.settings().hostPes() >= ThisPe.JOB.settings().cpus();

    /** Few when PEs share CPUs, because beside a busy process each yield gives away a whole time slice. */
    private static final int YIELDS = ThisPe.OVERSUBSCRIBED ? 8 : 0;

    /**
     * Longer than waking an idle CPU takes, even on a busy hypervisor. Otherwise the waker falls asleep in its next wait
     * before the woken PE gets there, and the two go on taking turns to sleep.
     */
    private static final long YIELD_NANOS = ThisPe.OVERSUBSCRIBED ? 0 : 2_000_000;

    /** Shorter, since a PE that yields takes turns on a CPU with the agent. */
    private static final long YIELD_TO_AGENT_NANOS = 200_000;

    /** Longer than the first sleep, for PEs that answer each other with plain puts. */
    private static final long POLLED_YIELD_NANOS = Math.max(YIELD_NANOS, 200_000);

    /** Halved when spinning was in vain, as it always is while the scheduler keeps the peer on this CPU. */
    private int spins = MOST_SPINS;

    protected Wait() {}

    /** How often a caller may test its condition by itself, before it sets up a wait. */
    protected static int firstSpins() {
        return makesWayForAgent() ? 0 : FEWEST_SPINS;
    }

    /** The load is only a hint, so any order will do. On one host the JIT removes it. */
    private static boolean makesWayForAgent() {
        return ALONE_ON_HOST
                || (NO_CPU_FOR_AGENT && Words.getVolatile(JobControl.AGENT_OFFSET) == JobControl.AGENT_BUSY);
    }

    /**
     * Tests the condition, by acquiring loads. The test must write nothing shared: the deadlock proof needs that, and
     * in a long wait another thread may make the test.
     */
    protected abstract boolean isOver();

    /** The call and what it waits for, such as {@code barrierAll, waiting for PE 0}. */
    protected abstract String describe();

    /** What reports add after the call's line, such as the usual cure. */
    protected String advice() {
        return "";
    }

    /** The offset of the futex word that is woken when the condition may have changed. */
    protected abstract long futex();

    /** Whether a write that wakes nobody can end the wait too. */
    protected abstract boolean isPolled();

    /** A PE without which the wait cannot end, and which will do no more; or {@link WaitStatus#NOBODY}. */
    protected int neededButGone(Epoch epoch) {
        return WaitStatus.NOBODY;
    }

    /** What has become of the PE that is gone, and the cure, in whole sentences. */
    protected String explainGone(int pe) {
        return "PE " + pe + " has " + (ThisPe.JOB.pe(pe).hasExited() ? "exited" : "closed")
                + ". Every member must make each collective call, and a lock's holder must unlock it.";
    }

    /** False only if the wait is known not to depend on that PE. */
    protected boolean mayNeed(int pe) {
        return true;
    }

    /** False if even a PE that has closed can end the wait. */
    protected boolean endsWithinEpoch() {
        return true;
    }

    /** Whether an interrupt ends the wait, as a timeout does. Such a wait must be polled. */
    boolean isInterruptible() {
        return false;
    }

    /** Runs on the waiting thread, before the wait is first reported. */
    void becameLong() {}

    /** Whether the waiter is queued behind another thread of this PE, which unparks the waiter on leaving. */
    boolean isQueued() {
        return false;
    }

    /**
     * Waits, and keeps the thread's interrupt flag.
     *
     * @return false if the time ran out, or an interrupt ended a wait that {@link #isInterruptible}
     * @throws Deadlock if an untimed wait provably cannot end
     * @throws IllegalStateException if another thread closes the epoch meanwhile
     */
    public final boolean await(Epoch epoch, long timeoutNanos) {
        Peer.flush();
        boolean over = (!isQueued() && spin()) || block(epoch, timeoutNanos);
        // After the last load of the condition: what that saw may belong to the next epoch.
        checkOpen(epoch);
        return over;
    }

    private boolean spin() {
        if (makesWayForAgent()) {
            return false;
        }
        for (int left = spins; left > 0; left--) {
            if (isOver()) {
                spins = MOST_SPINS;
                return true;
            }
            Thread.onSpinWait();
        }
        spins = Math.max(FEWEST_SPINS, spins / 2);
        return false;
    }

    private boolean block(Epoch epoch, long timeoutNanos) {
        long start = System.nanoTime();
        return yieldFor(start, timeoutNanos) || sleep(epoch, start, timeoutNanos);
    }

    private boolean yieldFor(long start, long timeoutNanos) {
        long nanos = Math.min(isPolled() ? POLLED_YIELD_NANOS : YIELD_NANOS, timeoutNanos);
        nanos = makesWayForAgent() ? Math.min(nanos, YIELD_TO_AGENT_NANOS) : nanos;
        for (int yields = 0; !isOver(); yields++) {
            if (isQueued() || ((yields >= YIELDS || timeoutNanos != FOREVER) && System.nanoTime() - start >= nanos)) {
                return false;
            }
            Thread.yield();
        }
        return true;
    }

    private boolean sleep(Epoch epoch, long start, long timeoutNanos) {
        // A virtual thread in a futex would keep its carrier, so it parks and polls. So does one that a peer
        // could not wake.
        boolean parks = ThisPe.POLLED || Thread.currentThread().isVirtual();
        int firstStep = parks || isPolled() ? FIRST_POLL_STEP : FutexWord.LONGEST_STEP;
        int lastStep = parks || isPolled() ? LAST_POLL_STEP : FutexWord.LONGEST_STEP;
        long nextInspection = LONG_WAIT_NANOS;
        LongWait longWait = null;
        boolean interrupted = false;
        try {
            for (int step = firstStep; ; step = Math.min(step + 1, lastStep)) {
                boolean queued = isQueued();
                long armed = parks || queued ? 0 : FutexWord.arm(futex());
                if (isOver()) {
                    return true;
                }
                long waited = System.nanoTime() - start;
                if (waited >= timeoutNanos) {
                    return false;
                }
                if (longWait == null && waited >= nextInspection) {
                    becameLong();
                    longWait = LongWaits.enter(this, epoch, waited, timeoutNanos == FOREVER);
                }
                checkOpen(epoch); // After entering, since a close wakes only the waits that it finds there.
                if (waited >= nextInspection) {
                    nextInspection = waited + INSPECTION_NANOS;
                    if (longWait != null && LongWaits.inspect(longWait)) {
                        LongWaits.throwVerdict(longWait);
                        return true;
                    }
                }
                interrupted |= Thread.interrupted();
                if (interrupted && isInterruptible()) {
                    return false;
                }
                if (queued) {
                    // Tested again: a report can load classes, whose locks may have used up the unpark.
                    if (isQueued()) {
                        LockSupport.parkNanos(
                                Math.min(longWait == null ? nextInspection : FOREVER, timeoutNanos) - waited);
                    }
                    nextInspection = longWait == null ? nextInspection : 0; // It may have been woken for a verdict.
                    step = firstStep;
                    if (!isQueued() && watchBriefly()) {
                        return true;
                    }
                } else if (step == LAST_POLL_STEP
                        && longWait != null
                        && LongWaits.areSeveral()
                        && LongWaits.park(longWait, timeoutNanos - waited)) {
                    if (LongWaits.inspect(longWait)) {
                        LongWaits.throwVerdict(longWait);
                        return true;
                    }
                } else {
                    interrupted |= !sleepOnce(parks, armed, step);
                    // Before arming again: an armed word would cost the next waker a system call.
                    if (isOver()) {
                        return true;
                    }
                }
            }
        } finally {
            if (longWait != null) {
                LongWaits.leave();
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * For a thread that has come to the head of its queue. A virtual thread's yield keeps the CPU, perhaps from the
     * very PE that it waits for, so for once it holds its carrier in a short sleep, which that PE can end.
     */
    private boolean watchBriefly() {
        if (ThisPe.POLLED || !Syscalls.AVAILABLE || !Thread.currentThread().isVirtual()) {
            return yieldFor(System.nanoTime(), FOREVER);
        }
        if (spin()) {
            return true;
        }
        long armed = FutexWord.arm(futex());
        return isOver() || (sleepOnce(false, armed, LAST_POLL_STEP) && isOver());
    }

    /** Returns false if an interrupt ended the sleep. */
    private boolean sleepOnce(boolean parks, long armed, int step) {
        try {
            if (parks) {
                LockSupport.parkNanos(1000L << step);
            } else {
                FutexWord.sleep(futex(), armed, step);
            }
            return true;
        } catch (InterruptedException e) {
            return false;
        }
    }

    private void checkOpen(Epoch epoch) {
        if (!epoch.isOpen()) {
            throw new IllegalStateException("another thread closed the library while this one was in " + describe());
        }
    }
}
