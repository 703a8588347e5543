package org.jshmem.internal.mailbox;

import org.jspecify.annotations.Nullable;

/** Spare buffers, so that steady traffic allocates nothing. Beyond a budget they are left to the garbage collector. */
final class BufferPool {
    /** By the logarithm of their size. */
    private final @Nullable Buffer[] spares = new Buffer[Integer.SIZE];

    private final long budget;
    private long spareBytes;

    BufferPool(long capacity) {
        budget = Math.clamp(capacity, 1 << 16, 1 << 29);
    }

    /** Returns an empty buffer of at least that size. */
    Buffer take(int size) {
        if (size > budget) {
            return new Buffer(size);
        }
        int sizeClass = sizeClass(size);
        Buffer buffer = spares[sizeClass];
        if (buffer == null) {
            return new Buffer(1 << sizeClass);
        }
        spares[sizeClass] = buffer.next;
        spareBytes -= buffer.bytes.length;
        buffer.next = null;
        buffer.length = 0;
        return buffer;
    }

    void give(Buffer buffer) {
        int size = buffer.bytes.length;
        // Twice the budget, since sizes are rounded up.
        if (Integer.bitCount(size) == 1 && spareBytes + size <= 2 * budget) {
            buffer.next = spares[sizeClass(size)];
            spares[sizeClass(size)] = buffer;
            spareBytes += size;
        }
    }

    private static int sizeClass(int size) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(size - 1);
    }
}
