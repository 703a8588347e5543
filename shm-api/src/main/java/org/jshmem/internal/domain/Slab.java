package org.jshmem.internal.domain;

import org.jshmem.internal.grid.Box;
import org.jshmem.internal.grid.Layout;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.observer.Span;

/**
 * The form of a box within a block, ready for loops: <i>planes</i> of equally spaced <i>rows</i> of adjacent elements.
 * Boxes that differ only in their first index share one slab.
 */
final class Slab {
    final int rowLength;
    final int rows;
    final int rowStride;

    /** The index of each plane, counted from the box's first. Nobody changes the array. */
    final int[] planes;

    final int points;

    Slab(Box box, Layout block) {
        points = (int) box.points();
        int axis = box.axes() - 1;
        int length = 1;
        for (; axis >= 0 && (box.count(axis) == 1 || block.stride(axis) == length); axis--) {
            length *= (int) box.count(axis);
        }
        rowLength = length;
        rowStride = axis < 0 ? length : (int) block.stride(axis);
        rows = axis < 0 ? 1 : (int) box.count(axis);
        planes = new int[points == 0 ? 0 : points / (rows * rowLength)];
        for (int plane = 0; plane < planes.length; plane++) {
            int rest = plane;
            for (int outer = axis - 1; outer >= 0; outer--) {
                planes[plane] += (int) (rest % box.count(outer) * block.stride(outer));
                rest /= (int) box.count(outer);
            }
        }
    }

    /** Tells the observer that a call reads or writes the box that starts at an index. */
    void observe(String call, boolean write, Object block, int first) {
        for (int plane : planes) {
            Observers.OBSERVER.local(call, write, new Span(block, (long) first + plane, rowStride, rowLength, rows));
        }
    }
}
