package org.jshmem.internal.memory;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.element.Element;

/**
 * A run of elements in one PE's heap, with the checks that guard it. They return an element's <i>position</i>. The typed
 * caller shifts that by a constant to get the offset, from which the JIT knows that it is aligned.
 */
public final class Region {
    public final Allocation allocation;
    public final Element element;

    /** The position of element 0. */
    public final long first;

    public final long length;

    public Region(Allocation allocation, Element element, long offset, long length) {
        this.allocation = allocation;
        this.element = element;
        this.first = offset >> element.shift;
        this.length = length;
    }

    /** This PE's copy of a whole allocation. */
    public static Region of(Allocation allocation, Element element) {
        long offset = ThisPe.offsetOf(ThisPe.NUMBER, allocation.displacement());
        return new Region(allocation, element, offset, allocation.block.bytes() >> element.shift);
    }

    public long offset() {
        return first << element.shift;
    }

    public long bytes() {
        return length << element.shift;
    }

    /** For a region of this PE's heap, as is {@link #offsetOn}. */
    public long displacement() {
        return offset() - ThisPe.offsetOf(ThisPe.NUMBER, 0);
    }

    public long offsetOn(int pe) {
        return offset() + (pe - ThisPe.NUMBER) * ThisPe.HEAP_STRIDE;
    }

    /** A PE's copy of this region, from an index on. */
    public Region on(int pe, long from) {
        return new Region(allocation, element, offsetOn(pe) + (from << element.shift), length - from);
    }

    public Region slice(long from, long count) {
        return new Region(allocation, element, checkRange("slice", from, count) << element.shift, count);
    }

    /** The same bytes as elements of another type, for which they must be aligned at both ends. */
    public Region as(String call, Element other) {
        allocation.checkLive(call);
        long size = 1L << other.shift;
        if (offset() % size != 0 || bytes() % size != 0) {
            throw new IllegalArgumentException(call + ": these " + bytes() + " bytes start at byte "
                    + (displacement() - allocation.displacement()) + " of their allocation, but both numbers must be"
                    + " multiples of " + size + " to be aligned for " + other);
        }
        return new Region(allocation, other, offset(), bytes() >> other.shift);
    }

    public MemorySegment segment() {
        allocation.checkLive("segment");
        return Memory.ALL.asSlice(offset(), bytes());
    }

    public long checkIndex(String call, long index) {
        try {
            // An intrinsic, which the JIT can lift out of a loop.
            return first + Objects.checkIndex(index, length & allocation.liveMask());
        } catch (IndexOutOfBoundsException e) {
            throw refuse(call, index);
        }
    }

    /** As {@link #checkIndex}, for a PE's copy. The shift is this region's, given as a constant. */
    public long checkIndexOn(String call, int pe, long index, int shift) {
        Checks.pe(call, pe, ThisPe.PES);
        return checkIndex(call, index) + (pe - ThisPe.NUMBER) * (ThisPe.HEAP_STRIDE >> shift);
    }

    public long checkRange(String call, long index, long count) {
        allocation.checkLive(call);
        Checks.range(call, "the symmetric array", index, count, length);
        return first + index;
    }

    /** Checks in the order that Open MPI does: the library, the PE, the array. */
    public void checkTarget(String call, int pe) {
        allocation.epoch.checkOpen(call);
        Checks.pe(call, pe, ThisPe.PES);
        allocation.checkLive(call);
    }

    /** Checks a whole batch before any of it is carried out. */
    public void checkBatch(String call, int[] pes, long[] indices, int values, int count) {
        allocation.checkLive(call);
        Checks.range(call, "pes", 0, count, pes.length);
        Checks.range(call, "indices", 0, count, indices.length);
        Checks.buffer(call, 0, count, values);
        for (int i = 0; i < count; i++) {
            Checks.pe(call, pes[i], ThisPe.PES);
            checkIndex(call, indices[i]);
        }
    }

    /** The exception for an index that has failed a check. */
    public RuntimeException refuse(String call, long index) {
        return allocation.isLive() ? Checks.badIndex(call, index, length) : allocation.dead(call);
    }
}
