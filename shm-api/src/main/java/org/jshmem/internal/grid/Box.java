package org.jshmem.internal.grid;

import java.util.ArrayList;
import java.util.List;

/** A rectangular set of a grid's points: a range of coordinates along each axis. Immutable. */
public final class Box {
    private final long[] starts;
    private final long[] counts;

    /** The caller gives the arrays up. */
    public Box(long[] starts, long[] counts) {
        this.starts = starts;
        this.counts = counts;
    }

    /** A range of a grid that has one axis. */
    public static Box range(long start, long count) {
        return new Box(new long[] {start}, new long[] {count});
    }

    /** All points of a grid. */
    public static Box whole(long[] shape) {
        return new Box(new long[shape.length], shape.clone());
    }

    /** The boxes, fewer than two for each axis, that hold the positions from {@code from} up to {@code to}. */
    public static List<Box> covering(long[] shape, long from, long to) {
        Layout grid = Layout.dense(shape);
        List<Box> boxes = new ArrayList<>();
        for (long next = from; next < to; next += boxes.getLast().points()) {
            long[] starts = pointAt(shape, next);
            long[] counts = shape.clone();
            int axis = 0;
            while (next % grid.stride(axis) != 0 || to - next < grid.stride(axis)) {
                counts[axis++] = 1;
            }
            counts[axis] = Math.min((to - next) / grid.stride(axis), shape[axis] - starts[axis]);
            boxes.add(new Box(starts, counts));
        }
        return boxes;
    }

    /** The coordinates of a position. The position after the last lies one step beyond the first axis. */
    public static long[] pointAt(long[] shape, long position) {
        long[] point = new long[shape.length];
        long rest = position;
        for (int axis = shape.length - 1; axis > 0; axis--) {
            point[axis] = rest % shape[axis];
            rest /= shape[axis];
        }
        point[0] = rest;
        return point;
    }

    public int axes() {
        return starts.length;
    }

    public long start(int axis) {
        return starts[axis];
    }

    public long count(int axis) {
        return counts[axis];
    }

    public long[] counts() {
        return counts.clone();
    }

    public long points() {
        long points = 1;
        for (long count : counts) {
            points *= count;
        }
        return points;
    }

    /** This box with another range along one axis. */
    public Box with(int axis, long start, long count) {
        Box box = new Box(starts.clone(), counts.clone());
        box.starts[axis] = start;
        box.counts[axis] = count;
        return box;
    }

    public Box intersection(Box other) {
        Box box = new Box(new long[axes()], new long[axes()]);
        for (int axis = 0; axis < axes(); axis++) {
            long end = Math.min(starts[axis] + counts[axis], other.starts[axis] + other.counts[axis]);
            box.starts[axis] = Math.max(starts[axis], other.starts[axis]);
            box.counts[axis] = Math.max(0, end - box.starts[axis]);
        }
        return box;
    }

    /** How many of this box's points lie before a position of a grid of that shape. */
    public long pointsBefore(long[] shape, long position) {
        long slice = points();
        if (slice == 0) {
            return 0;
        }
        long[] point = pointAt(shape, position);
        long before = 0;
        for (int axis = 0; axis < axes(); axis++) {
            slice /= counts[axis];
            long steps = point[axis] - starts[axis];
            before += Math.clamp(steps, 0, counts[axis]) * slice;
            if (steps < 0 || steps >= counts[axis]) {
                break;
            }
        }
        return before;
    }
}
