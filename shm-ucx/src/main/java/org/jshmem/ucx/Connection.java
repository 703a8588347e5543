package org.jshmem.ucx;

import static org.jshmem.ucx.Protocol.RECORD_BYTES;
import static org.jshmem.ucx.Ucp.NATIVE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A PE's stream to one host's agent: the batch that is being filled, the full ones that wait, the one message that the
 * worker has not finished with, and the results that are owed. No method waits. The {@link WorkerLock} guards it, except
 * where noted.
 */
final class Connection {
    /** What {@link #tryAdd} returns if the link or the agent is behind, or for a post if the link has failed. */
    static final long NO_ROOM = -1;

    /** Every record leaves room for a ping, so that asking for a confirmation never has to wait. */
    private static final int ROOM_BYTES = Protocol.BATCH_BYTES - RECORD_BYTES;

    /** The most data in one record. */
    static final int MOST_INLINE_BYTES = ROOM_BYTES - RECORD_BYTES;

    private static final MemorySegment DISCARDED = Arena.global().allocate(1);

    final String hostName;
    final Results results = new Results();

    /** The number of the result that will confirm the program's last write. */
    long confirmsWrites;

    /** The number of the result that will confirm the last record of any kind. */
    long confirmsAll;

    /** The number of the result that confirms every record added before the last {@code beginSettling}. */
    long confirmsSettling;

    private final Worker worker;
    private final long endpoint;
    private final long token;
    private final int pe;
    private final Batches batches = new Batches();

    /** The address of a header, which the batch follows. */
    private long buffer = batches.take();

    /** The buffer of the {@link #request}, which the worker may still be reading. */
    private long underWay;

    private int used;

    /** While {@link #used} is less than this, a run of updates may go on; 0 if there is no run. */
    private int runEnd;

    /** Whether the batch is to be sent as soon as the worker has finished with the message before. */
    private boolean due;

    /** Whether the batch holds a record that is no post. */
    private boolean hasOrdinary;

    /**
     * Other records than posts find no room until this many messages have been sent. So at most one queued batch holds
     * such records, and the queue cannot free a thread that is faster than the link.
     */
    private long ordinaryHeldUntil;

    private long request = Worker.DONE;
    private long sent;
    private long received;

    /** How many messages the worker has finished with. Volatile: their senders read it without the lock. */
    private volatile long finished;

    private volatile @Nullable String failure;

    Connection(Worker worker, long endpoint, long token, int pe, String hostName) {
        this.worker = worker;
        this.endpoint = endpoint;
        this.token = token;
        this.pe = pe;
        this.hostName = hostName;
    }

    /**
     * Adds an {@code UPDATE}, the most frequent record, if it only continues a run. Every count and flag that the first
     * update of the run has set then covers this one too.
     */
    boolean tryContinueRun(long record, long operand) {
        if (used >= runEnd) {
            return false;
        }
        append(record, operand, 0);
        return true;
    }

    /** After an update has been added. The run lasts until the batch is full or flushed, or a result is asked for. */
    void beginRun() {
        runEnd = ROOM_BYTES - RECORD_BYTES + 1;
    }

    /**
     * Adds any record. The segment's range is the data to send, or the place for the result. If the segment
     * cannot be read, nothing is added.
     *
     * @return {@link #NO_ROOM}; or the number of the record's result; or for a bulk put, the number of its message
     */
    long tryAdd(long record, long operand, long expected, MemorySegment segment, long at, int bytes) {
        runEnd = 0;
        int kind = Protocol.kindOf(record);
        if (kind == Protocol.BULK_PUT) {
            return tryPutBulk(Protocol.offsetOf(record), segment.address() + at, bytes);
        }
        boolean hasData = kind == Protocol.PUT || kind == Protocol.MIRROR;
        int more = hasData ? (int) Protocol.padded(bytes) : kind == Protocol.FETCH ? Long.BYTES : 0;
        if (!makeRoom(RECORD_BYTES + more, Protocol.isPost(record))) {
            return NO_ROOM;
        }
        if (hasData) {
            MemorySegment.copy(segment, at, NATIVE, end() + RECORD_BYTES, bytes);
        } else if (kind == Protocol.FETCH) {
            Protocol.set(end() + RECORD_BYTES, expected);
        }
        append(record, operand, more);
        hasOrdinary |= !Protocol.isPost(record);
        confirmsAll = results.asked() + 1;
        if (kind == Protocol.UPDATE || kind == Protocol.PUT || kind == Protocol.FETCH) {
            confirmsWrites = confirmsAll;
        }
        if (kind == Protocol.FETCH || kind == Protocol.GET) {
            results.expect(segment, at, bytes);
        }
        return confirmsAll;
    }

    /** Sees to it that the result with this number has been asked for. Any result confirms all that came before it. */
    void askUpTo(long number) {
        if (results.asked() < number) {
            runEnd = 0;
            append(Protocol.record(Protocol.PING, 0), 0, 0);
            results.expect(DISCARDED, 0, 1);
        }
    }

    /** Sends the batch, now or in a later {@link #advance}. Returns whether the worker has finished with everything. */
    boolean flush() {
        runEnd = 0;
        due = used > 0;
        advance();
        return !isBehind();
    }

    /** Notes the end of the message under way, and sends what is queued or due. Returns whether either has happened. */
    boolean advance() {
        if (failure != null || !isBehind()) {
            return false;
        }
        try {
            if (!worker.isDone(request)) {
                return false;
            }
        } catch (Worker.SendException e) {
            fail(String.valueOf(e.getMessage()));
            return false;
        }
        if (request != Worker.DONE) {
            request = Worker.DONE;
            finished = sent;
            batches.give(underWay);
        }
        for (Batches.Queued older = batches.poll(); older != null; older = batches.poll()) {
            if (!send(older.buffer(), 0, older.buffer() + Protocol.HEADER_BYTES, older.bytes())) {
                return true;
            }
            batches.give(older.buffer());
        }
        if (due) {
            sendWithOwnHeader(0, buffer + Protocol.HEADER_BYTES, used);
        }
        return true;
    }

    /** Whether a message is under way, or a batch is due or queued. */
    boolean isBehind() {
        return request != Worker.DONE || due || batches.queued() > 0;
    }

    /** Whether the worker has finished with the message of this number. Any thread may ask. */
    boolean hasFinished(long message) {
        return finished >= message;
    }

    void receive(long sequence, long data, long bytes) {
        if (sequence != received++) {
            throw new IllegalStateException("the answers of host " + hostName + " have come out of order");
        }
        results.deliver(data, bytes);
    }

    void fail(String reason) {
        runEnd = 0;
        if (failure == null) {
            failure = reason;
        }
    }

    /** Why nothing more can be sent or received; null if all is well. Any thread may ask. */
    @Nullable
    String failure() {
        return failure;
    }

    private long tryPutBulk(long offset, long address, int bytes) {
        if (!flush() || failure != null || results.isFull()) {
            return NO_ROOM;
        }
        sendWithOwnHeader(offset, address, bytes);
        confirmsAll = results.asked() + 1;
        confirmsWrites = confirmsAll;
        return sent;
    }

    private boolean makeRoom(int bytes, boolean isPost) {
        if (!hasRoom(bytes, isPost)) {
            flush();
            if (isPost && failure == null && !hasRoom(bytes, true)) {
                enqueueBatch();
            }
            return hasRoom(bytes, isPost);
        }
        return true;
    }

    private boolean hasRoom(int bytes, boolean isPost) {
        return used + bytes <= ROOM_BYTES
                && failure == null
                && (isPost || (!results.isFull() && sent >= ordinaryHeldUntil));
    }

    private void enqueueBatch() {
        long fresh = batches.take();
        batches.enqueue(buffer, used);
        if (hasOrdinary) {
            ordinaryHeldUntil = sent + batches.queued();
        }
        buffer = fresh;
        emptyBatch();
    }

    private void emptyBatch() {
        used = 0;
        due = false;
        hasOrdinary = false;
    }

    /** The address of the next record. */
    private long end() {
        return buffer + Protocol.HEADER_BYTES + used;
    }

    private void append(long record, long operand, int moreBytes) {
        long at = end();
        Protocol.set(at, record);
        Protocol.set(at + Long.BYTES, operand);
        used += RECORD_BYTES + moreBytes;
    }

    private void sendWithOwnHeader(long offset, long data, long bytes) {
        emptyBatch();
        if (!send(buffer, offset, data, bytes)) {
            buffer = batches.take();
        }
    }

    /** Returns whether the message has gone, so that the header's buffer is free again. */
    private boolean send(long header, long offset, long data, long bytes) {
        Protocol.writeHeader(header, token, pe, sent++, offset);
        try {
            request = worker.send(endpoint, header, data, bytes, true);
        } catch (Worker.SendException e) {
            fail(String.valueOf(e.getMessage()));
            return false;
        }
        if (request != Worker.DONE) {
            underWay = header;
            return false;
        }
        finished = sent;
        return true;
    }
}
