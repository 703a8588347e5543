package org.jshmem.atomics;

import org.jshmem.heap.ThisPe;

/** Volatile accesses to a word in the heap of a PE that may be on any host. */
public final class PeWords {
    private PeWords() {}

    public static long get(int pe, long offset) {
        return ThisPe.isFar(pe) ? LongAccess.fetchFar(pe, Action.FETCH, offset, 0, 0) : Words.getVolatile(offset);
    }

    public static long getAndAdd(int pe, long offset, long value) {
        return ThisPe.isFar(pe)
                ? LongAccess.fetchFar(pe, Action.ADD, offset, value, 0)
                : Words.getAndAdd(offset, value);
    }

    public static long compareAndExchange(int pe, long offset, long expected, long value) {
        return ThisPe.isFar(pe)
                ? LongAccess.fetchFar(pe, Action.COMPARE_SWAP, offset, value, expected)
                : Words.compareAndExchange(offset, expected, value);
    }
}
