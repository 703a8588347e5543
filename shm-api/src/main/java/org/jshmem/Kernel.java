package org.jshmem;

/** The typed loops under the untyped algorithms. An {@code array} is a Java array of the kernel's type. */
abstract class Kernel {
    abstract Object newArray(int length);

    abstract void load(long offset, Object array, int from, int count);

    abstract void store(Object array, int from, long offset, int count);

    /** Sets {@code array[i]} to {@code array[i] op other[i]}, for the first {@code count} elements. */
    abstract void combine(Op op, Object array, Object other, int count);

    abstract void fillWithIdentity(Op op, Object array, int count);

    /** Copies single elements within the mapping. The strides count elements. */
    abstract void copyStrided(long from, long fromStride, long to, long toStride, long count);
}
