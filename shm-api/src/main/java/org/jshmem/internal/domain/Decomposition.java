package org.jshmem.internal.domain;

import org.jshmem.heap.Shares;
import org.jshmem.internal.grid.Box;
import org.jshmem.internal.grid.Layout;
import org.jshmem.internal.grid.Tiling;

/**
 * A grid as it is cut among the PEs. Along an axis the first blocks have one point more than the others, and the PEs are
 * numbered through the blocks in C order. Immutable.
 */
public final class Decomposition implements Tiling {
    /** What lies beyond a border that does not wrap. */
    static final int NO_PE = -1;

    public final DomainShape shape;

    private final long[] extents;
    private final int[] parts;

    /** Each axis is divided among its blocks as a global array is among the PEs. */
    private final Shares[] cuts;

    /** The distance between the numbers of neighbours along each axis. */
    private final int[] peStrides;

    /** Throws an {@code IllegalArgumentException} if the shape does not fit that many PEs. */
    public Decomposition(DomainShape shape, int pes) {
        this.shape = shape;
        parts = CutSearch.choose(shape, pes);
        extents = new long[shape.axes()];
        cuts = new Shares[shape.axes()];
        peStrides = new int[shape.axes()];
        for (int axis = 0, stride = pes; axis < shape.axes(); axis++) {
            extents[axis] = shape.extents().get(axis);
            cuts[axis] = new Shares(extents[axis], 0, parts[axis]);
            stride /= parts[axis];
            peStrides[axis] = stride;
        }
    }

    @Override
    public long[] shape() {
        return extents.clone();
    }

    @Override
    public Box box(int pe) {
        long[] starts = new long[extents.length];
        long[] counts = new long[extents.length];
        for (int axis = 0; axis < extents.length; axis++) {
            starts[axis] = cuts[axis].start(partOf(pe, axis));
            counts[axis] = cuts[axis].count(partOf(pe, axis));
        }
        return new Box(starts, counts);
    }

    @Override
    public int ownerAt(long position) {
        return owner(Box.pointAt(extents, position));
    }

    /** The PE that has a point. A coordinate wraps along a periodic axis, and is checked along any other. */
    public int owner(long[] point) {
        int pe = 0;
        for (int axis = 0; axis < extents.length; axis++) {
            long coordinate = shape.wraps().get(axis) ? Math.floorMod(point[axis], extents[axis]) : point[axis];
            if (coordinate < 0 || coordinate >= extents[axis]) {
                throw new IndexOutOfBoundsException("owner: coordinate " + coordinate + " is outside axis " + axis
                        + " (0 to " + (extents[axis] - 1) + "), which does not wrap");
            }
            pe += cuts[axis].owner(coordinate) * peStrides[axis];
        }
        return pe;
    }

    public int parts(int axis) {
        return parts[axis];
    }

    public int halo(int axis) {
        return shape.halos().get(axis);
    }

    /** A PE's points and their halos, also those beyond the grid's border. */
    public Box withHalos(int pe) {
        Box box = box(pe);
        for (int axis = 0; axis < extents.length; axis++) {
            box = box.with(axis, box.start(axis) - halo(axis), box.count(axis) + 2L * halo(axis));
        }
        return box;
    }

    /** Where the grid's points lie in a PE's block. */
    public Layout layout(int pe) {
        Box block = withHalos(pe);
        Layout dense = Layout.dense(block.counts());
        return dense.movedBy(-dense.indexOf(block));
    }

    /** The PE one step (-1 or 1) along an axis, which may be the same PE; or {@link #NO_PE}. */
    int neighbour(int pe, int axis, int step) {
        int part = partOf(pe, axis) + step;
        if ((part < 0 || part == parts[axis]) && !shape.wraps().get(axis)) {
            return NO_PE;
        }
        return pe + (Math.floorMod(part, parts[axis]) - partOf(pe, axis)) * peStrides[axis];
    }

    private int partOf(int pe, int axis) {
        return pe / peStrides[axis] % parts[axis];
    }
}
