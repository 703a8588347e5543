package org.jshmem.internal.collective;

import org.jshmem.Op;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;

/** {@code locate} of one {@code long}, or of the bits of one {@code double}. It takes one rendezvous. */
public final class Locate extends Collective {
    private final Element element;
    private final Op op;
    private final long bits;

    private Locate(TeamState team, Element element, Op op, long bits) {
        super(team);
        this.element = element;
        this.op = op;
        this.bits = bits;
    }

    public static int run(TeamState team, Element element, Op op, long bits) {
        return (int) new Locate(team, element, op, bits).run(CollectiveKind.LOCATE, Listeners.NO_PE, Long.BYTES);
    }

    @Override
    protected void check() {
        if (op == null) {
            throw new NullPointerException("locate: the operator is null; use MIN or MAX");
        }
        if (op != Op.MIN && op != Op.MAX) {
            throw new IllegalArgumentException("locate: no member holds the " + op + "; use MIN or MAX");
        }
    }

    @Override
    protected long execute() {
        round.setValue(bits);
        round.agree(Fingerprint.of(CollectiveKind.LOCATE, element, op));
        int holder = 0;
        for (int member = 1; member < team.size; member++) {
            if (beats(round.value(member), round.value(holder))) {
                holder = member;
            }
        }
        return holder;
    }

    /** As in {@link Math#min} and {@link Math#max}, a NaN beats every number and -0.0 is less than 0.0. */
    private boolean beats(long challenger, long holder) {
        if (element == Element.LONG) {
            return op == Op.MIN ? challenger < holder : challenger > holder;
        }
        double held = Double.longBitsToDouble(holder);
        double other = Double.longBitsToDouble(challenger);
        return Double.compare(op == Op.MIN ? Math.min(held, other) : Math.max(held, other), held) != 0;
    }
}
