package org.jshmem.atomics.sync;

import static org.jshmem.heap.ThisPe.JOB;

import java.util.Arrays;
import org.jshmem.heap.ThisPe;

/** Proves, over several calls, that every PE has left or waits for something that no other will do. */
final class DeadlockProof {
    /*
     * A PE is "stuck" while all its threads are in untimed waits, and its stuck number changes before any of them
     * returns. If every PE has left or shows the same odd number at two times, nobody wrote in between.
     *
     * That is not yet a deadlock: a waiter may have missed a write made just before. So in between, every waiter must
     * also have tested its condition. A PE's poll count goes up when all its waiters have done so since the last
     * increment. The tests behind the next increment may be older than our snapshot, but those behind the one after
     * cannot be. A PE that is stopped or starved does not count, and so holds the proof up.
     */
    private static final long POLLS_NEEDED = 2;
    private static final long LEFT = -1;

    private final long[] pollCounts = new long[ThisPe.PES];
    private long[] snapshot = {};
    private long proofsBefore;

    /** Takes one step, on behalf of a stuck PE. The last step marks every stuck PE as deadlocked. */
    void advance(Epoch epoch) {
        boolean allPolled = snapshot.length > 0;
        for (int pe = 0; pe < snapshot.length; pe++) {
            allPolled &= snapshot[pe] == LEFT || status(pe).pollCount() >= pollCounts[pe] + POLLS_NEEDED;
        }
        long[] now = stuckNumbers(epoch);
        if (!Arrays.equals(now, snapshot)) {
            snapshot = new long[0]; // An error below must not pair the new numbers with the old counts.
            proofsBefore = SyncArea.proofs();
            for (int pe = 0; pe < now.length; pe++) {
                pollCounts[pe] = status(pe).pollCount();
            }
            snapshot = now;
        } else if (allPolled) {
            snapshot = new long[0];
            if (SyncArea.claimProof(proofsBefore)) {
                announce(now);
            }
        }
    }

    /** Returns each PE's stuck number or {@link #LEFT}; or nothing, if any PE may yet act. */
    private static long[] stuckNumbers(Epoch epoch) {
        long[] numbers = new long[ThisPe.PES];
        for (int pe = 0; pe < numbers.length; pe++) {
            numbers[pe] = epoch.hasLeft(pe) ? LEFT : status(pe).stuck();
            // A PE that is marked already is about to get an exception, which it may catch.
            if (numbers[pe] != LEFT && (numbers[pe] % 2 == 0 || status(pe).isDeadlocked(numbers[pe]))) {
                return new long[0];
            }
        }
        return numbers;
    }

    private static void announce(long[] stuckNumbers) {
        SyncArea.deadlockReport()
                .write("no PE can go on: each has left, or waits for something that no other will do.\n"
                        + WaitReport.of(JOB)
                        + "\nIf a signal handler, a shutdown hook or a callback of the JVM's is meant to end a wait,"
                        + " use the timed wait: waitUntil with a Duration.");
        for (int pe = 0; pe < stuckNumbers.length; pe++) {
            if (stuckNumbers[pe] != LEFT) {
                status(pe).markDeadlocked(stuckNumbers[pe]);
            }
        }
    }

    private static WaitStatus status(int pe) {
        return WaitStatus.of(JOB.pe(pe));
    }
}
