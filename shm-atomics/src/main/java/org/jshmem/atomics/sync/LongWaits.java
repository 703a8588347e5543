package org.jshmem.atomics.sync;

import static org.jshmem.heap.ThisPe.JOB;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.heap.ThisPe;
import org.jspecify.annotations.Nullable;

/**
 * This PE's waits that have lasted long. Their threads publish what they wait for, and look for a deadlock themselves,
 * so there is no watchdog and a job that never waits long pays nothing.
 *
 * <p>Reporting allocates and needs stack. If the JVM has neither, the report is skipped and tried again later: it must
 * never be what fails a wait.
 */
final class LongWaits {
    private static final long SURVEY_NANOS = 40_000_000;
    private static final int LISTED_WAITS = 16;

    private static final WaitStatus STATUS = WaitStatus.of(JOB.pe(ThisPe.NUMBER));
    private static final Map<Thread, LongWait> WAITS = new LinkedHashMap<>();

    private static final Map<Thread, NetworkWaits.Entry> NETWORK_WAITS = new LinkedHashMap<>();

    /** Those that the {@link Poller} tests. */
    static final Set<LongWait> POLLED = new LinkedHashSet<>();

    private static final DeadlockProof PROOF = new DeadlockProof(JOB);
    private static long lastSurvey = System.nanoTime() - SURVEY_NANOS;

    private LongWaits() {}

    /** Initialises this class while there is memory: a class that fails to initialise stays unusable. */
    static void load() {}

    /** Registers the calling thread's wait. Returns null if that cannot be done now. */
    static @Nullable LongWait enter(Wait condition, Epoch epoch, long waitedNanos, boolean untimed) {
        try {
            LongWait wait = new LongWait(condition, epoch, waitedNanos, untimed);
            synchronized (LongWaits.class) {
                WAITS.put(wait.thread, wait);
            }
            return wait;
        } catch (VirtualMachineError | LinkageError e) {
            forget(); // A map that fails to grow has stored the entry already.
            return null;
        }
    }

    /** Takes the PE out of any proof that is under way, before the thread can act on what it has waited for. */
    static synchronized void leave() {
        forget();
        try {
            takeVerdict();
        } catch (VirtualMachineError | LinkageError e) {
            // The other waiters are left to prove it again.
        }
        STATUS.setStuck(false);
        republish();
    }

    static synchronized void enterNetworkWait(NetworkWaits.Entry wait) {
        NETWORK_WAITS.put(Thread.currentThread(), wait);
        publish();
    }

    static synchronized void leaveNetworkWait() {
        NETWORK_WAITS.remove(Thread.currentThread());
        republish();
    }

    /** After a wait has left. */
    private static void republish() {
        try {
            publish();
        } catch (VirtualMachineError | LinkageError e) {
            STATUS.clearWaitingSince();
        }
    }

    static synchronized boolean areSeveral() {
        return WAITS.size() > 1;
    }

    /**
     * Leaves the polling to the {@link Poller}, and parks until the wait needs attention, or for at most that time.
     *
     * @return false if there is no poller to be had, so that the caller has to poll for itself
     */
    static boolean park(LongWait wait, long nanos) {
        try {
            synchronized (LongWaits.class) {
                try {
                    POLLED.add(wait);
                    Poller.ensureRunning();
                } catch (VirtualMachineError | LinkageError e) {
                    return false;
                }
            }
            LockSupport.parkNanos(nanos);
            return true;
        } finally {
            synchronized (LongWaits.class) {
                POLLED.remove(wait);
            }
        }
    }

    /** Wakes the threads that are parked with no time limit, so that they see a close or a verdict. */
    static synchronized void wakeAll() {
        for (Thread thread : WAITS.keySet()) {
            LockSupport.unpark(thread);
        }
    }

    /** Tests a wait's condition, and looks at the other PEs. Returns whether the wait is over or can never be. */
    static synchronized boolean inspect(LongWait wait) {
        try {
            if (!wait.over && wait.verdict == null) {
                findOutcome(wait);
            }
        } catch (VirtualMachineError | LinkageError e) {
            // The next inspection tries again.
        }
        // When the job is ending the launcher has the cause, and a second report would only hide it.
        return wait.over || (wait.verdict != null && !JOB.isEnding());
    }

    /** Throws if {@link #inspect} has found that the wait can never end. */
    static synchronized void throwVerdict(LongWait wait) {
        if (!wait.over && wait.verdict != null) {
            STATUS.blame(wait.blames);
            throw new Deadlock(wait.verdict);
        }
    }

    private static synchronized void forget() {
        WAITS.remove(Thread.currentThread());
    }

    private static void findOutcome(LongWait wait) {
        Breakable.announcePostponed();
        int dead = deadPeerOf(wait);
        int gone = dead != WaitStatus.NOBODY ? dead : wait.condition.neededButGone(wait.epoch);
        // After seeing who has left: that PE may have done its part just before.
        wait.over = wait.condition.isOver();
        // After that too: a PE may have left only because this one has closed, and the close is what ends the wait.
        if (wait.over || !wait.epoch.isOpen()) {
            return;
        }
        if (wait.listed || gone != WaitStatus.NOBODY) {
            wait.text = wait.condition.describe() + ", at " + wait.callSite
                    + (gone == WaitStatus.NOBODY ? wait.condition.advice() : "");
            wait.listed = false;
        }
        wait.polledAt = STATUS.pollCount();
        long now = System.nanoTime();
        if (now - lastSurvey >= SURVEY_NANOS) {
            lastSurvey = now;
            survey(wait.epoch);
        }
        takeVerdict();
        if (wait.verdict == null && gone != WaitStatus.NOBODY) {
            publish();
            String reason = dead != WaitStatus.NOBODY
                    ? ", is given up: PE " + dead + " has died. Its process was killed, crashed, or ended without"
                            + " closing its Shmem; its own output may say why."
                    : ", can never end: " + wait.condition.explainGone(gone);
            wait.verdict = wait.text + reason + "\n" + WaitReport.of(JOB);
            wait.blames = gone;
        }
    }

    /**
     * A joined job has no launcher to end it when a PE dies, and a service's other threads rule out a proof. So an
     * untimed wait that may be for the dead PE ends without one.
     */
    private static int deadPeerOf(LongWait wait) {
        if (wait.untimed && JOB.hasMet()) {
            for (int pe = 0; pe < ThisPe.PES; pe++) {
                if (JOB.pe(pe).hasDied() && wait.condition.mayNeed(pe)) {
                    return pe;
                }
            }
        }
        return WaitStatus.NOBODY;
    }

    private static void survey(Epoch epoch) {
        publish();
        long pollCount = STATUS.pollCount();
        boolean allPolled = true;
        boolean allProvable = true;
        for (LongWait wait : WAITS.values()) {
            // A queued wait cannot end before the one at the head of its queue.
            allPolled &= wait.polledAt == pollCount || wait.condition.isQueued();
            allProvable &= wait.untimed && !wait.over && wait.verdict == null && wait.condition.endsWithinEpoch();
        }
        if (allPolled) {
            STATUS.incrementPollCount();
        }
        // No waiter can leave while this lock is held, so if they are the only threads none can start another.
        boolean stuck = allProvable && ProgramThreads.areAllIn(WAITS.keySet());
        STATUS.setStuck(stuck);
        if (stuck && !JOB.spansHosts()) { // Across hosts only the launcher sees all PEs, and makes the proof.
            PROOF.advance(epoch);
        }
    }

    /** Hands a verdict to every waiter at once: the first to throw ends the state for which it was given. */
    private static void takeVerdict() {
        if (STATUS.isDeadlocked(STATUS.stuck())) {
            String report = new SyncArea(JOB).deadlockReport().read();
            for (LongWait wait : WAITS.values()) {
                if (wait.verdict == null) {
                    wait.verdict = report;
                    LockSupport.unpark(wait.thread);
                }
            }
        }
    }

    private static void publish() {
        Set<String> lines = new LinkedHashSet<>();
        LongWait oldest = null;
        int count = 0;
        for (LongWait wait : WAITS.values()) {
            if (count++ == LISTED_WAITS) {
                lines.add("and " + (WAITS.size() - LISTED_WAITS) + " more waiting threads");
                break;
            }
            wait.listed = true;
            if (!wait.text.isEmpty()) {
                lines.add(wait.text);
                oldest = oldest == null ? wait : oldest;
            }
        }
        String callSite = oldest == null ? "" : oldest.callSite;
        long since = oldest == null ? 0 : oldest.sinceMillis;
        for (NetworkWaits.Entry wait : NETWORK_WAITS.values()) {
            if (lines.size() <= LISTED_WAITS) {
                lines.add(wait.text());
            }
            if (since == 0 || wait.sinceMillis() < since) {
                callSite = wait.callSite();
                since = wait.sinceMillis();
            }
        }
        STATUS.publish(String.join("\n", lines), callSite, since);
    }
}
