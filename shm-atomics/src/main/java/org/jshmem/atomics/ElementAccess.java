package org.jshmem.atomics;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jshmem.heap.Memory;

/**
 * Plain copies of one type's elements, for algorithms that serve all types. An {@code array} is a Java array of that
 * type. The callers have checked the bounds.
 */
public abstract sealed class ElementAccess
        permits ByteAccess, ShortAccess, IntAccess, LongAccess, FloatAccess, DoubleAccess {
    /** Up to this many elements, a block is copied sooner by single loads and stores than by a bulk copy. */
    static final int SHORT_BLOCK = 4;

    /** Short blocks are copied in one pass for each element of a block. This many stay in the cache between passes. */
    static final int BLOCKS_AT_ONCE = 128;

    /** Names the type to another host. */
    public final int code;

    /** The size of an element. */
    public final int bytes;

    ElementAccess(int code, int bytes) {
        this.code = code;
        this.bytes = bytes;
    }

    public static List<ElementAccess> inOrderOfCodes() {
        return List.of(
                ByteAccess.INSTANCE,
                ShortAccess.INSTANCE,
                IntAccess.INSTANCE,
                LongAccess.INSTANCE,
                FloatAccess.INSTANCE,
                DoubleAccess.INSTANCE);
    }

    /** See {@link HostMemory#apply}. */
    abstract long apply(MemorySegment memory, Action action, long offset, long operand, long expected);

    public abstract MemorySegment segmentOf(Object array);

    public abstract Object newArray(int length);

    public abstract void load(long offset, Object array, int from, int count);

    public abstract void store(Object array, int from, long offset, int count);

    /** Copies equal blocks at equal distances from one offset to another. Strides and the length count elements. */
    final void copyBlocks(long from, long fromStride, long to, long toStride, long blockLength, long blocks) {
        if (blockLength > SHORT_BLOCK) {
            for (long block = 0; block < blocks; block++) {
                Memory.copy(from + block * fromStride * bytes, to + block * toStride * bytes, blockLength * bytes);
            }
            return;
        }
        long atOnce = blockLength == 1 ? blocks : BLOCKS_AT_ONCE;
        for (long first = 0; blockLength > 0 && first < blocks; first += atOnce) {
            for (int i = 0; i < blockLength; i++) {
                long source = from + (first * fromStride + i) * bytes;
                long dest = to + (first * toStride + i) * bytes;
                copyStrided(source, fromStride, dest, toStride, Math.min(atOnce, blocks - first));
            }
        }
    }

    /** As {@link #copyBlocks}, for blocks of one element. */
    abstract void copyStrided(long from, long fromStride, long to, long toStride, long count);
}
