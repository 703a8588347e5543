package org.jshmem.internal.team;

import org.jshmem.DeadlockException;
import org.jshmem.atomics.sync.Deadlock;
import org.jshmem.atomics.sync.Progress;
import org.jshmem.atomics.sync.SplitRendezvous;
import org.jshmem.atomics.sync.Wait;

/**
 * A step of a world collective during which the member makes {@link Progress}. That runs the program's code, which may
 * throw. An arrival cannot be taken back, so the team then refuses all other calls until this one is made again.
 */
public final class ResumableRound {
    /** Stands in the place of what has broken the team, so that other collectives pay for no further test. */
    static final class Suspension extends Exception {
        private static final long serialVersionUID = 1;

        Suspension() {
            super(
                    "a handler's exception has interrupted a mailbox's finish, in which the other PEs still wait; call"
                            + " that finish again first",
                    null,
                    false,
                    false);
        }
    }

    private final CollectiveRound round;
    private final Progress progress;
    private final SplitRendezvous rendezvous;
    private final Suspension suspension = new Suspension();
    private boolean arrived;

    public ResumableRound(CollectiveRound round, Progress progress) {
        this.round = round;
        this.progress = progress;
        rendezvous = new SplitRendezvous(round.rendezvous, progress);
    }

    /** Whether an interrupted call has left its arrival, so that {@link #agree} goes on with that. */
    public boolean hasArrived() {
        return arrived;
    }

    /** To be called before the collective is entered. */
    @SuppressWarnings("ReferenceEquality")
    public void resume() {
        if (round.brokenBy() == suspension) {
            round.setBrokenBy(null);
        }
    }

    /** To be called after the collective is left, in whatever way. */
    public void suspendIfUnfinished() {
        if (arrived && round.brokenBy() == null) {
            round.setBrokenBy(suspension);
        }
    }

    /** As {@link CollectiveRound#agree()}. */
    public void agree() {
        if (!arrived) {
            CollectiveKind kind = round.kind();
            rendezvous.arrive(Fingerprint.of(kind), kind.arguments, kind.label);
            arrived = true;
        }
        while (!rendezvous.haveAllArrived()) {
            makeProgress();
            try {
                rendezvous.await(round.epoch(), Wait.FOREVER);
            } catch (Deadlock proof) {
                throw new DeadlockException(proof.report());
            }
        }
        arrived = false;
        if (!rendezvous.depart()) {
            throw round.disagreement(null);
        }
    }

    private void makeProgress() {
        try {
            progress.make();
        } catch (Throwable e) {
            round.together(e);
            throw e;
        }
    }
}
