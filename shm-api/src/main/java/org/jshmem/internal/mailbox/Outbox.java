package org.jshmem.internal.mailbox;

import java.lang.foreign.MemorySegment;
import org.jshmem.atomics.Peer;
import org.jshmem.heap.ThisPe;

/**
 * What this PE has sent to one target and not yet published: the batch that is being filled, and before it a backlog of
 * batches that found no room. Nothing here waits. If memory runs out, the message has not been added.
 */
final class Outbox {
    /*
     * Each way to add has one branch to its slow path, which a stream takes once for each batch. A branch of its own for
     * a rare event would be compiled as never taken, and the caller's loop compiled again when it is.
     *
     * While the lane has room, a batch grows no larger than that room. So whatever is added later, a message that
     * trySend has accepted can be published without waiting.
     */

    private static final Buffer NO_BATCH = new Buffer(0);

    final int target;

    /** The batch's bytes, and how many are in use. A {@link MessageWriter} may be writing beyond those. */
    byte[] bytes = NO_BATCH.bytes;

    int end;

    /** Whether messages have been dropped that no exception has reported, because the target has left. */
    boolean hasDropped;

    private final Outboxes all;
    private final Link link;
    private final BufferPool pool;
    private final BufferQueue backlog;
    private final int batchBytes;
    private final long laneUnits;

    private Buffer batch = NO_BATCH;

    /** How large the batch may grow. 0 sends the next message down the slow path, which waits or throws. */
    private int limit;

    /** Equal to {@link #limit} if the lane has room for a batch of that size, and otherwise 0. */
    private int reserved;

    private boolean listed;

    /** Whether the target has been seen to discard or leave. No credit would then bound a count for each message. */
    private boolean isRefused;

    /** How much of the backlog's oldest batch has been published. */
    private int published;

    /** The bytes of the direct messages in the lane's next frame. They are older than the backlog and the batch. */
    private int directBytes;

    /** The position up to which the lane was last seen free. The credit's cache line is read only near that. */
    private long freeUntil;

    /** The messages so far. They are numbered from 1, and the next three fields hold such numbers. */
    private long sent;

    /** The last message that is known to be handled, or that an exception has reported. */
    private long settled;

    private long lastTried;

    /** The last message before {@link #lastTried} that came from {@code send}, and not from {@code trySend}. */
    private long lastNotTried;

    Outbox(Outboxes all, Link link, BufferPool pool, MailboxLayout layout) {
        this.all = all;
        this.link = link;
        this.pool = pool;
        target = link.peer;
        backlog = new BufferQueue(pool);
        batchBytes = layout.batchBytes;
        laneUnits = layout.units;
        freeUntil = laneUnits;
    }

    /** Whether that many bytes can be added with no further step. */
    boolean fits(int size) {
        return size <= limit - end;
    }

    /** Whether {@link #reserve} will succeed without touching the batch. */
    boolean hasReserved(int size) {
        return size <= reserved - end && link.accepts();
    }

    /**
     * Finds room in the lane for the next message, which the caller must then add. Returns false if there is none, or
     * if the target takes no messages.
     *
     * @param size the bytes that the message takes in a batch, with its length
     */
    boolean reserve(int size) {
        if (!hasReserved(size) && !reserveAfterFlush(size)) {
            return false;
        }
        if (lastTried != sent) {
            lastNotTried = sent;
        }
        lastTried = sent + 1;
        return true;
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
        sent++;
        if (at == 0) {
            list();
        }
    }

    /** Adds any message. Its bytes may lie beyond the end of this batch. */
    void add(byte[] source, int from, int count) {
        if (count >= MailboxLayout.DIRECT_BYTES && addDirect(source, from, count)) {
            return;
        }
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
            sent++;
            list();
        }
    }

    /** Takes over a buffer whose message starts after room for a long length. */
    void addLarge(Buffer message, int count) {
        makeRoom(batchBytes);
        message.length = Buffer.putLongLength(message.bytes, 0, count) + count;
        backlog.add(message);
        sent++;
        list();
        publishBacklog();
        setLimits();
    }

    /** Afterwards the batch has room for that many bytes, though they do not {@link #fits fit} if there is a backlog. */
    void makeRoom(int size) {
        boolean isFull = reserved > 0 || size > batchBytes - end;
        if (bytes.length == 0 || (isFull && !publishAll())) {
            startBatch();
        }
        setLimits();
        if (limit > 0 && !fits(size)) {
            limit = batchBytes;
            reserved = 0;
        }
    }

    MemorySegment segment() {
        return batch.segment;
    }

    /**
     * Publishes as many frames as the lane has room for. Returns true if the outbox is now empty; the caller must then
     * take it off the unflushed list.
     */
    boolean flush() {
        listed = !dropIfRefused() && !publishAll();
        return !listed;
    }

    /** Publishes what fits of the backlog, and returns whether that was all. */
    boolean publishBacklog() {
        publishDirect();
        for (Buffer first = backlog.peek(); first != null; first = backlog.peek()) {
            int count = Math.min(first.length - published, batchBytes);
            if (!hasRoom(MailboxLayout.unitsOf(count))) {
                return false;
            }
            if (count == first.length) {
                link.publish(first.bytes, count, all.nextFrame());
            } else {
                link.publishPiece(first, published, count, all.nextFrame());
            }
            link.setSent(sent);
            published += count;
            if (published == first.length) {
                published = 0;
                backlog.poll();
                pool.give(first);
                setLimits();
            }
        }
        return true;
    }

    /** Whether a flush would get further. It changes nothing, so a wait may test it from any thread. */
    boolean canPublish() {
        Buffer first = backlog.peek();
        int count = first == null ? end : Math.min(first.length - published, batchBytes);
        return directBytes > 0
                || position() + MailboxLayout.unitsOf(count) <= link.credit() + laneUnits
                || !link.accepts();
    }

    /** Drops every unpublished message if the target has discarded or left, and returns whether it has. */
    boolean dropIfRefused() {
        if (link.accepts()) {
            return false;
        }
        isRefused = true;
        if (listed && !hasDropped && (link.state() & Link.DISCARDED) == 0) {
            hasDropped = true;
            all.hasDropped = true;
            link.setSent(sent);
        }
        backlog.clear();
        published = 0;
        directBytes = 0;
        end = 0;
        limit = 0;
        reserved = 0;
        return true;
    }

    /** Counts a message that was started and will never be sent. */
    void countUnsent() {
        sent++;
    }

    /** Brings the target's ledger up to date. */
    void publishCount(boolean oneIsUnsent) {
        if (sent > settled || oneIsUnsent) {
            link.setSent(oneIsUnsent ? sent + 1 : sent);
        }
    }

    /** For a target that has left: how many messages it never handled, of those that would be a loss. */
    long countLost() {
        boolean hasDied = ThisPe.JOB.pe(target).hasDied() || (link.state() & Link.EXITING) != 0;
        long last = hasDied && lastTried == sent ? lastNotTried : sent;
        if (last <= settled || (link.state() & Link.DISCARDED) != 0) {
            return 0;
        }
        return Math.max(0, last - Math.max(settled, link.fetchHandled()));
    }

    /** Notes that an exception reports every message so far. Those that are still queued may yet be handled. */
    void markReported() {
        if (sent > settled) {
            settled = sent;
            link.setReported(sent);
        }
    }

    /** Notes that every message so far has been handled. */
    void markHandled() {
        settled = sent;
    }

    private boolean reserveAfterFlush(int size) {
        if (dropIfRefused()) {
            return false;
        }
        if (bytes.length == 0) {
            startBatch();
        }
        setLimits();
        if (size <= reserved - end) {
            return true;
        }
        if (publishAll() && hasRoom(MailboxLayout.unitsOf(size))) {
            setLimits();
            return true;
        }
        Peer.flush(); // The caller may try again at once, and room comes only from what the target has been sent.
        return false;
    }

    private boolean publishAll() {
        return publishBacklog() && publishBatch();
    }

    /** Returns false, and does nothing, unless the lane has room for both the batch and the message. */
    private boolean addDirect(byte[] source, int from, int count) {
        int size = MailboxLayout.directBytes(count);
        if (size > batchBytes || limit == 0 || !hasRoom(MailboxLayout.unitsOf(end) + MailboxLayout.unitsOf(size))) {
            return false;
        }
        if (end > 0 || size > batchBytes - directBytes) {
            publishAll();
        }
        int at = directBytes;
        link.writeDirect(at, source, from, count);
        directBytes = at + size;
        sent++;
        if (at == 0) {
            list();
        }
        setLimits();
        return true;
    }

    private void publishDirect() {
        if (directBytes > 0) {
            link.publishDirect(directBytes, all.nextFrame());
            link.setSent(sent);
            directBytes = 0;
        }
    }

    private void addLarge(byte[] source, int from, int count) {
        Buffer message = pool.takeToQueue(Buffer.LONG_PREFIX_BYTES + count);
        System.arraycopy(source, from, message.bytes, Buffer.LONG_PREFIX_BYTES, count);
        addLarge(message, count);
    }

    /** The count goes out already, so that the ledger shows a loss even if this JVM halts before it flushes. */
    private void list() {
        if (!isRefused) {
            link.setSent(sent);
        }
        if (!listed) {
            listed = true;
            all.list(target);
        }
    }

    private void startBatch() {
        Buffer fresh = pool.takeToQueue(batchBytes);
        if (end > 0) {
            batch.length = end;
            backlog.add(batch);
        }
        batch = fresh;
        bytes = fresh.bytes;
        end = 0;
    }

    private boolean publishBatch() {
        if (end > 0) {
            if (!hasRoom(MailboxLayout.unitsOf(end))) {
                return false;
            }
            link.publish(bytes, end, all.nextFrame());
            link.setSent(sent);
            end = 0;
            setLimits();
        }
        return true;
    }

    private void setLimits() {
        int room = hasRoom(batchBytes / MailboxLayout.UNIT_BYTES)
                ? batchBytes
                : (int) (freeUntil - position()) * MailboxLayout.UNIT_BYTES;
        boolean isNext = backlog.isEmpty();
        reserved = isNext && room >= end ? room : 0;
        limit = reserved > 0 || !isNext ? reserved : batchBytes;
    }

    /** The units of the lane that this PE has used, in all. */
    private long position() {
        return link.position() + MailboxLayout.unitsOf(directBytes);
    }

    private boolean hasRoom(int units) {
        long needed = position() + units;
        if (needed > freeUntil) {
            freeUntil = link.credit() + laneUnits;
        }
        return needed <= freeUntil;
    }
}
