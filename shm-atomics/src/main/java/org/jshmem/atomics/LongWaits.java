package org.jshmem.atomics;

import static org.jshmem.atomics.Self.JOB;
import static org.jshmem.atomics.Self.STATUS;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jshmem.heap.job.PeBlock;
import org.jspecify.annotations.Nullable;

/**
 * This PE's threads that have waited for long. They publish what they wait for, and look for a deadlock themselves, so
 * there is no watchdog thread and a job that never waits long pays nothing.
 */
final class LongWaits {
    private static final long SURVEY_NANOS = 40_000_000;
    private static final int PUBLISHED_WAITS = 16;

    /** One thread's wait. Others read its fields under the class's lock. */
    static final class Entry {
        private final Wait wait;
        private final String site = CallSite.find();
        private final long sinceMillis;
        private final boolean untimed;
        private String text = "";
        private long lookedInBeat = -1;
        private @Nullable String verdict;

        private Entry(Wait wait, long waitedNanos, boolean untimed) {
            this.wait = wait;
            this.untimed = untimed;
            sinceMillis = System.currentTimeMillis() - waitedNanos / 1_000_000;
        }
    }

    private static final Map<Thread, Entry> WAITS = new LinkedHashMap<>();
    private static final DeadlockProof PROOF = new DeadlockProof(JOB);
    private static long lastSurvey = System.nanoTime() - SURVEY_NANOS;

    private LongWaits() {}

    static Entry enter(Wait wait, long waitedNanos, boolean untimed) {
        Entry entry = new Entry(wait, waitedNanos, untimed);
        synchronized (LongWaits.class) {
            WAITS.put(Thread.currentThread(), entry);
        }
        return entry;
    }

    /** Takes the PE out of any proof that is under way, before the thread can act on what it has waited for. */
    static synchronized void leave(Entry entry) {
        WAITS.remove(Thread.currentThread(), entry);
        takeVerdict();
        STATUS.setStuck(false);
        publish();
    }

    /**
     * Has a waiting thread look at its condition, and at the other PEs.
     *
     * @return whether the wait is over
     */
    static synchronized boolean look(Entry entry) {
        Wait wait = entry.wait;
        if (STATUS.epoch() != wait.epoch()) {
            throw new IllegalStateException(
                    "another thread closed the library while this one was in " + wait.describe());
        }
        int gone = wait.neededButGone();
        // After seeing who has left: that PE may have done its part just before.
        if (wait.isOver()) {
            return true;
        }
        entry.text = CallSite.append(wait.describe(), entry.site);
        entry.lookedInBeat = STATUS.beat();
        long now = System.nanoTime();
        if (now - lastSurvey >= SURVEY_NANOS) {
            lastSurvey = now;
            survey(wait.epoch());
        }
        takeVerdict();
        if (JOB.isEnding()) {
            return false; // The launcher has the cause, and is about to end this PE.
        }
        if (entry.verdict != null) {
            STATUS.blame(PeBlock.ANYBODY);
            throw new Deadlock(entry.verdict);
        }
        if (gone != PeBlock.NOBODY) {
            publish();
            STATUS.blame(gone);
            throw new Deadlock(entry.text + ", can never end: PE " + gone + " has "
                    + (JOB.pe(gone).hasExited() ? "exited" : "closed")
                    + ". Every member must make each collective call, and a lock's holder must unlock it.\n"
                    + WaitReport.of(JOB));
        }
        return false;
    }

    private static void survey(long epoch) {
        publish();
        long beat = STATUS.beat();
        boolean allLooked = true;
        boolean allProvable = true;
        for (Entry entry : WAITS.values()) {
            allLooked &= entry.lookedInBeat == beat;
            allProvable &= entry.untimed && entry.verdict == null && entry.wait.endsWithinEpoch();
        }
        if (allLooked) {
            STATUS.advanceBeat();
        }
        // No waiter can leave while this lock is held, so if they are the only threads none can start another.
        boolean stuck = allProvable && ProgramThreads.areAllIn(WAITS.keySet());
        STATUS.setStuck(stuck);
        if (stuck) {
            PROOF.advance(epoch);
        }
    }

    /** Hands a verdict to every waiter at once: the first to throw ends the state for which it was given. */
    private static void takeVerdict() {
        long stuck = STATUS.stuck();
        if (stuck % 2 == 1 && STATUS.condemned() == stuck) {
            String report = JOB.deadlockReport().read();
            for (Entry entry : WAITS.values()) {
                entry.verdict = report;
            }
        }
    }

    private static void publish() {
        Set<String> lines = new LinkedHashSet<>();
        long since = 0;
        int listed = 0;
        for (Entry entry : WAITS.values()) {
            if (listed++ == PUBLISHED_WAITS) {
                lines.add("and " + (WAITS.size() - PUBLISHED_WAITS) + " more waiting threads");
                break;
            }
            if (!entry.text.isEmpty()) {
                lines.add(entry.text);
                since = since == 0 ? entry.sinceMillis : since;
            }
        }
        STATUS.waits().write(String.join("\n", lines));
        STATUS.setWaitingSince(since);
    }
}
