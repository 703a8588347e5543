package org.jshmem.internal.element;

/** What a reduction applies to its operands, a piece at a time. A piece is a Java array of the operands' type. */
public interface Operator {
    /** Sets {@code piece[i]} to {@code piece[i] op other[i]}, for the first {@code count} elements. */
    void combine(Object piece, Object other, int count);

    /** Sets the first {@code count} elements to the result of no operands. */
    void fillWithIdentity(Object piece, int count);
}
