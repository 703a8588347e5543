package org.jshmem.internal.mailbox;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.record.Encoder;
import org.jshmem.internal.record.RecordType;
import org.jspecify.annotations.Nullable;

/**
 * A message that is being written. It starts in place, at the end of its target's batch. It moves to a buffer of its
 * own if it outgrows that, or before anything else touches the batches: a flush, or a handler's send.
 */
public final class MessageWriter {
    static final int MOST_BYTES = 1 << 30;

    /** Leaves room for the length, so that a large message need not be copied to become a batch. */
    private static final int START = Buffer.LONG_PREFIX_BYTES;

    /** A message starts in place only with this much room, so that short ones never move. */
    private static final int ROOM_TO_START = 128;

    private static final int NEVER = -1;

    /** A larger array that a record has needed is not kept for the next. */
    private static final int MOST_SCRATCH_BYTES = 64 << 10;

    private final Sender sender;

    /** This writer's bit in {@link Sender#openWriters}. */
    private final int bit;

    private final Ownership ownership;
    private final Outboxes outboxes;
    private final BufferPool pool;
    private final Buffer small;

    /** The buffer for a message that is not in place: the small one, or one from the pool. */
    private Buffer own;

    private byte[] bytes;
    private int start;
    private int end;
    private int target;

    /** The id of the thread that is writing, or 0. One comparison tests that it is open, alive and this thread's. */
    private long writer;

    /** Where the last refused put would have gone. A chain of calls that ended there may be given up. */
    private int refusedAt = NEVER;

    /** The type of the last record, which is usually that of the next. */
    private @Nullable RecordType lastType;

    /** Where a record of no fixed size is written first, so that one that is refused has added nothing. */
    private byte[] scratch = {};

    MessageWriter(Sender sender, int bit, Ownership ownership, Outboxes outboxes, BufferPool pool, int batchBytes) {
        this.sender = sender;
        this.bit = bit;
        this.ownership = ownership;
        this.outboxes = outboxes;
        this.pool = pool;
        small = new Buffer(batchBytes + START); // Holds whatever was in place.
        own = small;
        bytes = small.bytes;
    }

    public void putByte(String call, byte value) {
        int at = reserve(call, Byte.BYTES);
        bytes[at] = value;
    }

    public void putShort(String call, short value) {
        int at = reserve(call, Short.BYTES);
        Buffer.SHORT.set(bytes, at, value);
    }

    public void putInt(String call, int value) {
        int at = reserve(call, Integer.BYTES);
        Buffer.INT.set(bytes, at, value);
    }

    public void putLong(String call, long value) {
        int at = reserve(call, Long.BYTES);
        Buffer.LONG.set(bytes, at, value);
    }

    /**
     * Writes the length and a byte for each char, if all fit one; otherwise the length's complement and two bytes for
     * each. UTF-8 would be slower, and cannot hold a lone surrogate.
     */
    public void putString(@Nullable String value) {
        if (value == null) {
            throw refuse("putString", new NullPointerException("putString: the string is null"));
        }
        int length = value.length();
        int at = reserve("putString", (long) Integer.BYTES + length);
        byte[] to = bytes;
        int allBits = 0;
        for (int i = 0; i < length; i++) {
            char c = value.charAt(i);
            allBits |= c;
            to[at + Integer.BYTES + i] = (byte) c;
        }
        if (allBits > 0xFF) {
            end = at;
            putWideString(value);
        } else {
            Buffer.INT.set(to, at, length);
        }
    }

    public void putRecord(String call, @Nullable Object value) {
        if (value == null) {
            throw refuse(call, new NullPointerException(call + ": the record is null"));
        }
        RecordType type = lastType;
        if (type != null && type.javaClass == value.getClass() && type.flatBytes != 0) {
            int at = reserve(call, type.flatBytes);
            type.putFlat(value, bytes, at);
        } else {
            putAnyRecord(call, value);
        }
    }

    /** The length is the array's, and anything if that is null. */
    public void put(@Nullable Object source, int length, int from, int count, ValueLayout element) {
        if (source == null) {
            throw refuse("put", new NullPointerException("put: the array is null"));
        }
        try {
            Checks.buffer("put", from, count, length);
        } catch (IndexOutOfBoundsException e) {
            throw refuse("put", e);
        }
        int at = reserve("put", count * element.byteSize());
        MemorySegment segment = isInPlace() ? outboxes.to(target).segment() : own.segment;
        MemorySegment.copy(source, from, segment, element, at, count);
    }

    public void send() {
        checkWriter("send");
        sender.send(this, target, end - start);
    }

    public boolean trySend() {
        checkWriter("trySend");
        return sender.trySend(this, target, end - start);
    }

    static IllegalArgumentException tooLarge(String call, long size) {
        return new IllegalArgumentException(call + ": the message would have " + size + " bytes, but the most is "
                + MOST_BYTES + " (1 GiB); send it as several");
    }

    void open(int pe) {
        Outbox outbox = outboxes.to(pe);
        if (outbox.fits(ROOM_TO_START)) {
            bytes = outbox.bytes;
            start = outbox.end + 1;
        } else {
            bytes = own.bytes;
            start = START;
        }
        target = pe;
        end = start;
        writer = Thread.currentThread().threadId();
        sender.openWriters |= bit;
    }

    boolean isOpen() {
        return writer != 0;
    }

    /** Whether the calling thread has started the open message. */
    boolean isCallers() {
        return writer == Thread.currentThread().threadId();
    }

    /** Whether it holds a message that is still meant to be sent. */
    boolean isUnsent() {
        return isOpen() && refusedAt != end;
    }

    int target() {
        return target;
    }

    /** The room that the message takes in a batch. */
    int sizeInBatch() {
        int count = end - start;
        return count + (isShortAndInPlace() ? 1 : Buffer.LONG_PREFIX_BYTES);
    }

    /** Sends a short message that is in place and fits its batch, and closes. Returns false for any other message. */
    boolean commit(Outbox outbox) {
        int count = end - start;
        if (!isShortAndInPlace() || !outbox.fits(1 + count)) {
            return false;
        }
        outbox.commit(count);
        kill();
        return true;
    }

    /** Adds any message to its outbox, and closes. */
    void moveTo(Outbox outbox) {
        if (isSmall()) {
            outbox.add(bytes, start, end - start);
        } else {
            outbox.addLarge(own, end - start);
        }
        close();
    }

    /** Gets an open message out of its target's batch. */
    void moveOut() {
        if (isOpen() && isInPlace()) {
            System.arraycopy(bytes, start, own.bytes, START, end - start);
            bytes = own.bytes;
            end += START - start;
            start = START;
        }
    }

    /** Drops any message, and lets go of any large buffer. */
    void close() {
        own = small;
        bytes = small.bytes;
        refusedAt = NEVER;
        kill();
    }

    /** Makes every call fail until the next {@link #open}. Any thread may call it. */
    void kill() {
        writer = 0;
        sender.openWriters &= ~bit;
    }

    private void putAnyRecord(String call, Object value) {
        checkWriter(call);
        Encoder record = new Encoder(call, scratch, MOST_BYTES, ThisPe.OBSERVED);
        try {
            if (lastType == null || lastType.javaClass != value.getClass()) {
                lastType = RecordType.of(call, value.getClass());
            }
            lastType.write(value, record);
        } catch (RuntimeException e) {
            throw refuse(call, e);
        } catch (Error e) {
            throw refuse(call, e);
        }
        int at = reserve(call, record.size());
        System.arraycopy(record.bytes(), 0, bytes, at, record.size());
        if (record.bytes().length > scratch.length && record.bytes().length <= MOST_SCRATCH_BYTES) {
            scratch = record.bytes();
        }
    }

    private void putWideString(String value) {
        int at = reserve("putString", Integer.BYTES + 2L * value.length());
        Buffer.INT.set(bytes, at, ~value.length());
        for (int i = 0; i < value.length(); i++) {
            Buffer.SHORT.set(bytes, at + Integer.BYTES + 2 * i, (short) value.charAt(i));
        }
    }

    /** Returns where that many more bytes go. It may replace {@link #bytes}. */
    private int reserve(String call, long size) {
        checkWriter(call);
        if (size > bytes.length - end) {
            grow(call, size);
        }
        int at = end;
        end = at + (int) size;
        return at;
    }

    private void grow(String call, long size) {
        moveOut();
        long needed = end + size;
        if (needed <= bytes.length) {
            return;
        }
        if (needed - START > MOST_BYTES) {
            throw refuse(call, tooLarge(call, needed - START));
        }
        Buffer larger;
        try {
            larger = pool.take(Math.clamp(2L * bytes.length, (int) needed, START + MOST_BYTES));
        } catch (OutOfMemoryError e) {
            throw refuse(call, e);
        }
        System.arraycopy(bytes, 0, larger.bytes, 0, end);
        if (!isSmall()) {
            pool.give(own);
        }
        own = larger;
        bytes = larger.bytes;
    }

    private boolean isShortAndInPlace() {
        return isInPlace() && end - start < Buffer.LONG_LENGTH;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isInPlace() {
        return bytes != own.bytes;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isSmall() {
        return own == small;
    }

    private void checkWriter(String call) {
        if (!isCallers()) {
            throw notWriting(call);
        }
    }

    private IllegalStateException notWriting(String call) {
        ownership.checkAvailable(call);
        return new IllegalStateException(call + ": this message has been sent or dropped; start the next with to(pe)");
    }

    private <E extends Throwable> E refuse(String call, E exception) {
        checkWriter(call);
        moveOut();
        refusedAt = end;
        return exception;
    }
}
