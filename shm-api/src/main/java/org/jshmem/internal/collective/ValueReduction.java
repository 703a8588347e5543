package org.jshmem.internal.collective;

import org.jshmem.Op;
import org.jshmem.Operation;
import org.jshmem.atomics.Words;
import org.jshmem.internal.element.DoubleArithmetic;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.element.LongArithmetic;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;

/**
 * Reductions and scans of one {@code long}, or of the bits of one {@code double}. Each takes one rendezvous, and stays in
 * registers: it is too short to pay for a {@link Fold}'s arrays.
 */
@SuppressWarnings("NullAway.Init") // The fields are set on entry.
public final class ValueReduction extends Collective implements Runnable {
    private Element element;
    private Op op;
    private long bits;

    public ValueReduction(TeamState team) {
        super(team);
    }

    public long run(CollectiveKind kind, Element element, Op op, long bits) {
        enter(kind, Listeners.NO_PE, kind == CollectiveKind.REDUCE_BOOLEAN ? 1 : Long.BYTES);
        this.element = element;
        this.op = op;
        this.bits = bits;
        return perform();
    }

    /** The combiner. */
    @Override
    public void run() {
        Words.set(round.result(), fold(team.size));
    }

    @Override
    protected void check() {
        if (round.kind() != CollectiveKind.REDUCE_BOOLEAN) {
            element.checkReducible(round.kind().label, op, 1);
        } else if (op != Op.AND && op != Op.OR && op != Op.XOR) {
            throw new IllegalArgumentException("reduce: " + op + " does not apply to boolean; use one of AND, OR, XOR");
        }
    }

    @Override
    protected long execute() {
        boolean combined = round.hasCombiner() && round.kind().operation == Operation.REDUCE;
        round.setValue(bits);
        round.agree(Fingerprint.of(round.kind(), element, op), combined ? this : null);
        return combined ? Words.get(round.result()) : fold(operands());
    }

    /** How many members' values make this member's result. */
    private int operands() {
        Operation operation = round.kind().operation;
        return operation == Operation.REDUCE
                ? team.size
                : operation == Operation.INCLUSIVE_SCAN ? team.me + 1 : team.me;
    }

    /** Combines the values of the first members, in team order. */
    private long fold(int members) {
        long result = members > 0 ? 0 : identity();
        for (int member = 0; member < members; member++) {
            long value = round.value(member);
            result = member == 0 ? value : apply(result, value);
        }
        return result;
    }

    private long identity() {
        return element == Element.LONG
                ? LongArithmetic.identity(op)
                : Double.doubleToRawLongBits(DoubleArithmetic.identity(op));
    }

    private long apply(long a, long b) {
        if (element == Element.LONG) {
            return LongArithmetic.apply(op, a, b);
        }
        return Double.doubleToRawLongBits(
                DoubleArithmetic.apply(op, Double.longBitsToDouble(a), Double.longBitsToDouble(b)));
    }
}
