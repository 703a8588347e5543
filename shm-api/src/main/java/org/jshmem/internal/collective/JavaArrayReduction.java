package org.jshmem.internal.collective;

import org.jshmem.Op;
import org.jshmem.atomics.ElementAccess;
import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.CollectiveRound;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** {@code reduce} of a Java array, in place. */
@SuppressWarnings("NullAway.Init") // The operator is set on entry.
public final class JavaArrayReduction extends JavaArrayCollective implements Runnable {
    private final Accumulator accumulator = new Accumulator();
    private Op op;

    public JavaArrayReduction(TeamState team, Staging staging) {
        super(team, staging);
    }

    public void run(Element element, Op op, @Nullable Object values) {
        enter(CollectiveKind.REDUCE_ARRAY, Listeners.NO_PE, element, values);
        this.op = op;
        perform();
    }

    /** The combiner of a small array. */
    @Override
    public void run() {
        accumulator.addPayloads(round, team.size, length);
        accumulator.store(round.result(), length);
    }

    @Override
    protected void check() {
        super.check();
        element.checkReducible("reduce", op, length);
    }

    @Override
    void execute(Object values) {
        accumulator.start(element, op);
        round.setArgument(0, length);
        int fingerprint = Fingerprint.of(CollectiveKind.REDUCE_ARRAY, element, op);
        if (bytes() > (round.hasCombiner() ? CollectiveRound.SMALL_BYTES : TeamSlot.PAYLOAD_BYTES)) {
            round.agree(fingerprint);
            reduceLarge(values);
            return;
        }
        element.access().store(values, 0, round.outbox(bytes()), length);
        round.agree(fingerprint, this);
        if (round.hasCombiner()) {
            element.access().load(round.result(), values, 0, length);
        } else {
            accumulator.addPayloads(round, team.size, length);
            accumulator.store(values, 0, length);
        }
    }

    private void reduceLarge(Object values) {
        try (Pipe _ = pipe.open(bytes())) {
            for (int from = 0, count; from < length; from += count) {
                count = pipe.piece(element, length - from);
                reducePiece(values, from, count);
            }
            pipe.finish();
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
        for (int member = 0; ThisPe.SPANS_HOSTS && member < team.size; member++) {
            long first = shareStart(member, count);
            pipe.sendTo(member, first << shift, (shareStart(member + 1, count) - first) << shift);
        }
        pipe.exchange();
        for (int at = start, step; at < end; at += step) {
            step = Math.min(Accumulator.PIECE_BYTES >> shift, end - at);
            for (int member = 0; member < team.size; member++) {
                if (member == team.me) {
                    accumulator.add(member, values, from + at, step);
                } else {
                    accumulator.add(member, pipe.inbox(member) + ((long) at << shift), step);
                }
            }
            accumulator.store(values, from + at, step);
            accumulator.store(pipe.outbox() + ((long) at << shift), step);
        }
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
