package org.jshmem.internal.mailbox;

import java.util.BitSet;
import org.jshmem.atomics.Peer;
import org.jshmem.heap.ThisPe;

/** A mailbox's outboxes, with a list of those that hold something, so that a flush visits no others. */
final class Outboxes {
    /** Whether any outbox may have {@link Outbox#hasDropped} set. */
    boolean hasDropped;

    private final Outbox[] byTarget = new Outbox[ThisPe.PES];
    private final int[] unflushed = new int[ThisPe.PES];
    private int unflushedCount;
    private long frames;
    private int parity;

    Outboxes(Link[] links, BufferPool pool, MailboxLayout layout) {
        for (int pe = 0; pe < byTarget.length; pe++) {
            byTarget[pe] = new Outbox(this, links[pe], pool, layout);
        }
    }

    Outbox to(int pe) {
        return byTarget[pe];
    }

    boolean isFlushed() {
        return unflushedCount == 0;
    }

    /** Publishes what fits, and returns whether that was all. */
    boolean flush() {
        int kept = 0;
        for (int i = 0; i < unflushedCount; i++) {
            int target = unflushed[i];
            if (!byTarget[target].flush()) {
                unflushed[kept++] = target;
            }
        }
        unflushedCount = kept;
        Peer.flush();
        return kept == 0;
    }

    /** Whether a flush would now get further than the last one did. */
    boolean canPublish() {
        for (int i = 0; i < unflushedCount; i++) {
            if (byTarget[unflushed[i]].canPublish()) {
                return true;
            }
        }
        return false;
    }

    BitSet unflushedTargets() {
        BitSet targets = new BitSet();
        for (int i = 0; i < unflushedCount; i++) {
            targets.set(unflushed[i]);
        }
        return targets;
    }

    /** The frames published so far. */
    long frames() {
        return frames;
    }

    /** Ends a round at whose end every message has been handled. */
    void nextRound() {
        parity ^= 1;
        for (Outbox outbox : byTarget) {
            outbox.markHandled();
        }
    }

    void list(int target) {
        unflushed[unflushedCount++] = target;
    }

    /** Counts a frame, and returns the parity of the round to which the frame belongs. */
    int nextFrame() {
        frames++;
        return parity;
    }
}
