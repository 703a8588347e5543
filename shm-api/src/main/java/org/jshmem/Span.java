package org.jshmem;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jshmem.heap.Memory;

/**
 * A run of elements in one PE's heap, with the checks that guard it. They return an element's <i>number</i> in the
 * mapping. The typed caller shifts that by a constant to get the offset, from which the JIT knows that it is aligned.
 */
abstract sealed class Span permits SymmetricArray, Remote {
    final Allocation allocation;
    final Element element;

    /** The number of element 0. */
    final long first;

    final long length;

    Span(Allocation allocation, Element element, long offset, long length) {
        this.allocation = allocation;
        this.element = element;
        this.first = offset >> element.shift;
        this.length = length;
    }

    final long offset() {
        return first << element.shift;
    }

    final long bytes() {
        return length << element.shift;
    }

    final long checkIndex(String call, long index) {
        return first + checkBelow(call, index, length & allocation.liveMask);
    }

    /** Returns the index itself. The limit is the length, or 0 if the allocation is dead. */
    final long checkBelow(String call, long index, long limit) {
        try {
            // An intrinsic, which the JIT can lift out of a loop.
            return Objects.checkIndex(index, limit);
        } catch (IndexOutOfBoundsException e) {
            throw allocation.isLive() ? Checks.badIndex(call, index, length) : allocation.dead(call);
        }
    }

    final long checkRange(String call, long index, long count) {
        allocation.checkLive(call);
        Checks.range(call, "the symmetric array", index, count, length);
        return first + index;
    }

    final MemorySegment checkedSegment() {
        allocation.checkLive("segment");
        return Memory.ALL.asSlice(offset(), bytes());
    }
}
