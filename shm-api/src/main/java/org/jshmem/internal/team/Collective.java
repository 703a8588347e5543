package org.jshmem.internal.team;

import org.jshmem.heap.ThisPe;
import org.jshmem.internal.observer.Observers;

/**
 * The frame of every collective. It notifies the listeners, keeps other threads out, takes a refusal to the other
 * members, and makes the team unusable if the call ends early. A subclass says what to check and what to do.
 *
 * <p>A call that must not allocate keeps one object for each team, and stores its arguments between {@link #enter} and
 * {@link #perform}, when no other thread can be using it. Any other call makes an object and uses {@link #run}.
 */
public abstract class Collective {
    protected final TeamState team;
    protected final CollectiveRound round;

    protected Collective(TeamState team) {
        this.team = team;
        round = team.round;
    }

    /** Throws if this member's arguments are wrong. Then every member throws, and the team stays usable. */
    protected void check() {}

    /**
     * Does the work, starting with {@link CollectiveRound#agree}. An exception makes the team unusable, unless it comes
     * from the round or through {@link CollectiveRound#together}.
     *
     * @return the call's result, if that is one word
     */
    protected abstract long execute();

    /** Tells the observer what this member's call reads. Called only if there is one. */
    protected void observeSource() {}

    /** Tells the observer what this member's call has written, given the call's result. */
    protected void observeDest(long result) {}

    /** The PE and the bytes are what listeners hear. */
    protected final long run(CollectiveKind kind, int pe, long bytes) {
        enter(kind, pe, bytes);
        return perform();
    }

    protected final void enter(CollectiveKind kind, int pe, long bytes) {
        team.checkLive(kind.label);
        if (team.gate != null) {
            team.gate.accept(kind.label(team.slot == TeamSlots.WORLD));
        }
        round.enter(kind, pe, bytes);
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.entered(team.observed(), kind.operation, pe);
        }
    }

    protected final long perform() {
        try {
            round.performing = true;
            try {
                check();
            } catch (RuntimeException e) {
                throw round.refuse(e);
            }
            return ThisPe.OBSERVED ? executeObserved() : execute();
        } catch (Throwable e) {
            round.failure = e; // A plain store, which works even with no stack or memory left.
            throw e;
        } finally {
            round.performing = false;
            round.leave();
        }
    }

    private long executeObserved() {
        observeSource();
        Observers.OBSERVER.arriving(team.observed());
        long result = execute();
        Observers.OBSERVER.departed(team.observed());
        observeDest(result);
        return result;
    }
}
