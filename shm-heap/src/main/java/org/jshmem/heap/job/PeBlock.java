package org.jshmem.heap.job;

import java.lang.foreign.MemorySegment;

/**
 * What one PE tells the others and the launcher about itself. The PE writes it, except where noted.
 *
 * <pre>
 *      0 +---------------+
 *        | epoch         |  0 before init; odd while open; even once closed
 *      8 | exited        |  1 once the process is gone; written by the launcher
 *     16 | heap used     |  bytes
 *     24 | waiting since |  wall-clock milliseconds of its oldest long wait, or 0
 *     32 | stuck         |  odd while it has nothing but untimed waits; never repeats
 *     40 | beat          |  goes up when every waiting thread has looked again
 *     48 | condemned     |  the value of stuck for which a deadlock was proved; written by the prover
 *     56 | blames        |  1 + the PE whose leaving ended its last wait; 0 for none, -1 for any
 *    128 +---------------+
 *        | bell      int |  where its threads sleep in waitUntil and await
 *    256 +---------------+
 *        | store counter |  the built-in one
 *    384 +---------------+
 *        | waits text    |  a line for each long wait
 *  4 KiB +---------------+
 *        | failure       |  why it failed: a FailureRecord
 * 64 KiB +---------------+
 * </pre>
 */
public final class PeBlock {
    public static final long BELL_OFFSET = 128;
    public static final long STORE_COUNTER_OFFSET = 256;
    public static final int NOBODY = -1;

    /** Blamed for a wait that any PE could have ended. */
    public static final int ANYBODY = -2;

    private static final long EPOCH_OFFSET = 0;
    private static final long EXITED_OFFSET = 8;
    private static final long HEAP_USED_OFFSET = 16;
    private static final long WAITING_SINCE_OFFSET = 24;
    private static final long STUCK_OFFSET = 32;
    private static final long BEAT_OFFSET = 40;
    private static final long CONDEMNED_OFFSET = 48;
    private static final long BLAMES_OFFSET = 56;
    private static final long WAITS_OFFSET = 384;
    private static final long FAILURE_OFFSET = 4096;

    private final ControlWords words;

    PeBlock(MemorySegment block) {
        words = new ControlWords(block);
    }

    public long epoch() {
        return words.get(EPOCH_OFFSET);
    }

    /** Steps from closed to open, or back, and returns the new epoch. */
    public long advanceEpoch() {
        return increment(EPOCH_OFFSET);
    }

    /** Whether it has made its last {@code close}, and has not begun another {@code init}. */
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

    /** Whether it can do nothing more for a PE that is in the given epoch. */
    public boolean hasLeft(long epoch) {
        return hasExited() || epoch() > epoch;
    }

    public long heapUsed() {
        return words.get(HEAP_USED_OFFSET);
    }

    public void setHeapUsed(long bytes) {
        words.set(HEAP_USED_OFFSET, bytes);
    }

    /** When its oldest published wait began, as {@link System#currentTimeMillis}; 0 if it has none. */
    public long waitingSince() {
        return words.get(WAITING_SINCE_OFFSET);
    }

    public void setWaitingSince(long millis) {
        words.set(WAITING_SINCE_OFFSET, millis);
    }

    /** A line for each thread that has waited for over 100 ms: the call, what it waits for, and the source line. */
    public SharedText waits() {
        return words.text(WAITS_OFFSET, FAILURE_OFFSET);
    }

    public long stuck() {
        return words.get(STUCK_OFFSET);
    }

    public void setStuck(boolean stuck) {
        if (stuck != (stuck() % 2 == 1)) {
            increment(STUCK_OFFSET);
        }
    }

    public long beat() {
        return words.get(BEAT_OFFSET);
    }

    public long advanceBeat() {
        return increment(BEAT_OFFSET);
    }

    public long condemned() {
        return words.get(CONDEMNED_OFFSET);
    }

    public void condemn(long stuck) {
        words.set(CONDEMNED_OFFSET, stuck);
    }

    /** The PE whose leaving gave this one its last {@code DeadlockException}, {@link #ANYBODY} or {@link #NOBODY}. */
    public int blames() {
        return (int) words.get(BLAMES_OFFSET) - 1;
    }

    public void blame(int pe) {
        words.set(BLAMES_OFFSET, pe + 1L);
    }

    public FailureRecord failure() {
        return new FailureRecord(words.slice(FAILURE_OFFSET, JobLayout.PE_BLOCK_BYTES));
    }

    /** For words with a single writer. */
    private long increment(long offset) {
        long value = words.get(offset) + 1;
        words.set(offset, value);
        return value;
    }
}
