package org.jshmem.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.jshmem.ucx.Ucp.NATIVE;

import org.jshmem.atomics.Action;
import org.jshmem.atomics.ElementAccess;

/**
 * The active messages between PEs and agents, in little-endian words.
 *
 * <pre>
 * header   | token | sender | sequence | offset |
 *
 * record   | 63 .. 16 offset | 12 post | 11 .. 8 type | 7 .. 4 action | 3 .. 0 kind |, then
 *          UPDATE        operand
 *          FETCH         operand, expected value
 *          PUT, MIRROR   length, and that many bytes padded to whole words
 *          GET           length
 *          WAKE, PING    0
 * </pre>
 *
 * A PE's message is a batch of records; or, if its header has an offset, the bytes to put there. An agent answers with a
 * stream of bytes, which may be cut anywhere: an element for each FETCH, the data for each GET, and a byte for each
 * PING. A heartbeat is a header alone, which an agent sends to each earlier host, and which that host echoes. The
 * sender is a PE's number, or for an agent the complement of its host's number.
 */
final class Protocol {
    static final long TOKEN = 0;
    static final long SENDER = 8;
    static final long SEQUENCE = 16;
    static final long OFFSET = 24;
    static final long HEADER_BYTES = 32;

    /** The most in a message that is put together in a buffer, which then stays in the second-level cache. */
    static final int BATCH_BYTES = 128 << 10;

    /** The most in a message that is sent straight from the heap. */
    static final int BULK_BYTES = 256 << 10;

    /** From this size on, a message of its own costs less than a copy. */
    static final int LEAST_BULK_BYTES = 16 << 10;

    /** With room for the headers, UCX's too. */
    static final int SEGMENT_BYTES = BULK_BYTES + 1024;

    static final int UPDATE = 1;
    static final int FETCH = 2;
    static final int PUT = 3;
    static final int MIRROR = 4;
    static final int GET = 5;
    static final int WAKE = 6;
    static final int PING = 7;

    /** No record on the wire: a put that travels as a message of its own. */
    static final int BULK_PUT = 8;

    /** Marks a record that must not wait for room. The agent ignores the mark. */
    static final long POST = 1 << 12;

    /** Every record starts with two words. */
    static final int RECORD_BYTES = 16;

    private Protocol() {}

    static long record(int kind, long offset) {
        return offset << 16 | kind;
    }

    @SuppressWarnings("EnumOrdinal") // The launcher has checked that all hosts run one build.
    static long record(int kind, ElementAccess type, Action action, long offset) {
        return record(kind | type.code << 8 | action.ordinal() << 4, offset);
    }

    static int kindOf(long record) {
        return (int) record & 0xf;
    }

    static boolean isPost(long record) {
        return (record & POST) != 0;
    }

    static int actionOf(long record) {
        return (int) record >> 4 & 0xf;
    }

    static int typeOf(long record) {
        return (int) record >> 8 & 0xf;
    }

    static long offsetOf(long record) {
        return record >>> 16;
    }

    static long padded(long bytes) {
        return (bytes + Long.BYTES - 1) & -Long.BYTES;
    }

    static void writeHeader(long header, long token, long sender, long sequence, long offset) {
        set(header + TOKEN, token);
        set(header + SENDER, sender);
        set(header + SEQUENCE, sequence);
        set(header + OFFSET, offset);
    }

    static boolean hasToken(long header, long headerBytes, long token) {
        return headerBytes == HEADER_BYTES && get(header + TOKEN) == token;
    }

    static long get(long address) {
        return NATIVE.get(JAVA_LONG_UNALIGNED, address);
    }

    static void set(long address, long word) {
        NATIVE.set(JAVA_LONG_UNALIGNED, address, word);
    }
}
