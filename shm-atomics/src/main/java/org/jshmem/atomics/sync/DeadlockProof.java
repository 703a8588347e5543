package org.jshmem.atomics.sync;

import java.util.Arrays;
import org.jshmem.heap.job.JobControl;

/**
 * Proves, over several calls, that every PE has left or waits for something that no other will do. On one host the
 * waiting PEs do that themselves. Across hosts the launcher does, on its copies of their blocks.
 */
@SuppressWarnings("exports") // Every reader of this module reads the heap's too.
public final class DeadlockProof {
    /*
     * A PE is "stuck" while all its threads are in untimed waits, and its stuck number changes before any of them
     * returns. If every PE has left or shows the same odd number at two times, nobody wrote in between.
     *
     * That is not yet a deadlock: a waiter may have missed a write made just before. So in between, every waiter must
     * also have tested its condition. A PE's poll count goes up when all its waiters have done so since the last
     * increment. The tests behind the next increment may be older than our snapshot, but those behind the one after
     * cannot be. A PE that is stopped or starved does not count, and so holds the proof up.
     *
     * The launcher's copies are of different moments. But it asks all hosts again only when all have answered, and a
     * host answers once its PEs' messages have taken effect. So it takes the poll counts from the next answers.
     */
    private static final long POLLS_NEEDED = 2;
    private static final long LEFT = -1;
    private static final long[] NONE = {};

    private final JobControl job;
    private final long[] pollCounts;
    private long[] snapshot = NONE;
    private boolean counted;
    private long proofsBefore;

    public DeadlockProof(JobControl job) {
        this.job = job;
        pollCounts = new long[job.settings().pes()];
    }

    /** Takes one step, on behalf of a stuck PE. The last step marks every stuck PE as deadlocked. */
    void advance(Epoch epoch) {
        boolean allPolled = haveAllPolled();
        long[] now = stuckNumbers(epoch.number());
        if (!Arrays.equals(now, snapshot)) {
            snapshot = NONE; // An error below must not pair the new numbers with the old counts.
            proofsBefore = new SyncArea(job).proofs();
            count();
            snapshot = now;
        } else if (allPolled) {
            snapshot = NONE;
            if (new SyncArea(job).claimProof(proofsBefore)) {
                announce(job, report(), now);
            }
        }
    }

    /** Takes one step, when every host has answered. The last step returns what to {@link #announce} on each. */
    public long[] advanceOnCopies() {
        long[] now = stuckNumbers(epochOfStuckPes());
        if (!Arrays.equals(now, snapshot)) {
            snapshot = now;
            counted = false;
        } else if (!counted) {
            count();
        } else if (haveAllPolled()) {
            snapshot = NONE;
            return now;
        }
        return NONE;
    }

    public String report() {
        return "no PE can go on: each has left, or waits for something that no other will do.\n"
                + WaitReport.of(job)
                + "\nIf a signal handler, a shutdown hook or a callback of the JVM's is meant to end a wait,"
                + " use the timed wait: waitUntil with a Duration.";
    }

    /** Marks the stuck PEs as deadlocked, in one host's file. */
    public static void announce(JobControl job, String report, long[] stuckNumbers) {
        new SyncArea(job).deadlockReport().write(report);
        for (int pe = 0; pe < stuckNumbers.length; pe++) {
            if (stuckNumbers[pe] != LEFT) {
                WaitStatus.of(job.pe(pe)).markDeadlocked(stuckNumbers[pe]);
            }
        }
    }

    private void count() {
        for (int pe = 0; pe < pollCounts.length; pe++) {
            pollCounts[pe] = status(pe).pollCount();
        }
        counted = true;
    }

    private boolean haveAllPolled() {
        boolean allPolled = snapshot.length > 0;
        for (int pe = 0; pe < snapshot.length; pe++) {
            allPolled &= snapshot[pe] == LEFT || status(pe).pollCount() >= pollCounts[pe] + POLLS_NEEDED;
        }
        return allPolled;
    }

    /** Stuck PEs have passed one {@code init} together. With none, no PE is past the epoch that this returns. */
    private long epochOfStuckPes() {
        for (int pe = 0; pe < pollCounts.length; pe++) {
            if (!job.pe(pe).hasExited() && status(pe).stuck() % 2 == 1) {
                return job.pe(pe).epoch();
            }
        }
        return Long.MAX_VALUE;
    }

    /** Returns each PE's stuck number or {@link #LEFT}; or nothing, if any PE may yet act. */
    private long[] stuckNumbers(long epoch) {
        long[] numbers = new long[pollCounts.length];
        for (int pe = 0; pe < numbers.length; pe++) {
            numbers[pe] = job.pe(pe).hasLeft(epoch) ? LEFT : status(pe).stuck();
            // A PE that is marked already is about to get an exception, which it may catch.
            if (numbers[pe] != LEFT && (numbers[pe] % 2 == 0 || status(pe).isDeadlocked(numbers[pe]))) {
                return NONE;
            }
        }
        return numbers;
    }

    private WaitStatus status(int pe) {
        return WaitStatus.of(job.pe(pe));
    }
}
