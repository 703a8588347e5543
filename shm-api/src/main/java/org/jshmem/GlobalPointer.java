package org.jshmem;

import org.jshmem.atomics.Self;
import org.jshmem.heap.job.JobLayout;

/**
 * A PE and a place in its heap, in one {@code long} that means the same on every PE. Get one from {@link
 * RemoteLongs#pointer}, pass it on like any number, and follow it with {@link LongArray#at}. This is Titanium's global
 * pointer; C has none.
 */
public final class GlobalPointer {
    /** The pointer to nothing, which is what a new array holds. */
    public static final long NULL = 0;

    private static final int PLACE_BITS = 48;

    private GlobalPointer() {}

    /** {@return the world number of the PE that a pointer names} */
    public static int pe(long pointer) {
        return pe("GlobalPointer.pe", pointer);
    }

    static int pe(String call, long pointer) {
        long pe = (pointer >>> PLACE_BITS) - 1;
        if (pe < 0 || pe >= JobLayout.MAX_PES) {
            throw new IllegalArgumentException(call + ": pointer " + show(pointer)
                    + " names no PE; use one that pointer(index) gave, and test for GlobalPointer.NULL first");
        }
        return (int) pe;
    }

    static long of(int pe, long offset) {
        return (pe + 1L) << PLACE_BITS | (offset - Self.offsetOf(pe, 0));
    }

    static long place(long pointer) {
        return pointer & ((1L << PLACE_BITS) - 1);
    }

    static String show(long pointer) {
        return pointer == NULL ? "NULL" : "0x" + Long.toHexString(pointer);
    }
}
