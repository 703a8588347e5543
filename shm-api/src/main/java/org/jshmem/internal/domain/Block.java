package org.jshmem.internal.domain;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.file.GridPart;
import org.jshmem.internal.grid.Box;
import org.jshmem.internal.grid.Cursor;
import org.jshmem.internal.grid.Layout;
import org.jshmem.internal.grid.Tiling;
import org.jspecify.annotations.Nullable;

/**
 * This PE's points of a domain, in an array that the program has passed to a collective.
 *
 * @param array may be null, which {@link #check(String)} refuses on all PEs
 */
record Block(DomainState domain, Element element, @Nullable Object array) implements GridPart {
    /** Refuses an array that cannot hold a block of that length. */
    static void check(String call, @Nullable Object array, int length) {
        if (array == null) {
            throw new NullPointerException(call + ": the block is null; every PE passes an array of length() elements");
        }
        if (Array.getLength(array) < length) {
            throw new IndexOutOfBoundsException(call + ": the array has " + Array.getLength(array) + " elements, but"
                    + " this PE's block has " + length + " with its halos; allocate length() elements");
        }
    }

    @Override
    public void check(String call) {
        domain.checkLive(call);
        check(call, array, domain.length);
    }

    @Override
    public long count() {
        return points().points();
    }

    @Override
    public MemorySegment memory() {
        return element.access().segmentOf(Objects.requireNonNull(array));
    }

    @Override
    public void observe(String call, boolean write) {
        new Slab(points(), layout())
                .observe(call, write, Objects.requireNonNull(array), (int) layout().indexOf(points()));
    }

    @Override
    public Tiling tiling() {
        return domain.grid;
    }

    @Override
    public Layout layout() {
        return domain.layout;
    }

    @Override
    public String describeGrid() {
        return domain.grid.shape.toString();
    }

    /** Those of this block's points that another block's domain gives to a PE. */
    Box sharedWith(Block other, int pe) {
        return points().intersection(other.domain.grid.box(pe));
    }

    Cursor cursor(Box box) {
        return new Cursor(memory(), element.shift, layout(), box);
    }

    private Box points() {
        return domain.grid.box(ThisPe.NUMBER);
    }
}
