package org.jshmem.internal.element;

import org.jshmem.Op;
import org.jspecify.annotations.Nullable;

/** The operators on one element type, for algorithms that serve all types. An {@code array} is a Java array of it. */
public abstract class Arithmetic {
    private final @Nullable Operator[] operators = new Operator[Op.values().length];

    Arithmetic() {}

    /** See {@link Operator#combine}. */
    abstract void combine(Op op, Object array, Object other, int count);

    abstract void fillWithIdentity(Op op, Object array, int count);

    /** Made once for each operator, since a reduction allocates nothing. Two threads may each make one, harmlessly. */
    @SuppressWarnings("EnumOrdinal")
    final Operator operator(Op op) {
        Operator known = operators[op.ordinal()];
        if (known == null) {
            known = new BuiltIn(this, op);
            operators[op.ordinal()] = known;
        }
        return known;
    }

    private record BuiltIn(Arithmetic arithmetic, Op op) implements Operator {
        @Override
        public void combine(Object piece, Object other, int count) {
            arithmetic.combine(op, piece, other, count);
        }

        @Override
        public void fillWithIdentity(Object piece, int count) {
            arithmetic.fillWithIdentity(op, piece, count);
        }
    }
}
