package org.jshmem.internal.mailbox;

import java.util.BitSet;
import org.jshmem.DeadlockException;
import org.jshmem.atomics.Peer;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.observer.Observers;
import org.jspecify.annotations.Nullable;

/** A mailbox's {@code finish}: it detects that no message is left anywhere. The PEs meet in the mailbox's own blocks. */
final class Finish {
    /*
     * The PEs meet in waves, and handle messages while they wait. Before each wave a PE handles what has come and
     * publishes all that it has sent. It then tells every PE whether it has published anything since its last arrival;
     * in the first wave of a call it always says so.
     *
     * A wave in which nobody says so is the last. Every frame was then published before the wave before, which made the
     * frame visible, so its target handled it before arriving at this wave. And with no frame left, no handler can send.
     *
     * A handler's exception takes a PE out of the call, and the PE may send before it calls again. That is like one long
     * handler: the wave at which the PE may have arrived cannot be the last, because there was still a message.
     */

    private final Endpoint endpoint;
    private final Allocation mailbox;
    private final Link[] links;
    private final Outboxes outboxes;

    /** The last wave at which this PE has arrived, counted over all calls. */
    private long wave;

    /** Whether that wave is still under way. */
    private boolean isInWave;

    /** The PEs below this number are known to have arrived at that wave. */
    private int seen;

    /** The calls that have completed. */
    private long rounds;

    /** An arrival cannot be taken back, so a wave that was given up could end with messages that were sent since. */
    private @Nullable DeadlockException givenUp;

    Finish(Endpoint endpoint, Allocation mailbox, Link[] links, Outboxes outboxes) {
        this.endpoint = endpoint;
        this.mailbox = mailbox;
        this.links = links;
        this.outboxes = outboxes;
    }

    void run(String call, MailboxWait wait) {
        if (givenUp != null) {
            throw new IllegalStateException(call + ": this mailbox cannot finish after a deadlock in finish", givenUp);
        }
        long framesAtArrival = -1;
        do {
            if (!isInWave) {
                endpoint.flushAll("finish");
                arrive(outboxes.frames() != framesAtArrival);
                framesAtArrival = outboxes.frames();
            }
            while (!haveAllArrived()) {
                endpoint.progress();
                awaitWave(wait);
            }
            isInWave = false;
        } while (anyHasPublished());
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.finished(mailbox, rounds);
        }
        rounds++;
    }

    /** Whether a call has ended in the middle of a wave, with which the next call goes on. */
    boolean isInterrupted() {
        return isInWave && givenUp == null;
    }

    boolean haveAllArrived() {
        int pe = seen;
        while (pe < links.length && links[pe].hasArrived(wave)) {
            pe++;
        }
        seen = pe;
        return pe == links.length;
    }

    /** The PEs that have not arrived at the present wave. */
    BitSet missing() {
        BitSet missing = new BitSet();
        for (Link link : links) {
            missing.set(link.peer, !link.hasArrived(wave));
        }
        return missing;
    }

    private void arrive(boolean hasPublished) {
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.finishing(mailbox, rounds);
        }
        Peer.completePending(); // An arrival releases the near writes, but not those to a third host.
        wave++;
        seen = 0;
        isInWave = true;
        for (Link link : links) {
            link.arrive(wave, hasPublished);
        }
        Peer.flush();
    }

    private void awaitWave(MailboxWait wait) {
        try {
            wait.awaitWave();
        } catch (DeadlockException e) {
            givenUp = e;
            throw e;
        }
    }

    private boolean anyHasPublished() {
        for (Link link : links) {
            if (link.hasPublished(wave)) {
                return true;
            }
        }
        return false;
    }
}
