package org.jshmem.internal.grid;

/**
 * Where a grid's points lie in some memory: a point's index is a base, plus each coordinate times its axis's stride.
 * Memory that holds only some of the points has a base below 0. Immutable.
 */
public final class Layout {
    private final long base;
    private final long[] strides;

    /** The caller gives the array up. */
    public Layout(long base, long[] strides) {
        this.base = base;
        this.strides = strides;
    }

    /** A whole grid in C order, without gaps: each index is a position. */
    public static Layout dense(long[] shape) {
        long[] strides = new long[shape.length];
        long stride = 1;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= shape[axis];
        }
        return new Layout(0, strides);
    }

    /** This layout with a number added to every index. */
    public Layout movedBy(long distance) {
        return new Layout(base + distance, strides);
    }

    public long stride(int axis) {
        return strides[axis];
    }

    /** The index of a box's first point. */
    public long indexOf(Box box) {
        long index = base;
        for (int axis = 0; axis < strides.length; axis++) {
            index += box.start(axis) * strides[axis];
        }
        return index;
    }
}
