package org.jshmem.atomics.sync;

import org.jshmem.heap.job.ControlWords;
import org.jshmem.heap.job.PeBlock;

/**
 * What one PE tells the others and the launcher about its waits, in its PE block. The PE writes it, except where noted.
 *
 * <pre>
 *    0 +---------------+
 *      | futex word    |  where its threads wait for its own memory to change; written by any PE
 *  128 +---------------+
 *      | waiting since |  wall-clock milliseconds of its oldest long wait, or 0
 *  136 | stuck         |  odd while it has nothing but untimed waits; never repeats
 *  144 | poll count    |  goes up when every waiting thread has tested its condition again
 *  152 | deadlocked    |  the value of stuck for which a deadlock was proved; written by the prover
 *  160 | blames        |  1 + the PE whose leaving ended its last wait; 0 for none, -1 for any
 *  256 +---------------+
 *      | call site     |  the source line of its oldest long wait
 *  768 +---------------+
 *      | waits         |  a line for each long wait
 * 3328 +---------------+
 *      | lingering     |  which thread keeps its JVM running, once main has returned
 *      +---------------+
 * </pre>
 */
public final class WaitStatus {
    public static final int NOBODY = -1;

    /** Blamed for a wait that any PE could have ended. */
    public static final int ANYBODY = -2;

    private static final long WAITING_SINCE_OFFSET = 128;
    private static final long STUCK_OFFSET = 136;
    private static final long POLL_COUNT_OFFSET = 144;
    private static final long DEADLOCKED_OFFSET = 152;
    private static final long BLAMES_OFFSET = 160;
    private static final long CALL_SITE_OFFSET = 256;
    private static final long WAITS_OFFSET = 768;
    private static final long LINGERING_OFFSET = 3328;

    private final ControlWords words;

    private WaitStatus(ControlWords words) {
        this.words = words;
    }

    @SuppressWarnings("exports") // Every reader of this module reads the heap's too.
    public static WaitStatus of(PeBlock pe) {
        return new WaitStatus(pe.syncArea());
    }

    /** When the PE's oldest long wait began, as {@link System#currentTimeMillis}; 0 if there is none. */
    public long waitingSince() {
        return words.get(WAITING_SINCE_OFFSET);
    }

    /** The source line of the PE's oldest long wait; empty if there is none. */
    public String callSite() {
        return words.text(CALL_SITE_OFFSET, WAITS_OFFSET).read();
    }

    /** The PE whose leaving gave this one its last {@code DeadlockException}, {@link #ANYBODY} or {@link #NOBODY}. */
    public int blames() {
        return (int) words.get(BLAMES_OFFSET) - 1;
    }

    public void blame(int pe) {
        words.set(BLAMES_OFFSET, pe + 1L);
    }

    /** A line for each long wait: the call, what it waits for, and the source line. */
    String waits() {
        return words.text(WAITS_OFFSET, LINGERING_OFFSET).read();
    }

    /** Which thread keeps the JVM running; empty until {@code main} has returned. */
    String lingering() {
        return words.text(LINGERING_OFFSET, PeBlock.SYNC_AREA_BYTES).read();
    }

    void setLingering(String text) {
        words.text(LINGERING_OFFSET, PeBlock.SYNC_AREA_BYTES).write(text);
    }

    void publish(String waits, String callSite, long sinceMillis) {
        words.text(WAITS_OFFSET, LINGERING_OFFSET).write(waits);
        words.text(CALL_SITE_OFFSET, WAITS_OFFSET).write(callSite);
        words.set(WAITING_SINCE_OFFSET, sinceMillis);
    }

    /** Takes the PE out of the list of waiters, without allocating. */
    void clearWaitingSince() {
        words.set(WAITING_SINCE_OFFSET, 0);
    }

    long stuck() {
        return words.get(STUCK_OFFSET);
    }

    void setStuck(boolean stuck) {
        long number = stuck();
        if (stuck != (number % 2 == 1)) {
            words.set(STUCK_OFFSET, number + 1);
        }
    }

    long pollCount() {
        return words.get(POLL_COUNT_OFFSET);
    }

    void incrementPollCount() {
        words.set(POLL_COUNT_OFFSET, pollCount() + 1);
    }

    long deadlocked() {
        return words.get(DEADLOCKED_OFFSET);
    }

    /** For a copy of the block. */
    void setProofWords(long stuck, long pollCount, long deadlocked) {
        words.set(STUCK_OFFSET, stuck);
        words.set(POLL_COUNT_OFFSET, pollCount);
        markDeadlocked(deadlocked);
    }

    /** Whether a deadlock has been proved for the state that this stuck number stands for. */
    boolean isDeadlocked(long stuck) {
        return stuck % 2 == 1 && words.get(DEADLOCKED_OFFSET) == stuck;
    }

    void markDeadlocked(long stuck) {
        words.set(DEADLOCKED_OFFSET, stuck);
    }
}
