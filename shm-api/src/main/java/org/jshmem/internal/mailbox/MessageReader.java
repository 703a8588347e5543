package org.jshmem.internal.mailbox;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import org.jshmem.internal.memory.Checks;

/** The message that is being handled. A read that is refused has read nothing. */
public final class MessageReader {
    private static final int NOBODY = -1;

    byte[] bytes;
    int position;
    int limit;
    int source = NOBODY;

    private MemorySegment segment;

    MessageReader(Buffer buffer) {
        bytes = buffer.bytes;
        segment = buffer.segment;
    }

    public int source() {
        checkOpen("source");
        return source;
    }

    public int remaining() {
        checkOpen("remaining");
        return limit - position;
    }

    public byte getByte(String call) {
        return bytes[take(call, Byte.BYTES)];
    }

    public short getShort(String call) {
        return (short) Buffer.SHORT.get(bytes, take(call, Short.BYTES));
    }

    public int getInt(String call) {
        return (int) Buffer.INT.get(bytes, take(call, Integer.BYTES));
    }

    public long getLong(String call) {
        return (long) Buffer.LONG.get(bytes, take(call, Long.BYTES));
    }

    /** Reads what {@link MessageWriter#putString} wrote. */
    public String getString() {
        int length = getInt("getString");
        position -= Integer.BYTES;
        long size = length >= 0 ? length : 2L * ~length;
        int at = takeMany("getString", Integer.BYTES + size) + Integer.BYTES;
        return length >= 0 ? new String(bytes, at, length, StandardCharsets.ISO_8859_1) : wideString(at, ~length);
    }

    public void get(byte[] dest, int from, int count) {
        Checks.buffer("get", from, count, dest.length);
        System.arraycopy(bytes, takeMany("get", count), dest, from, count);
    }

    public void get(Object dest, int destLength, int from, int count, ValueLayout element) {
        Checks.buffer("get", from, count, destLength);
        MemorySegment.copy(segment, element, takeMany("get", count * element.byteSize()), dest, from, count);
    }

    void use(Buffer buffer) {
        bytes = buffer.bytes;
        segment = buffer.segment;
    }

    /** Leaves less than nothing to read, so that the test for the end also finds a use outside the handler. */
    void close() {
        source = NOBODY;
        position = 0;
        limit = -1;
    }

    private String wideString(int at, int length) {
        char[] chars = new char[length];
        MemorySegment.copy(segment, ValueLayout.JAVA_CHAR_UNALIGNED, at, chars, 0, length);
        return new String(chars);
    }

    private int take(String call, int size) {
        int at = position;
        if (at + size > limit) {
            throw pastTheEnd(call, size);
        }
        position = at + size;
        return at;
    }

    private int takeMany(String call, long size) {
        if (size > limit - position) {
            throw pastTheEnd(call, size);
        }
        return take(call, (int) size);
    }

    private void checkOpen(String call) {
        if (source == NOBODY) {
            throw new IllegalStateException(
                    call + ": a message is valid only inside its handler; copy what is needed later");
        }
    }

    private IndexOutOfBoundsException pastTheEnd(String call, long size) {
        checkOpen(call);
        return new IndexOutOfBoundsException(call + ": " + size + " bytes are wanted, but the message from PE " + source
                + " has " + (limit - position) + " left; read the types that were written, in the same order");
    }
}
