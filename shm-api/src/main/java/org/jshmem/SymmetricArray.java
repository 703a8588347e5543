package org.jshmem;

import java.lang.foreign.MemorySegment;
import org.jshmem.atomics.Addresses;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.observer.Span;
import org.jshmem.internal.session.Allocations;

/**
 * An array of which every PE has a copy, at the same offset in its heap: what C's {@code shmem_malloc} returns. The
 * object itself stands for this PE's copy, and {@code on(pe)} gives any PE's.
 *
 * @param <A> the array's own class
 */
public abstract sealed class SymmetricArray<A extends SymmetricArray<A>>
        permits ByteArray, ShortArray, IntArray, LongArray, FloatArray, DoubleArray {
    final Allocations allocations;
    final Region region;

    /** False for a slice or a view. */
    final boolean whole;

    /** These three repeat the region, in the form in which a loop over {@code get} and {@code set} needs it. */
    private final Allocation allocation;

    private final long address;
    private final int intLength;

    SymmetricArray(Allocations allocations, Region region, boolean whole) {
        this.allocations = allocations;
        this.region = region;
        this.whole = whole;
        allocation = region.allocation;
        address = Memory.flatAddress(region.offset());
        intLength = (int) Math.min(region.length, Integer.MAX_VALUE);
    }

    /** {@return the number of elements in each PE's copy} */
    public final long length() {
        return region.length;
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

    /**
     * Frees the array once every PE has called; a collective of the world. Other threads must have finished with it: a
     * loop over {@code get} and {@code set} that is already running may not notice. C: {@code shmem_free}.
     */
    public final void free() {
        allocations.free(region, whole);
    }

    /** {@return this PE's copy as a segment} That does not notice {@link #free}. C: the array's address. */
    public final MemorySegment segment() {
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.exposed();
        }
        return region.segment();
    }

    /**
     * Tells {@code shmemrun --check} that races on this array or slice are meant, as in a seqlock: on any PE's copy, and
     * through any view. Every PE calls it, before its own accesses. The array's atomics still give order, and nothing
     * else changes. It is no collective, and lasts until {@link #free} or {@link #resize}.
     */
    public final void allowRaces() {
        allocation.checkLive("allowRaces");
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.racesAllowed(region);
        }
    }

    /** {@return the same memory as bytes} C: {@code shmem_putmem} and {@code shmem_getmem} take this view. */
    public final ByteArray asBytes() {
        return new ByteArray(allocations, region.as("asBytes", Element.BYTE), false);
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
        Checks.pe(call, GlobalPointer.pe(call, pointer), ThisPe.PES);
        int shift = region.element.shift;
        long distance = GlobalPointer.displacement(pointer) - region.displacement();
        if (distance < 0 || distance >= region.bytes() || distance >> shift << shift != distance) {
            throw new IllegalArgumentException(call + ": pointer " + GlobalPointer.show(pointer) + " names byte "
                    + distance + " of this array, which is not the start of one of its " + region.length + " "
                    + region.element + " elements");
        }
        return distance >> shift;
    }

    @Override
    public final String toString() {
        return region.element + "[" + region.length + "] at heap offset " + region.displacement();
    }

    /** Checks an index, and returns its element's address. A freed array's mask leaves no index within the limit. */
    final long checkedAddress(String call, long index, int shift) {
        try {
            return Addresses.of(address, index, region.length & allocation.liveMask(), shift);
        } catch (IndexOutOfBoundsException e) {
            throw region.refuse(call, index);
        }
    }

    final long checkedAddress(String call, int index, int shift) {
        try {
            return Addresses.of(address, index, intLength & (int) allocation.liveMask(), shift);
        } catch (IndexOutOfBoundsException e) {
            return checkedAddress(call, (long) index, shift); // It throws, but for the largest int on a longer array.
        }
    }

    final long checkedStoreAddress(String call, int index, int shift) {
        try {
            return Addresses.ofStore(address, index, intLength & (int) allocation.liveMask(), shift);
        } catch (IndexOutOfBoundsException e) {
            return checkedAddress(call, (long) index, shift);
        }
    }

    final void observeGet(long index) {
        region.checkIndex("get", index);
        Observers.OBSERVER.load(region, index);
    }

    final void observeSet(long index) {
        region.checkIndex("set", index);
        Observers.OBSERVER.store(region, index);
    }

    final void observeCopy(String call, boolean write, long index, Object buffer, int from, int count) {
        Observers.OBSERVER.local(call, write, Span.of(region, index, count));
        Observers.OBSERVER.local(call, !write, Span.of(buffer, from, count));
    }

    /** The length, if a Java array can have it. */
    final int javaLength() {
        allocation.checkLive("toArray");
        if (region.length > Checks.LONGEST_JAVA_ARRAY) {
            throw new IllegalStateException("toArray: the length is " + region.length + ", but a Java array holds at"
                    + " most " + Checks.LONGEST_JAVA_ARRAY + " elements; copy slices");
        }
        return intLength;
    }
}
