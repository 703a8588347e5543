package org.jshmem.atomics;

import java.util.Arrays;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.PeBlock;

/** Proves, over several calls, that every PE has left or waits for something that no other will do. */
final class DeadlockProof {
    /*
     * A PE is "stuck" while all its threads are in untimed waits, and its stuck number changes before any of them
     * returns. If every PE has left or shows the same odd number at two times, nobody wrote in between. That is not yet
     * a deadlock: a waiter may not have seen a write made just before. So in between, every waiter must also have
     * looked at its condition. A PE's beat goes up when all its waiters have looked since the last one; the looks for
     * the next beat may be older than our snapshot, but those for the one after cannot be. A PE that is stopped or
     * starved does not beat, and so holds the proof up.
     */
    private static final long BEATS = 2;
    private static final long LEFT = -1;

    private final JobControl job;
    private final long[] beats;
    private long[] snapshot = {};
    private long proofsBefore;

    DeadlockProof(JobControl job) {
        this.job = job;
        beats = new long[job.settings().pes()];
    }

    /** Takes one step for a stuck PE of that epoch. The last step condemns every stuck PE. */
    void advance(long epoch) {
        boolean allLooked = snapshot.length > 0;
        for (int pe = 0; pe < snapshot.length; pe++) {
            allLooked &= snapshot[pe] == LEFT || job.pe(pe).beat() >= beats[pe] + BEATS;
        }
        long[] now = stuckNumbers(epoch);
        if (!Arrays.equals(now, snapshot)) {
            snapshot = now;
            proofsBefore = job.proofs();
            Arrays.setAll(beats, pe -> job.pe(pe).beat());
        } else if (allLooked) {
            if (job.claimProof(proofsBefore)) {
                condemn();
            }
            snapshot = new long[0];
        }
    }

    /** Returns each PE's stuck number or {@link #LEFT}; or nothing, if any PE may yet act. */
    private long[] stuckNumbers(long epoch) {
        long[] numbers = new long[beats.length];
        for (int pe = 0; pe < numbers.length; pe++) {
            PeBlock status = job.pe(pe);
            numbers[pe] = status.hasLeft(epoch) ? LEFT : status.stuck();
            // A condemned PE is about to get an exception, which it may catch.
            if (numbers[pe] != LEFT && (numbers[pe] % 2 == 0 || status.condemned() == numbers[pe])) {
                return new long[0];
            }
        }
        return numbers;
    }

    private void condemn() {
        job.deadlockReport()
                .write("no PE can go on: each has left, or waits for something that no other will do.\n"
                        + WaitReport.of(job));
        for (int pe = 0; pe < snapshot.length; pe++) {
            if (snapshot[pe] != LEFT) {
                job.pe(pe).condemn(snapshot[pe]);
            }
        }
    }
}
