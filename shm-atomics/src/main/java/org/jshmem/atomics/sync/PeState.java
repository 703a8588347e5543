package org.jshmem.atomics.sync;

import java.io.Serializable;
import org.jshmem.heap.job.PeBlock;

/** A snapshot of a PE's block, for the block's copies on other hosts. */
@SuppressWarnings("exports") // Every reader of this module reads the heap's too.
public record PeState(
        long pollCount,
        long stuck,
        long deadlocked,
        boolean exited,
        long epoch,
        long heapUsed,
        int blames,
        long waitingSince,
        String callSite,
        String waits,
        String lingering)
        implements Serializable {
    /** The poll count is read before the stuck number, as {@link DeadlockProof} needs. */
    public static PeState of(PeBlock block) {
        WaitStatus status = WaitStatus.of(block);
        return new PeState(
                status.pollCount(),
                status.stuck(),
                status.deadlocked(),
                block.hasExited(),
                block.epoch(),
                block.heapUsed(),
                status.blames(),
                status.waitingSince(),
                status.callSite(),
                status.waits(),
                status.lingering());
    }

    /** The part that other PEs read. It does not change while the PE only goes on waiting. */
    public PeState forPeers() {
        return new PeState(0, 0, 0, exited, epoch, 0, WaitStatus.NOBODY, waitingSince, callSite, waits, lingering);
    }

    public void copyTo(PeBlock block) {
        WaitStatus status = WaitStatus.of(block);
        status.publish(waits, callSite, waitingSince);
        status.setLingering(lingering);
        status.setProofWords(stuck, pollCount, deadlocked);
        status.blame(blames);
        block.setHeapUsed(heapUsed);
        block.setEpoch(epoch);
        if (exited) {
            block.markExited();
        }
    }
}
