package org.jshmem.internal.mailbox;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import org.jshmem.atomics.ByteAccess;
import org.jshmem.heap.Memory;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.record.Decoder;
import org.jshmem.internal.record.RecordType;
import org.jspecify.annotations.Nullable;

/**
 * The message that is being handled. A read that is refused has read nothing.
 *
 * <p>A direct message starts out in its lane, from where arrays are copied straight to the program. Any other read first
 * brings the rest of the message into {@link #bytes}.
 */
public final class MessageReader {
    private static final int NOBODY = -1;

    byte[] bytes;
    int position;
    int limit;
    int source = NOBODY;

    private final Allocation mailbox;
    private MemorySegment segment;

    /** How many unread bytes are still in the lane, and the file offset of the first. */
    private int bytesInLane;

    private long laneOffset;

    /** The type of the last record that was asked for, which is usually that of the next. */
    private @Nullable RecordType lastType;

    MessageReader(Allocation mailbox, Buffer buffer) {
        this.mailbox = mailbox;
        bytes = buffer.bytes;
        segment = buffer.segment;
    }

    public int source() {
        checkOpen("source");
        return source;
    }

    public int remaining() {
        checkOpen("remaining");
        return limit - position + bytesInLane;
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

    /** Reads what {@link MessageWriter#putRecord} wrote. If the record's constructor throws, nothing has been read. */
    public Object getRecord(Class<?> wanted) {
        RecordType type = lastType;
        int at = position;
        if (type == null || type.javaClass != wanted || !type.isFlatAt(bytes, at, limit)) {
            return getAnyRecord(wanted);
        }
        Object record = type.getFlat(bytes, at);
        position = at + type.flatBytes;
        return record;
    }

    public void get(byte[] dest, int from, int count) {
        Checks.buffer("get", from, count, dest.length);
        if (bytesInLane > 0) {
            ByteAccess.read(takeFromLane("get", count), dest, from, count);
            mailbox.checkLive("get");
        } else {
            System.arraycopy(bytes, takeMany("get", count), dest, from, count);
        }
    }

    public void get(Object dest, int destLength, int from, int count, ValueLayout element) {
        Checks.buffer("get", from, count, destLength);
        long size = count * element.byteSize();
        if (bytesInLane > 0) {
            MemorySegment.copy(Memory.ALL, element, takeFromLane("get", size), dest, from, count);
            mailbox.checkLive("get");
        } else {
            MemorySegment.copy(segment, element, takeMany("get", size), dest, from, count);
        }
    }

    /** Opens a direct message, which lies at a file offset. */
    void openInLane(long offset, int count) {
        position = 0;
        limit = 0;
        laneOffset = offset;
        bytesInLane = count;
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
        bytesInLane = 0;
    }

    private Object getAnyRecord(Class<?> wanted) {
        if (lastType == null || lastType.javaClass != wanted) {
            lastType = RecordType.of("getRecord", wanted);
        }
        position = take("getRecord", 1); // Only looks: it checks for the end, and brings a direct message here.
        Decoder in = new Decoder("getRecord", bytes, position, limit);
        Object record = lastType.read(in);
        position = in.position();
        return record;
    }

    private String wideString(int at, int length) {
        char[] chars = new char[length];
        MemorySegment.copy(segment, ValueLayout.JAVA_CHAR_UNALIGNED, at, chars, 0, length);
        return new String(chars);
    }

    private int take(String call, int size) {
        int at = position;
        if (at + size > limit) {
            leaveLane(call, size);
        }
        position = at + size;
        return at;
    }

    private int takeMany(String call, long size) {
        if (size > limit - position) {
            leaveLane(call, size);
        }
        return take(call, (int) size);
    }

    /** Copies the rest of a direct message to the start of {@link #bytes}, or throws if that is not enough for a read. */
    private void leaveLane(String call, long size) {
        if (size > bytesInLane || bytesInLane == 0) {
            throw pastTheEnd(call, size);
        }
        ByteAccess.read(laneOffset, bytes, 0, bytesInLane);
        mailbox.checkLive(call); // After the copy, since after a close the lane may be the next session's array.
        limit = bytesInLane;
        bytesInLane = 0;
    }

    private long takeFromLane(String call, long size) {
        if (size > bytesInLane) {
            throw pastTheEnd(call, size);
        }
        bytesInLane -= (int) size;
        laneOffset += size;
        return laneOffset - size;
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
                + " has " + remaining() + " left; read the types that were written, in the same order");
    }
}
