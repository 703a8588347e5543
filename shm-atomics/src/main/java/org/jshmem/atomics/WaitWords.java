package org.jshmem.atomics;

import static org.jshmem.atomics.Words.LONG;
import static org.jshmem.heap.Memory.ALL;

/**
 * The accesses of a PE that meets or waits for another. They are as small as an access can be, since the JIT compiles
 * them into a job's first calls on a CPU that a PE needs.
 */
public final class WaitWords {
    private WaitWords() {}

    /** Volatile, which also serves where acquiring or a plain load would do. */
    public static long load(long offset) {
        return RawMemory.AVAILABLE ? RawMemory.getLongVolatile(offset) : (long) LONG.getVolatile(ALL, offset);
    }

    /** Releases, which also serves where a plain store would do. */
    public static void store(long offset, long value) {
        if (RawMemory.AVAILABLE) {
            RawMemory.putLongRelease(offset, value);
        } else {
            LONG.setRelease(ALL, offset, value);
        }
    }
}
