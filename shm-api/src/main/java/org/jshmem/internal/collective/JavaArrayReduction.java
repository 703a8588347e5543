package org.jshmem.internal.collective;

import java.util.Objects;
import org.jshmem.Op;
import org.jshmem.Operation;
import org.jshmem.atomics.ElementAccess;
import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.CollectiveRound;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** {@code reduce} of a Java array, in place. */
@SuppressWarnings("NullAway.Init") // The operator is set on entry.
public final class JavaArrayReduction extends JavaArrayCollective implements Fold.Source, Fold.Sink {
    private final Fold fold = new Fold();
    private final PayloadFold small;

    private Op op;

    /** The caller's array during a large call, and the index at which the pipe's present piece starts. */
    private @Nullable Object values;

    private int pieceStart;

    public JavaArrayReduction(TeamState team, Staging staging) {
        super(team, staging);
        small = new PayloadFold(team, round, fold);
    }

    public void run(Element element, Op op, @Nullable Object values) {
        enter(CollectiveKind.REDUCE_ARRAY, Listeners.NO_PE, element, values);
        this.op = op;
        perform();
    }

    @Override
    protected void check() {
        super.check();
        element.checkReducible("reduce", op, length);
    }

    @Override
    void execute(Object values) {
        fold.start(Operation.REDUCE, element, op);
        round.setArgument(0, length);
        int fingerprint = Fingerprint.of(CollectiveKind.REDUCE_ARRAY, element, op);
        if (bytes() > (round.hasCombiner() ? CollectiveRound.SMALL_BYTES : TeamSlot.PAYLOAD_BYTES)) {
            round.agree(fingerprint);
            reduceLarge(values);
            return;
        }
        element.access().store(values, 0, round.outbox(bytes()), length);
        System.arraycopy(small.agreeAndFold(fingerprint, element.access(), length), 0, values, 0, length);
    }

    @Override
    public void load(int member, long index, Object piece, int count) {
        if (member == team.me) {
            System.arraycopy(Objects.requireNonNull(values), pieceStart + (int) index, piece, 0, count);
        } else {
            element.access().load(pipe.inbox(member) + (index << element.shift), piece, 0, count);
        }
    }

    @Override
    public void storeTotal(long index, Object piece, int count) {
        System.arraycopy(piece, 0, Objects.requireNonNull(values), pieceStart + (int) index, count);
        element.access().store(piece, 0, pipe.outbox() + (index << element.shift), count);
    }

    private void reduceLarge(Object values) {
        this.values = values;
        try (Pipe _ = pipe.open(bytes())) {
            for (int from = 0, count; from < length; from += count) {
                count = pipe.piece(element, length - from);
                reducePiece(values, from, count);
            }
            pipe.finish();
        } finally {
            this.values = null; // Or the team would keep the program's array from being collected.
        }
    }

    /** One exchange brings each member the operands of its share, and a second one spreads the shares' results. */
    private void reducePiece(Object values, int from, int count) {
        ElementAccess access = element.access();
        int shift = element.shift;
        int start = shareStart(team.me, count);
        int end = shareStart(team.me + 1, count);
        access.store(values, from, pipe.outbox(), start);
        access.store(values, from + end, pipe.outbox() + ((long) end << shift), count - end);
        for (int member = 0; member < team.size; member++) {
            long first = shareStart(member, count);
            pipe.sendTo(member, first << shift, (shareStart(member + 1, count) - first) << shift);
        }
        pipe.exchange();
        pieceStart = from;
        fold.run(this, this, team.size, start, end);
        pipe.send((long) start << shift, (long) (end - start) << shift);
        pipe.exchange();
        for (int member = 0; member < team.size; member++) {
            int first = shareStart(member, count);
            if (member != team.me) {
                int share = shareStart(member + 1, count) - first;
                access.load(pipe.inbox(member) + ((long) first << shift), values, from + first, share);
            }
        }
    }

    private int shareStart(int member, int count) {
        return (int) (team.shareStart(member, (long) count << element.shift) >> element.shift);
    }
}
