package org.jshmem.atomics;

import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Plain copies of one type's elements, for algorithms that serve all types. An {@code array} is a Java array of that
 * type. The callers have checked the bounds.
 */
public abstract sealed class ElementAccess
        permits ByteAccess, ShortAccess, IntAccess, LongAccess, FloatAccess, DoubleAccess {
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
    abstract void copyBlocks(long from, long fromStride, long to, long toStride, long blockLength, long blocks);
}
