package org.jshmem;

import java.lang.foreign.MemorySegment;
import org.jshmem.atomics.Self;
import org.jshmem.heap.Memory;

/**
 * An array of which every PE has a copy, at the same place in its heap: what C's {@code shmem_malloc} returns. The
 * object itself stands for this PE's copy, and {@code on(pe)} gives any PE's.
 *
 * @param <A> the array's own class
 */
public abstract sealed class SymmetricArray<A extends SymmetricArray<A>> extends Span
        permits ByteArray, ShortArray, IntArray, LongArray, FloatArray, DoubleArray {
    /** False for a slice or a view. */
    final boolean whole;

    /** Of element 0, in {@link Memory#FLAT}. */
    private final long address;

    SymmetricArray(Allocation allocation, Element element, long offset, long length, boolean whole) {
        super(allocation, element, offset, length);
        this.whole = whole;
        this.address = Memory.flatAddress(offset);
    }

    /** {@return the number of elements in each PE's copy} */
    public final long length() {
        return length;
    }

    /**
     * Returns a part of this array, which is symmetric too and dies with its allocation. C: {@code &array[from]}.
     *
     * @param from the index of its first element
     * @param length the number of its elements
     * @return the part, sharing this array's memory
     */
    public abstract A slice(long from, long length);

    /**
     * Changes the length on all PEs; a collective of the world. Each PE keeps its own elements, and new ones are zero.
     * This array, its slices, views and remote copies die, unless the call fails. C: {@code shmem_realloc}.
     *
     * @param length the new length
     * @return the array to use from now on
     * @throws OutOfSymmetricMemoryException on every PE, if there is no room
     */
    public abstract A resize(long length);

    /** Frees the array once every PE has called; a collective of the world. C: {@code shmem_free}. */
    public final void free() {
        allocation.session.allocations.free(this);
    }

    /**
     * {@return this PE's copy as a segment} That does not notice {@link #free}. C: the array's address.
     */
    public final MemorySegment segment() {
        return checkedSegment();
    }

    /** {@return the same memory as bytes} C: {@code shmem_putmem} and {@code shmem_getmem} take this view. */
    public final ByteArray asBytes() {
        allocation.checkLive("asBytes");
        return new ByteArray(allocation, offset(), bytes(), false);
    }

    /**
     * Finds the element of this array or slice that a {@link GlobalPointer} names, on whichever PE.
     *
     * @param pointer a result of {@code pointer(index)}, on any PE
     * @return the element's index
     * @throws IllegalArgumentException if it names none
     */
    public final long indexOfPointer(long pointer) {
        return indexOfPointer("indexOfPointer", pointer);
    }

    final long indexOfPointer(String call, long pointer) {
        allocation.checkLive(call);
        Checks.pe(call, GlobalPointer.pe(call, pointer), Self.PES);
        long distance = GlobalPointer.place(pointer) - place();
        if (distance < 0 || distance >= bytes() || distance >> element.shift << element.shift != distance) {
            throw new IllegalArgumentException(call + ": pointer " + GlobalPointer.show(pointer) + " names byte "
                    + distance + " of this array, which is not the start of one of its " + length + " " + element
                    + " elements");
        }
        return distance >> element.shift;
    }

    @Override
    public final String toString() {
        return element + "[" + length + "] at heap offset " + place();
    }

    /**
     * Checks an index, and returns its element's address in {@link Memory#FLAT}. The masks change neither number. They
     * prove to the JIT that the segment's own check must pass, so a loop is left with one check to lift, as on an array.
     */
    final long checkedAddress(String call, long index, int shift) {
        long limit = length & allocation.liveMask & Memory.FLAT_MASK;
        return (address & Memory.FLAT_MASK) + (checkBelow(call, index, limit) << shift);
    }

    /** Bytes from the start of the heap: the same on every PE. */
    final long place() {
        return offset() - Self.offsetOf(Self.PE, 0);
    }

    final long offsetOn(int pe) {
        return offset() + (pe - Self.PE) * Self.HEAP_STRIDE;
    }

    /** Checks in the order that Open MPI does: the library, the PE, the array. */
    final void checkTarget(String call, int pe) {
        allocation.session.checkOpen(call);
        Checks.pe(call, pe, Self.PES);
        allocation.checkLive(call);
    }

    /** Checks a whole batch before any of it is carried out. */
    final void checkBatch(String call, int[] pes, long[] indices, int values, int count) {
        allocation.checkLive(call);
        Checks.range(call, "pes", 0, count, pes.length);
        Checks.range(call, "indices", 0, count, indices.length);
        Checks.buffer(call, 0, count, values);
        for (int i = 0; i < count; i++) {
            Checks.pe(call, pes[i], Self.PES);
            checkIndex(call, indices[i]);
        }
    }

    /** The number of a batch's element. Checked again, since another thread may be changing the caller's arrays. */
    final long numberOn(String call, int pe, long index, int shift) {
        Checks.pe(call, pe, Self.PES);
        return checkIndex(call, index) + (pe - Self.PE) * (Self.HEAP_STRIDE >> shift);
    }

    /** The length, if a Java array can have it. */
    final int javaLength() {
        allocation.checkLive("toArray");
        if (length > JavaArrayCollectives.LONGEST_ARRAY) {
            throw new IllegalStateException("toArray: the length is " + length + ", but a Java array holds at most "
                    + JavaArrayCollectives.LONGEST_ARRAY + " elements; copy slices");
        }
        return (int) length;
    }

    /** Checks that these bytes make whole, aligned elements of another type, and returns how many. */
    final long lengthAs(String call, Element other) {
        allocation.checkLive(call);
        long size = 1L << other.shift;
        if (offset() % size != 0 || bytes() % size != 0) {
            throw new IllegalArgumentException(call + ": these " + bytes() + " bytes start at byte "
                    + (place() - allocation.block.displacement())
                    + " of their allocation, but both numbers must be multiples"
                    + " of " + size + " to be aligned for " + other);
        }
        return bytes() >> other.shift;
    }
}
