package org.jshmem.internal.collective;

import org.jshmem.Operation;
import org.jshmem.atomics.ElementAccess;
import org.jshmem.internal.team.CollectiveRound;
import org.jshmem.internal.team.TeamState;

/**
 * A {@link Fold} of operands so small that they travel with the arrivals. Each member works out its own result; in a
 * large team, one member works out a reduction for all.
 */
@SuppressWarnings("NullAway.Init") // The type is set for each call.
final class PayloadFold implements Fold.Source, Fold.Sink, Runnable {
    private final TeamState team;
    private final CollectiveRound round;
    private final Fold fold;

    private ElementAccess access;
    private int length;

    /** The result, in one of the fold's pieces, which the next member's turn may overwrite. */
    private Object result;

    PayloadFold(TeamState team, CollectiveRound round, Fold fold) {
        this.team = team;
        this.round = round;
        this.fold = fold;
    }

    /**
     * Agrees on the call, and folds the payloads. The caller has started the fold, and put its operand in the outbox.
     *
     * @return a Java array that starts with this member's result, until the next fold
     */
    Object agreeAndFold(int fingerprint, ElementAccess access, int length) {
        this.access = access;
        this.length = length;
        boolean reduces = round.kind().operation == Operation.REDUCE;
        if (reduces && round.hasCombiner()) {
            round.agree(fingerprint, this);
            access.load(round.result(), fold.spare(), 0, length);
            return fold.spare();
        }
        round.agree(fingerprint);
        result = fold.spare(); // The result of no elements.
        fold.run(this, this, reduces ? team.size : team.me + 1, 0, length);
        return result;
    }

    /** The combiner of a large team. */
    @Override
    public void run() {
        result = fold.spare();
        fold.run(this, this, team.size, 0, length);
        access.store(result, 0, round.result(), length);
    }

    @Override
    public void load(int member, long index, Object piece, int count) {
        access.load(round.inbox(member), piece, 0, count);
    }

    @Override
    public void storeTotal(long index, Object piece, int count) {
        result = piece;
    }

    /** This member's turn is the last, so its prefix is the one that stays. */
    @Override
    public void storePrefix(int member, long index, Object piece, int count) {
        result = piece;
    }
}
