package org.jshmem.internal.element;

import org.jshmem.Op;

/** The operators on one element type, for algorithms that serve all types. An {@code array} is a Java array of it. */
public abstract class Arithmetic {
    Arithmetic() {}

    /** Sets {@code array[i]} to {@code array[i] op other[i]}, for the first {@code count} elements. */
    public abstract void combine(Op op, Object array, Object other, int count);

    public abstract void fillWithIdentity(Op op, Object array, int count);
}
