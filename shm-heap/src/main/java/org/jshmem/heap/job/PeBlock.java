package org.jshmem.heap.job;

import java.lang.foreign.MemorySegment;

/**
 * What one PE tells the others and the launcher about itself. The PE writes it, except where noted. The block of a PE
 * on another host is a copy, which the launchers keep up to date.
 *
 * <pre>
 *      0 +---------------+
 *        | epoch         |  0 before init; odd while open; even once closed
 *      8 | exited        |  1 once the process is gone, 2 if it died; written by the launcher, or a joined peer
 *     16 | heap used     |  bytes
 *     24 | issued        |  goes up before it sends to another host, if all that it sent before is being confirmed
 *     32 | settled       |  the last value of issued whose messages have all taken effect
 *     40 | host          |  its host's number; written by the launcher
 *     48 | pending       |  1 while a write to another host has not been confirmed
 *    128 +---------------+
 *        | store counter |  the built-in one; written by any PE
 *    256 +---------------+
 *        | sync area     |  its waits; shm-atomics lays it out
 *   3840 +---------------+
 *        | host's name   |  written by the launcher
 *  4 KiB +---------------+
 *        | failure       |  why it failed: a FailureRecord. A joined PE tells no launcher, and has its Seat here
 * 48 KiB +---------------+
 *        | mail          |  its mailboxes' backlog and losses: a MailRecord
 * 64 KiB +---------------+
 * </pre>
 */
public final class PeBlock {
    public static final long EXITED_OFFSET = 8;
    public static final long STORE_COUNTER_OFFSET = 128;
    public static final long SYNC_AREA_OFFSET = 256;
    public static final long SYNC_AREA_BYTES = 3840 - SYNC_AREA_OFFSET;

    private static final long EPOCH_OFFSET = 0;
    private static final long HEAP_USED_OFFSET = 16;
    private static final long ISSUED_OFFSET = 24;
    private static final long SETTLED_OFFSET = 32;
    private static final long HOST_OFFSET = 40;
    private static final long PENDING_OFFSET = 48;
    private static final long HOST_NAME_OFFSET = SYNC_AREA_OFFSET + SYNC_AREA_BYTES;
    private static final long FAILURE_OFFSET = 4096;
    private static final long MAIL_OFFSET = JobLayout.PE_BLOCK_BYTES - MailRecord.BYTES;

    private static final long DIED = 2;

    private final ControlWords words;

    PeBlock(MemorySegment block) {
        words = new ControlWords(block);
    }

    public long epoch() {
        return words.get(EPOCH_OFFSET);
    }

    /** Steps from closed to open, or back, and returns the new epoch. */
    public long advanceEpoch() {
        long epoch = epoch() + 1; // Only its own PE writes it.
        words.set(EPOCH_OFFSET, epoch);
        return epoch;
    }

    /** For a copy of the block. */
    public void setEpoch(long epoch) {
        words.set(EPOCH_OFFSET, epoch);
    }

    /** Whether the PE has made its last {@code close}, and has not begun another {@code init}. */
    public boolean isClosed() {
        long epoch = epoch();
        return epoch > 0 && epoch % 2 == 0;
    }

    public boolean hasExited() {
        return words.get(EXITED_OFFSET) != 0;
    }

    public void markExited() {
        words.set(EXITED_OFFSET, 1);
    }

    /** Whether this is a joined PE that has exited without closing. Under the launcher a death ends the job instead. */
    public boolean hasDied() {
        return words.get(EXITED_OFFSET) == DIED;
    }

    public void markDied() {
        words.set(EXITED_OFFSET, DIED);
    }

    /** Whether this PE can do nothing more for a peer in the given epoch. */
    public boolean hasLeft(long epoch) {
        return hasExited() || epoch() > epoch;
    }

    public long heapUsed() {
        return words.get(HEAP_USED_OFFSET);
    }

    public void setHeapUsed(long bytes) {
        words.set(HEAP_USED_OFFSET, bytes);
    }

    public long issued() {
        return words.get(ISSUED_OFFSET);
    }

    public void setIssued(long number) {
        words.set(ISSUED_OFFSET, number);
    }

    public long settled() {
        return words.get(SETTLED_OFFSET);
    }

    public void setSettled(long number) {
        words.set(SETTLED_OFFSET, number);
    }

    public boolean hasWritesPending() {
        return words.get(PENDING_OFFSET) != 0;
    }

    public void setWritesPending(boolean pending) {
        words.set(PENDING_OFFSET, pending ? 1 : 0);
    }

    int host() {
        return (int) words.get(HOST_OFFSET);
    }

    String hostName() {
        return words.text(HOST_NAME_OFFSET, FAILURE_OFFSET).read();
    }

    void setHost(int host, String name) {
        words.set(HOST_OFFSET, host);
        words.text(HOST_NAME_OFFSET, FAILURE_OFFSET).write(name);
    }

    public ControlWords syncArea() {
        return new ControlWords(words.slice(SYNC_AREA_OFFSET, HOST_NAME_OFFSET));
    }

    public Seat seat() {
        return new Seat(words.slice(FAILURE_OFFSET, MAIL_OFFSET));
    }

    public FailureRecord failure() {
        return new FailureRecord(words.slice(FAILURE_OFFSET, MAIL_OFFSET));
    }

    public MailRecord mail() {
        return new MailRecord(this, words.slice(MAIL_OFFSET, JobLayout.PE_BLOCK_BYTES));
    }
}
