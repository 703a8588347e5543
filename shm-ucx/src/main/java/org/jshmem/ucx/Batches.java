package org.jshmem.ucx;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** A {@link Connection}'s buffers, but for the one that is being filled. A buffer is a header, and then a batch. */
final class Batches {
    /** A full batch that waits for the link. */
    record Queued(long buffer, int bytes) {}

    private final Deque<Queued> queue = new ArrayDeque<>();
    private long[] free = new long[2];
    private int freeCount;

    /** Returns the address of a buffer that nothing uses. */
    long take() {
        return freeCount > 0
                ? free[--freeCount]
                : Arena.global()
                        .allocate(Protocol.HEADER_BYTES + Protocol.BATCH_BYTES, Long.BYTES)
                        .address();
    }

    void give(long buffer) {
        if (freeCount == free.length) {
            free = Arrays.copyOf(free, 2 * freeCount);
        }
        free[freeCount++] = buffer;
    }

    void enqueue(long buffer, int bytes) {
        queue.add(new Queued(buffer, bytes));
    }

    /** The oldest batch that waits, or null. */
    @Nullable
    Queued poll() {
        return queue.poll();
    }

    int queued() {
        return queue.size();
    }
}
