package org.jshmem.internal.element;

import org.jshmem.Op;
import org.jshmem.atomics.Action;

/** The operators on one element type, for algorithms that serve all types. An {@code array} is a Java array of it. */
public abstract class Arithmetic {
    Arithmetic() {}

    /** For an operator that has an atomic. */
    static Action actionOf(Op op) {
        return switch (op) {
            case SUM -> Action.ADD;
            case MIN -> Action.MIN;
            case MAX -> Action.MAX;
            case AND -> Action.AND;
            case OR -> Action.OR;
            case XOR -> Action.XOR;
            default -> throw new AssertionError(op);
        };
    }

    /** Sets {@code array[i]} to {@code array[i] op other[i]}, for the first {@code count} elements. */
    public abstract void combine(Op op, Object array, Object other, int count);

    public abstract void fillWithIdentity(Op op, Object array, int count);
}
