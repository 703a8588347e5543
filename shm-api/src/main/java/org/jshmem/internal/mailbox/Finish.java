package org.jshmem.internal.mailbox;

import org.jshmem.atomics.sync.Progress;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.ResumableRound;
import org.jshmem.internal.team.TeamState;

/** A mailbox's {@code finish}: it detects that no message is left anywhere. */
final class Finish extends Collective implements Progress {
    /*
     * The PEs meet in waves, and handle messages while they wait. Before each wave a PE handles what has come and
     * publishes all that it has sent. It then says whether it has published anything since its last arrival; in its
     * first wave it always says so.
     *
     * A wave in which nobody says so is the last. Every frame was then published before the wave before, which made it
     * visible, so its target handled it before arriving at this one. And with no frame left, no handler can send.
     *
     * A handler's exception takes a PE out of the call, and it may send before it calls again. That is like one long
     * handler: the wave at which it may have arrived cannot be the last, because there was still a message.
     */

    private final Endpoint endpoint;
    private final Outboxes outboxes;
    private final MailboxWait wait;
    private final Inbox inbox;
    private final long displacement;
    private final ResumableRound wave;

    Finish(TeamState world, Endpoint endpoint, Inbox inbox, Outboxes outboxes, MailboxWait wait, long displacement) {
        super(world);
        this.endpoint = endpoint;
        this.inbox = inbox;
        this.outboxes = outboxes;
        this.wait = wait;
        this.displacement = displacement;
        wave = new ResumableRound(round, this);
    }

    void run() {
        wave.resume();
        try {
            run(CollectiveKind.FINISH, Listeners.NO_PE, 0);
        } finally {
            wave.suspendIfUnfinished();
        }
    }

    @Override
    protected long execute() {
        long framesAtArrival = -1;
        do {
            if (!wave.hasArrived()) {
                settle();
                if (ThisPe.OBSERVED) {
                    Observers.OBSERVER.arriving(team); // Again, since handlers have run.
                }
                round.setArgument(0, displacement);
                round.setValue(outboxes.frames() == framesAtArrival ? 0 : 1);
                framesAtArrival = outboxes.frames();
            }
            wave.agree();
        } while (anyHasPublished());
        inbox.nextRound();
        outboxes.nextRound();
        return 0;
    }

    @Override
    public boolean isDue() {
        return inbox.hasFrame() || outboxes.canPublish();
    }

    @Override
    public void make() {
        endpoint.progress();
    }

    private void settle() {
        try {
            while (!endpoint.progress()) {
                wait.awaitRoom("finish", MailboxWait.EVERY_TARGET);
            }
        } catch (Throwable e) {
            round.together(e); // This PE is between two waves, so it is still in step.
            throw e;
        }
    }

    private boolean anyHasPublished() {
        for (int pe = 0; pe < team.size; pe++) {
            if (round.value(pe) != 0) {
                return true;
            }
        }
        return false;
    }
}
