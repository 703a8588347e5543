package org.jshmem.internal.mailbox;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jshmem.internal.memory.Checks;
import org.jspecify.annotations.Nullable;

/**
 * A message that is being written. It has a buffer of its own, so that batches can be flushed, and handlers can send,
 * while it is open.
 */
public final class MessageWriter {
    static final int MOST_BYTES = 1 << 30;

    /** Leaves room for the length, so that a large message need not be copied to become a batch. */
    private static final int START = Buffer.LONG_PREFIX_BYTES;

    private static final int NEVER = -1;

    private final Endpoint endpoint;
    private final BufferPool pool;
    private final Buffer small;
    private Buffer buffer;
    private byte[] bytes;
    private int end;
    private int target;

    /** The id of the thread that is writing, or 0. One comparison tests that it is open, alive and this thread's. */
    private long writer;

    /** Where the last refused put would have gone. A chain of calls that ended there may be given up. */
    private int refusedAt = NEVER;

    MessageWriter(Endpoint endpoint, BufferPool pool, int batchBytes) {
        this.endpoint = endpoint;
        this.pool = pool;
        small = new Buffer(batchBytes);
        buffer = small;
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
        MemorySegment.copy(source, from, buffer.segment, element, at, count);
    }

    public void send() {
        checkWriter("send");
        endpoint.send(this, target, end - START);
    }

    static IllegalArgumentException tooLarge(String call, long size) {
        return new IllegalArgumentException(call + ": the message would have " + size + " bytes, but the most is "
                + MOST_BYTES + " (1 GiB); send it as several");
    }

    void open(int pe, long threadId) {
        target = pe;
        end = START;
        refusedAt = NEVER;
        writer = threadId;
    }

    boolean isOpen() {
        return writer != 0;
    }

    /** Whether it holds a message that is still meant to be sent. */
    boolean isUnsent() {
        return isOpen() && refusedAt != end;
    }

    int target() {
        return target;
    }

    /** Adds the message to an outbox, and closes. */
    void moveTo(Outbox outbox) {
        if (isSmall()) {
            outbox.add(bytes, START, end - START);
        } else {
            outbox.addLarge(buffer, end - START);
            use(small);
        }
        close();
    }

    void discard() {
        if (isOpen()) {
            use(small);
            close();
        }
    }

    /** Makes every later call fail. Any thread may call it. */
    void kill() {
        writer = 0;
    }

    private void close() {
        writer = 0;
        endpoint.closed(this);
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
        int at = end;
        if (size > bytes.length - at) {
            grow(call, at + size);
        }
        end = at + (int) size;
        return at;
    }

    private void grow(String call, long needed) {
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
            pool.give(buffer);
        }
        use(larger);
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isSmall() {
        return buffer == small;
    }

    private void use(Buffer next) {
        buffer = next;
        bytes = next.bytes;
    }

    private void checkWriter(String call) {
        if (Thread.currentThread().threadId() != writer) {
            throw endpoint.notWriting(call);
        }
    }

    private <E extends Throwable> E refuse(String call, E exception) {
        checkWriter(call);
        refusedAt = end;
        return exception;
    }
}
