package org.jshmem.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.jshmem.ucx.Ucp.NATIVE;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jshmem.atomics.Action;
import org.jshmem.atomics.ElementAccess;
import org.jshmem.atomics.HostMemory;

/**
 * Carries out PEs' messages on this host's file, in their order. It uses the accesses that the host's own PEs use, so
 * atomics from near and far exclude each other. A refused record is an {@link IllegalArgumentException}.
 */
final class Requests {
    /*
     * Order: a release fence comes before each write, so whoever acquires one sees all before it, as after a fence.
     *
     * Completion and wake-up: a full fence follows the last write of a message. It precedes both the answer that tells
     * the sender so and the reads of the futex words, as FutexWord asks.
     */

    private static final ElementAccess[] TYPES = ElementAccess.inOrderOfCodes().toArray(new ElementAccess[0]);
    private static final Action[] ACTIONS = Action.values();

    private static final long LINES_AHEAD = 256;

    /** Takes addresses for offsets. A constant, so that the JIT folds the segment's fields into each update. */
    private static final HostMemory BY_ADDRESS = new HostMemory(NATIVE);

    private final HostMemory memory;
    private final long fileAddress;
    private final Bounds bounds;
    private final Answers answers;

    /** The PEs that the present message has written to, as a list and as a set. */
    private final int[] written;

    private final boolean[] isWritten;
    private int writtenCount;

    @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the loads of fetchLines.
    private int fetched;

    Requests(HostMemory memory, Bounds bounds, Answers answers, int pes) {
        this.memory = memory;
        fileAddress = memory.mapping().address();
        written = new int[pes];
        isWritten = new boolean[pes];
        this.bounds = bounds;
        this.answers = answers;
    }

    /** Carries out one message. The offset is the header's: where to put the data, or 0 for a batch of records. */
    void carryOut(long offset, long data, long bytes) {
        if (offset != 0) {
            put(offset, data, bytes);
        } else {
            for (long at = data, end = data + bytes; at < end; ) {
                long stop = fetchLines(at, end);
                do {
                    at = carryOutRecord(at, end);
                } while (at < stop);
            }
        }
        VarHandle.fullFence();
        answers.flush();
        while (writtenCount > 0) {
            int pe = written[--writtenCount];
            isWritten[pe] = false;
            memory.wakePe(pe);
        }
    }

    /**
     * Loads the targets of the next few updates, and returns where those end. An atomic waits for its cache miss, but
     * the misses of loads overlap.
     */
    private long fetchLines(long start, long end) {
        long last = Math.min(start + LINES_AHEAD * Protocol.RECORD_BYTES, end - Protocol.RECORD_BYTES);
        long at = start;
        int sum = 0;
        for (; at <= last && Protocol.kindOf(Protocol.get(at)) == Protocol.UPDATE; at += Protocol.RECORD_BYTES) {
            long offset = Protocol.offsetOf(Protocol.get(at));
            bounds.check(offset, 1);
            sum += NATIVE.get(JAVA_BYTE, fileAddress + offset);
        }
        fetched = sum;
        return at;
    }

    /** Returns the address of the next record. */
    private long carryOutRecord(long at, long end) {
        long more = at + Protocol.RECORD_BYTES;
        requireRoom(at, Protocol.RECORD_BYTES, end);
        long record = Protocol.get(at);
        long operand = Protocol.get(at + Long.BYTES);
        if (Protocol.kindOf(record) == Protocol.UPDATE) {
            apply(record, operand, 0);
            return more;
        }
        return carryOutOther(record, operand, more, end);
    }

    private long carryOutOther(long record, long operand, long more, long end) {
        long offset = Protocol.offsetOf(record);
        switch (Protocol.kindOf(record)) {
            case Protocol.FETCH -> {
                requireRoom(more, Long.BYTES, end);
                answers.add(apply(record, operand, Protocol.get(more)), TYPES[Protocol.typeOf(record)].bytes);
                return more + Long.BYTES;
            }
            case Protocol.PUT -> {
                requireRoom(more, operand, end);
                put(offset, more, operand);
                return more + Protocol.padded(operand);
            }
            case Protocol.MIRROR -> {
                requireRoom(more, operand, end);
                mirror(offset, more, operand);
                return more + Protocol.padded(operand);
            }
            case Protocol.GET -> get(offset, operand);
            case Protocol.WAKE -> wake(offset);
            case Protocol.PING -> answers.add(0, 1);
            default -> throw new IllegalArgumentException("there is no record of kind " + Protocol.kindOf(record));
        }
        return more;
    }

    private long apply(long record, long operand, long expected) {
        long offset = Protocol.offsetOf(record);
        if (Protocol.typeOf(record) >= TYPES.length || Protocol.actionOf(record) >= ACTIONS.length) {
            throw new IllegalArgumentException("there is no such type or action as in " + Long.toHexString(record));
        }
        ElementAccess type = TYPES[Protocol.typeOf(record)];
        Action action = ACTIONS[Protocol.actionOf(record)];
        int pe = bounds.check(offset, type.bytes); // The access itself checks the alignment.
        if (action != Action.FETCH) {
            noteWrite(pe);
        }
        VarHandle.releaseFence();
        return BY_ADDRESS.apply(type, action, fileAddress + offset, operand, expected);
    }

    private void put(long offset, long data, long bytes) {
        noteWrite(bounds.check(offset, bytes));
        VarHandle.releaseFence();
        MemorySegment.copy(NATIVE, data, memory.mapping(), offset, bytes);
    }

    private void mirror(long offset, long data, long bytes) {
        if (bytes < Long.BYTES || bounds.check(offset, bytes) != Bounds.NO_PE) {
            throw new IllegalArgumentException(bytes + " bytes at offset " + offset + " are no arrival");
        }
        MemorySegment.copy(NATIVE, data + Long.BYTES, memory.mapping(), offset + Long.BYTES, bytes - Long.BYTES);
        memory.setRelease(offset, Protocol.get(data));
    }

    private void get(long offset, long bytes) {
        if (bytes > Protocol.BULK_BYTES) {
            throw new IllegalArgumentException("a get of " + bytes + " bytes is more than one message holds");
        }
        bounds.check(offset, bytes);
        answers.addFrom(fileAddress + offset, (int) bytes);
    }

    private void wake(long futex) {
        bounds.checkFutex(futex);
        VarHandle.fullFence();
        memory.wake(futex);
    }

    private void noteWrite(int pe) {
        if (pe != Bounds.NO_PE && !isWritten[pe]) {
            isWritten[pe] = true;
            written[writtenCount++] = pe;
        }
    }

    private static void requireRoom(long at, long bytes, long end) {
        if (bytes < 0 || bytes > end - at) {
            throw new IllegalArgumentException("a record runs past the end of its message");
        }
    }
}
