package org.jshmem.atomics;

/**
 * Plain copies of one type's elements, for algorithms that serve all types. An {@code array} is a Java array of that
 * type. The callers have checked the bounds.
 */
public abstract sealed class ElementAccess
        permits ByteAccess, ShortAccess, IntAccess, LongAccess, FloatAccess, DoubleAccess {
    ElementAccess() {}

    public abstract Object newArray(int length);

    public abstract void load(long offset, Object array, int from, int count);

    public abstract void store(Object array, int from, long offset, int count);

    /** Copies single elements from one offset to another. The strides count elements. */
    public abstract void copyStrided(long from, long fromStride, long to, long toStride, long count);
}
