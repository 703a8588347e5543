package org.jshmem.internal.mailbox;

import org.jshmem.atomics.Words;
import org.jspecify.annotations.Nullable;

/**
 * What this PE has sent to one target and not yet published: the batch that is being filled, and before it a backlog of
 * batches that found no room. Nothing here waits. If memory runs out, the message has not been added.
 */
final class Outbox {
    private static final byte[] NO_BYTES = {};

    final int target;

    private final Outboxes all;
    private final Link link;
    private final BufferPool pool;
    private final int batchBytes;
    private final long laneUnits;
    private final long creditOffset;

    private @Nullable Buffer batch;
    private byte[] bytes = NO_BYTES;
    private int end;

    /** The batch's size, or 0 while this is not listed as unflushed. So one comparison tests for both. */
    private int limit;

    private @Nullable Buffer oldest;
    private @Nullable Buffer newest;

    /** How much of the oldest batch has been published. */
    private int published;

    /** The position up to which the lane was last seen free. The credit's cache line is read only beyond it. */
    private long freeUntil;

    Outbox(Outboxes all, int target, Link link, BufferPool pool, MailboxLayout layout, long ownBlock) {
        this.all = all;
        this.target = target;
        this.link = link;
        this.pool = pool;
        batchBytes = layout.batchBytes;
        laneUnits = layout.units;
        creditOffset = ownBlock + layout.credit(target);
        freeUntil = laneUnits;
    }

    void add(long value) {
        if (end + 1 + Long.BYTES > limit) {
            makeRoom(1 + Long.BYTES);
        }
        int at = end;
        byte[] to = bytes;
        to[at] = Long.BYTES;
        Buffer.LONG.set(to, at + 1, value);
        end = at + 1 + Long.BYTES;
    }

    void add(byte[] source, int from, int count) {
        int size = count + Buffer.LONG_PREFIX_BYTES;
        if (size > limit - end) {
            if (size > batchBytes) {
                addLarge(source, from, count);
                return;
            }
            makeRoom(size);
        }
        int at = end;
        if (count < Buffer.LONG_LENGTH) {
            bytes[at++] = (byte) count;
        } else {
            at = Buffer.putLongLength(bytes, at, count);
        }
        System.arraycopy(source, from, bytes, at, count);
        end = at + count;
    }

    /** Takes over a buffer whose message starts after room for a long length. */
    void addLarge(Buffer message, int count) {
        makeRoom(batchBytes);
        message.length = Buffer.putLongLength(message.bytes, 0, count) + count;
        enqueue(message);
        publishBacklog();
    }

    boolean hasBacklog() {
        return oldest != null;
    }

    /** Publishes what fits. Returns whether that was all, and then counts as no longer listed. */
    boolean flush() {
        if ((oldest != null && !publishBacklog()) || !publishBatch()) {
            return false;
        }
        limit = 0;
        return true;
    }

    /** Publishes what fits of the backlog, and returns whether that was all. */
    boolean publishBacklog() {
        for (Buffer first = oldest; first != null; first = oldest) {
            int count = Math.min(first.length - published, batchBytes);
            if (!hasRoom(count)) {
                return false;
            }
            if (count == first.length) {
                link.publish(first.bytes, count, all.nextFrame());
            } else {
                link.publishPiece(first, published, count, all.nextFrame());
            }
            published += count;
            if (published == first.length) {
                dequeue(first);
            }
        }
        return true;
    }

    /** Whether there is room for the next frame. It changes nothing, so a wait may test it from any thread. */
    boolean canPublish() {
        Buffer first = oldest;
        int count = first == null ? end : Math.min(first.length - published, batchBytes);
        return link.position() + MailboxLayout.unitsOf(count) <= loadFreeUntil();
    }

    private void addLarge(byte[] source, int from, int count) {
        Buffer message = pool.take(Buffer.LONG_PREFIX_BYTES + count);
        System.arraycopy(source, from, message.bytes, Buffer.LONG_PREFIX_BYTES, count);
        addLarge(message, count);
    }

    private void makeRoom(int size) {
        if (batch == null || (end + size > batchBytes && !(publishBacklog() && publishBatch()))) {
            startBatch();
        }
        if (limit == 0) {
            all.list(target);
            limit = batchBytes;
        }
    }

    private void startBatch() {
        Buffer fresh = pool.take(batchBytes);
        if (batch != null) {
            batch.length = end;
            enqueue(batch);
        }
        batch = fresh;
        bytes = fresh.bytes;
        end = 0;
    }

    private boolean publishBatch() {
        if (end > 0) {
            if (!hasRoom(end)) {
                return false;
            }
            link.publish(bytes, end, all.nextFrame());
            end = 0;
        }
        return true;
    }

    private boolean hasRoom(int frameBytes) {
        long needed = link.position() + MailboxLayout.unitsOf(frameBytes);
        if (needed > freeUntil) {
            freeUntil = loadFreeUntil();
        }
        return needed <= freeUntil;
    }

    /** Acquires what {@link Link#giveCredit} released. */
    private long loadFreeUntil() {
        return Words.getAcquire(creditOffset) + laneUnits;
    }

    private void enqueue(Buffer buffer) {
        if (newest == null) {
            oldest = buffer;
        } else {
            newest.next = buffer;
        }
        newest = buffer;
    }

    private void dequeue(Buffer first) {
        oldest = first.next;
        if (oldest == null) {
            newest = null;
        }
        published = 0;
        pool.give(first);
    }
}
