package org.jshmem.atomics;

import static org.jshmem.atomics.Words.LONG;
import static org.jshmem.heap.Memory.ALL;

/**
 * The accesses of a PE that meets or waits for another. One access is some twenty methods of the JDK, which the JIT would
 * compile again into every caller, on a CPU that a PE needs. The launcher tells it to compile these two early and once.
 * The call costs little beside the cache miss that such an access is.
 */
public final class WaitWords {
    private WaitWords() {}

    /** Volatile, which also serves where acquiring or a plain load would do. */
    public static long load(long offset) {
        return (long) LONG.getVolatile(ALL, offset);
    }

    /** Releases, which also serves where a plain store would do. */
    public static void store(long offset, long value) {
        LONG.setRelease(ALL, offset, value);
    }
}
