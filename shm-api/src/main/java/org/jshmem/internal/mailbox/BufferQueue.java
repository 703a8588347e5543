package org.jshmem.internal.mailbox;

import org.jspecify.annotations.Nullable;

/** Batches that wait in the Java heap, oldest first. The queue is linked through its buffers, and allocates nothing. */
final class BufferQueue {
    /** About what a buffer's objects take beside its bytes. */
    private static final int OVERHEAD_BYTES = 96;

    private final BufferPool pool;
    private @Nullable Buffer oldest;
    private @Nullable Buffer newest;

    BufferQueue(BufferPool pool) {
        this.pool = pool;
    }

    boolean isEmpty() {
        return oldest == null;
    }

    @Nullable
    Buffer peek() {
        return oldest;
    }

    void add(Buffer buffer) {
        if (newest == null) {
            oldest = buffer;
        } else {
            newest.next = buffer;
        }
        newest = buffer;
        pool.queuedBytes += buffer.bytes.length + OVERHEAD_BYTES;
    }

    @Nullable
    Buffer poll() {
        Buffer first = oldest;
        if (first != null) {
            oldest = first.next;
            newest = oldest == null ? null : newest;
            first.next = null;
            pool.queuedBytes -= first.bytes.length + OVERHEAD_BYTES;
        }
        return first;
    }

    void clear() {
        for (Buffer buffer = poll(); buffer != null; buffer = poll()) {
            pool.give(buffer);
        }
    }
}
