package org.jshmem.internal.mailbox;

import org.jshmem.heap.job.Ledger;
import org.jshmem.heap.job.Sizes;
import org.jspecify.annotations.Nullable;

/** Spare buffers, so that steady traffic allocates nothing. Beyond a budget they are left to the garbage collector. */
final class BufferPool {
    /** By the logarithm of their size. */
    private final @Nullable Buffer[] spares = new Buffer[Integer.SIZE];

    /** Leaves the program enough of the Java heap to report the error. */
    private static final long MOST_QUEUED_BYTES = Runtime.getRuntime().maxMemory() / 4 * 3;

    /** The memory of the buffers in this mailbox's {@link BufferQueue}s. */
    long queuedBytes;

    private final Ledger ledger;
    private final long budget;
    private long spareBytes;

    BufferPool(long capacity, Ledger ledger) {
        this.ledger = ledger;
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

    /** As {@link #take}, for messages that may have to wait in a queue, which nothing but the Java heap bounds. */
    Buffer takeToQueue(int size) {
        if (queuedBytes > MOST_QUEUED_BYTES) {
            throw piledUp();
        }
        try {
            return take(size);
        } catch (OutOfMemoryError e) {
            throw queuedBytes > Math.max(size, budget) ? piledUp() : e;
        }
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

    private OutOfMemoryError piledUp() {
        return new OutOfMemoryError(Sizes.show(queuedBytes) + " of messages have piled up in the Java heap, in "
                + ledger.name() + ". Only that mailbox's own calls handle them: let every PE poll it now and then,"
                + " send replies through the mailbox of the requests, or raise -Xmx");
    }

    private static int sizeClass(int size) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(size - 1);
    }
}
