package org.jshmem.internal.mailbox;

import java.lang.foreign.MemorySegment;
import org.jshmem.atomics.Words;
import org.jspecify.annotations.Nullable;

/**
 * What this PE has sent to one target and not yet published: the batch that is being filled, and before it a backlog of
 * batches that found no room. Nothing here waits. If memory runs out, the message has not been added.
 */
final class Outbox {
    /*
     * Each way to add has one branch to its slow path, which a stream takes once for each batch. A branch of its own for
     * a rare event would be compiled as never taken, and the caller's loop compiled again when it is.
     */

    private static final Buffer NO_BATCH = new Buffer(0);

    final int target;

    /** The batch's bytes, and how many are in use. A {@link MessageWriter} may be writing beyond those. */
    byte[] bytes = NO_BATCH.bytes;

    int end;

    private final Outboxes all;
    private final Link link;
    private final BufferPool pool;
    private final int batchBytes;
    private final long laneUnits;
    private final long creditOffset;

    private Buffer batch = NO_BATCH;

    /** The batch's size; 0 while there is a backlog, so that the next send takes the slow path and waits. */
    private int limit;

    private boolean listed;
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

    /** Whether that many bytes can be added with no further step. */
    boolean fits(int size) {
        return size <= limit - end;
    }

    /** Adds a message that {@link #fits} with its length. */
    void addFitting(long value) {
        Buffer.LONG.set(bytes, end + 1, value);
        commit(Long.BYTES);
    }

    /** Adds the message, with a short length, that has been written one byte beyond the end. */
    void commit(int count) {
        int at = end;
        bytes[at] = (byte) count;
        end = at + 1 + count;
        if (at == 0) {
            list();
        }
    }

    /** Adds any message. Its bytes may lie beyond the end of this batch. */
    void add(byte[] source, int from, int count) {
        int size = count + Buffer.LONG_PREFIX_BYTES;
        if (!fits(size)) {
            if (size > batchBytes) {
                addLarge(source, from, count);
                return;
            }
            makeRoom(size);
        }
        if (count < Buffer.LONG_LENGTH) {
            System.arraycopy(source, from, bytes, end + 1, count);
            commit(count);
        } else {
            System.arraycopy(source, from, bytes, end + Buffer.LONG_PREFIX_BYTES, count);
            end = Buffer.putLongLength(bytes, end, count) + count;
            list();
        }
    }

    /** Takes over a buffer whose message starts after room for a long length. */
    void addLarge(Buffer message, int count) {
        makeRoom(batchBytes);
        message.length = Buffer.putLongLength(message.bytes, 0, count) + count;
        enqueue(message);
        list();
        publishBacklog();
    }

    /** Afterwards the batch has room for that many bytes, though they do not {@link #fits fit} if there is a backlog. */
    void makeRoom(int size) {
        if (bytes.length == 0 || (size > batchBytes - end && !(publishBacklog() && publishBatch()))) {
            startBatch();
        }
    }

    MemorySegment segment() {
        return batch.segment;
    }

    /** Publishes what fits. Returns whether that was all, and then counts as no longer listed. */
    boolean flush() {
        listed = (oldest != null && !publishBacklog()) || !publishBatch();
        return !listed;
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

    private void list() {
        if (!listed) {
            listed = true;
            all.list(target);
        }
    }

    private void startBatch() {
        Buffer fresh = pool.take(batchBytes);
        limit = batchBytes;
        if (end > 0) {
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
        limit = 0;
    }

    private void dequeue(Buffer first) {
        oldest = first.next;
        if (oldest == null) {
            newest = null;
            limit = batchBytes;
        }
        published = 0;
        pool.give(first);
    }
}
