package org.jshmem.internal.collective;

import org.jshmem.Op;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.CollectiveRound;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/**
 * Reductions and scans of symmetric arrays.
 *
 * <p>Small sources travel with the arrival, and each member works out its own result; in a large team, one member works
 * out a reduction for all. Of a large array each member takes one share, for all members' results. Nobody else touches
 * that share, which is why it works in place.
 */
@SuppressWarnings("NullAway.Init") // The operator is set on entry.
public final class Reduction extends ArrayCollective implements Runnable {
    private final Accumulator accumulator = new Accumulator();
    private Op op;
    private @Nullable FoldAcrossHosts across;

    public Reduction(TeamState team) {
        super(team);
    }

    public void run(CollectiveKind kind, Op op, @Nullable Region dest, @Nullable Region source) {
        enter(kind, Listeners.NO_PE, bytesOf(source), dest, source);
        this.op = op;
        perform();
    }

    /** The combiner of a small reduction. */
    @Override
    public void run() {
        accumulator.addPayloads(round, team.size, (int) source.length);
        accumulator.store(round.result(), (int) source.length);
    }

    @Override
    protected void check() {
        super.check();
        source.element.checkReducible(round.kind().label, op, source.length);
        checkInPlaceOrApart();
    }

    @Override
    protected long execute() {
        accumulator.start(source.element, op);
        setArguments(source.length);
        int fingerprint = Fingerprint.of(round.kind(), source.element, op);
        if (source.bytes() <= CollectiveRound.SMALL_BYTES) {
            combineSmall(fingerprint);
            return 0;
        }
        round.agree(fingerprint);
        if (ThisPe.SPANS_HOSTS && team.hosts != null) {
            if (across == null || across.element != source.element) {
                across = new FoldAcrossHosts(team, team.hosts, accumulator, source.element);
            }
            across.run(round, dest, source);
            return 0;
        }
        long end = team.shareStart(team.me + 1, source.bytes());
        for (long at = team.shareStart(team.me, source.bytes()); at < end; at += Accumulator.PIECE_BYTES) {
            int count = (int) (Math.min(Accumulator.PIECE_BYTES, end - at) >> source.element.shift);
            if (round.kind() == CollectiveKind.REDUCE) {
                reducePiece(at, count);
            } else {
                scanPiece(at, count);
            }
        }
        round.sync();
        return 0;
    }

    private void combineSmall(int fingerprint) {
        Memory.copy(source.offset(), round.outbox(source.bytes()), source.bytes());
        if (round.hasCombiner() && round.kind() == CollectiveKind.REDUCE) {
            round.agree(fingerprint, this);
            Memory.copy(round.result(), dest.offset(), source.bytes());
        } else {
            round.agree(fingerprint);
            accumulator.addPayloads(round, Accumulator.operands(team, round.kind()), (int) source.length);
            accumulator.store(dest.offset(), (int) source.length);
        }
    }

    private void reducePiece(long at, int count) {
        for (int member = 0; member < team.size; member++) {
            accumulator.add(member, source.offsetOn(team.pes[member]) + at, count);
        }
        for (int pe : team.pes) {
            accumulator.store(dest.offsetOn(pe) + at, count);
        }
    }

    private void scanPiece(long at, int count) {
        for (int member = 0; member < team.size; member++) {
            long from = source.offsetOn(team.pes[member]) + at;
            long to = dest.offsetOn(team.pes[member]) + at;
            accumulator.fold(round.kind(), member, from, to, count);
        }
    }
}
