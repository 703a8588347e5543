package org.jshmem.internal.record;

import org.jspecify.annotations.Nullable;

/**
 * Takes the records of one class apart, and puts them together. {@link ComponentsGenerator} makes a subclass for each
 * class. The primitive components lie end to end, in the order of declaration; the others are called references.
 */
abstract class Components {
    abstract void putPrimitives(Object record, byte[] to, int at);

    abstract long hashPrimitives(Object record, long hash);

    /** Returns one of the references, which are counted from 0. */
    abstract @Nullable Object reference(Object record, int index);

    /** Calls the canonical constructor. */
    abstract Object construct(byte[] primitives, int at, @Nullable Object[] references);
}
