package org.jshmem.atomics;

import java.util.Objects;

/**
 * Checks an index and gives its element's address, in the forms that let the JIT treat a loop over {@code get} and
 * {@code set} as one over a Java array. Each method throws {@link IndexOutOfBoundsException} unless the index is from 0
 * to below the limit. The base is element 0's address, and an element has {@code 1 << shift} bytes.
 */
public final class Addresses {
    /**
     * Changes no address and no length. Without {@link RawMemory} the mask proves to the JIT that the segment's own check
     * must pass, which leaves one check to lift. With it there is no such check, and a mask would prevent vectorising.
     */
    private static final long MASK = RawMemory.AVAILABLE ? -1 : (1L << 56) - 1;

    /**
     * From JDK 27 on the JIT vectorises a loop that stores to native memory, if the store's check is one of byte offsets.
     * Earlier it gains nothing, and such a check costs more: the JIT cannot lift it for an index like {@code i * n + j}.
     */
    private static final boolean STORES_CHECK_BYTES =
            RawMemory.AVAILABLE && Runtime.version().feature() >= 27;

    private Addresses() {}

    public static long of(long base, long index, long limit, int shift) {
        return (base & MASK) + (Objects.checkIndex(index, limit & MASK) << shift);
    }

    /** The JIT lifts the check of {@code i * n + j} out of a loop only if the check is one of {@code int}s. */
    public static long of(long base, int index, int limit, int shift) {
        return (base & MASK) + ((long) Objects.checkIndex(index, limit) << shift);
    }

    public static long ofStore(long base, int index, int limit, int shift) {
        if (!STORES_CHECK_BYTES) {
            return of(base, index, limit, shift);
        }
        long offset = (long) index << shift;
        Objects.checkIndex(offset, (long) limit << shift);
        return base + offset;
    }
}
