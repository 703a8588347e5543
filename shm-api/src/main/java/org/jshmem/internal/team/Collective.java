package org.jshmem.internal.team;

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

    /** The PE and the bytes are what listeners hear. */
    protected final long run(CollectiveKind kind, int pe, long bytes) {
        enter(kind, pe, bytes);
        return perform();
    }

    protected final void enter(CollectiveKind kind, int pe, long bytes) {
        team.checkLive(kind.label);
        round.enter(kind, pe, bytes);
    }

    protected final long perform() {
        try {
            try {
                check();
            } catch (RuntimeException e) {
                throw round.refuse(e);
            }
            return execute();
        } catch (Throwable e) {
            round.failure = e; // A plain store, which works even with no stack or memory left.
            throw e;
        } finally {
            round.leave();
        }
    }
}
