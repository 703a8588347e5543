package org.jshmem.internal.team;

import org.jshmem.ShmemException;
import org.jshmem.atomics.Words;
import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.SharedText;
import org.jshmem.internal.observer.Observers;
import org.jspecify.annotations.Nullable;

/**
 * The end of a collective that runs the program's own code. A member whose code threw gets that exception, the others a
 * {@link ShmemException} that names it, and the team stays usable. The payload is a word, 1 for a failure, and its text.
 */
public final class UserFailure {
    private UserFailure() {}

    /**
     * Meets, as {@link CollectiveRound#sync} does, and throws on every member if any has failed.
     *
     * @param own what the program's code threw on this member, an {@code Error} too; null if nothing
     */
    public static void share(TeamState team, @Nullable Throwable own) {
        CollectiveRound round = team.round;
        if (own == null) {
            Words.set(round.outbox(Long.BYTES), 0);
        } else {
            Words.set(round.outbox(), 1);
            text(round.outbox()).write(own.toString());
        }
        round.sync();
        if (own != null) {
            throw UserFailure.<RuntimeException>asIs(together(team, own));
        }
        for (int member = 0; member < team.size; member++) {
            if (Words.get(round.inbox(member)) != 0) {
                throw together(
                        team,
                        new ShmemException(round.kind().label + ": member " + member + " (PE " + team.pes[member]
                                + ") threw " + text(round.inbox(member)).read()));
            }
        }
    }

    /** The program may go on from this exception, so the observer must hear that the members have met. */
    private static <E extends Throwable> E together(TeamState team, E exception) {
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.departed(team.observed());
        }
        return team.round.together(exception);
    }

    private static SharedText text(long payload) {
        return new SharedText(Memory.ALL, payload + Long.BYTES, TeamSlot.PAYLOAD_BYTES - Long.BYTES);
    }

    /** Code in other JVM languages throws checked exceptions without declaring them. */
    @SuppressWarnings("unchecked")
    private static <E extends Throwable> RuntimeException asIs(Throwable thrown) throws E {
        throw (E) thrown;
    }
}
