package org.jshmem;

import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobLayout;

/**
 * A PE and an element of its heap, in one {@code long} that means the same on every PE. Get one from {@link
 * RemoteLongs#pointer}, pass it on like any number, and follow it with {@link LongArray#at}. This is Titanium's global
 * pointer; C has none.
 */
public final class GlobalPointer {
    /** The pointer to nothing, which is what a new array holds. */
    public static final long NULL = 0;

    private static final int DISPLACEMENT_BITS = 48;

    private GlobalPointer() {}

    /** {@return the world number of the PE that a pointer names} */
    public static int pe(long pointer) {
        return pe("GlobalPointer.pe", pointer);
    }

    static int pe(String call, long pointer) {
        long pe = (pointer >>> DISPLACEMENT_BITS) - 1;
        if (pe < 0 || pe >= JobLayout.MAX_PES) {
            throw new IllegalArgumentException(call + ": pointer " + show(pointer)
                    + " names no PE; use one that pointer(index) gave, and test for GlobalPointer.NULL first");
        }
        return (int) pe;
    }

    static long of(int pe, long offset) {
        return (pe + 1L) << DISPLACEMENT_BITS | (offset - ThisPe.offsetOf(pe, 0));
    }

    static long displacement(long pointer) {
        return pointer & ((1L << DISPLACEMENT_BITS) - 1);
    }

    static String show(long pointer) {
        return pointer == NULL ? "NULL" : "0x" + Long.toHexString(pointer);
    }
}
