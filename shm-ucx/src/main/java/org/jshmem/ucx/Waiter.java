package org.jshmem.ucx;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.LockSupport;

/** What one thread needs to wait for the network: its pauses between polls, and its line in the job's reports. */
final class Waiter {
    /** Where a long wait is shown to {@code --status} and the reports. Both methods concern the calling thread. */
    interface Display {
        void show(String text, long waitedNanos);

        void hide();
    }

    /** As for every other wait. */
    private static final long LONG_WAIT_NANOS = 100_000_000;

    /** At least 4 KiB of frames, however the JIT compiles them. */
    private static final int PROBE_DEPTH = 256;

    private static final long SHORTEST_PARK_NANOS = 50_000;
    private static final long LONGEST_PARK_NANOS = 1_000_000;

    /** The place for the result of a blocking fetch. */
    final long[] word = new long[1];

    final MemorySegment wordBytes = MemorySegment.ofArray(word);

    /** For each connection, the number of the result that the thread waits for. */
    final long[] awaited;

    /** For each connection, the number of the last result that the thread has asked to have put into a buffer. */
    final long[] asked;

    private final Display display;
    private final Worker worker;
    private final Backoff backoff = new Backoff();
    private boolean polled;
    private boolean sleepy;
    private boolean timing;
    private long since;
    private boolean shown;
    private boolean interrupted;

    Waiter(Worker worker, Display display, int connections) {
        this.worker = worker;
        this.display = display;
        awaited = new long[connections];
        asked = new long[connections];
    }

    /**
     * Overflows the stack here if a poll could. UCX calls back into Java from below its own frames, and an overflow on
     * that way in would abort the JVM.
     */
    static void requireStackForPoll() {
        descend(PROBE_DEPTH);
    }

    /** Every poll of one wait is equally deep, so only the first checks the stack. */
    void beforePoll() {
        if (!polled) {
            requireStackForPoll();
            polled = true;
        }
    }

    /** Whether the thread has yielded for long enough, and would sleep if the worker were armed. */
    boolean isSleepy() {
        return sleepy;
    }

    /** A poll has found work. */
    void noteProgress() {
        backoff.reset();
        sleepy = false;
    }

    /**
     * Passes the time after a poll that has found nothing.
     *
     * @param purpose what the host is to do, as in "answer"
     */
    void pause(boolean armed, String host, String purpose) {
        long now = System.nanoTime();
        since = timing ? since : now;
        timing = true;
        if (!shown && now - since >= LONG_WAIT_NANOS) {
            shown = true;
            display.show("waiting for host " + host + " to " + purpose, now - since);
        }
        if (armed && Thread.currentThread().isVirtual()) {
            interrupted |= Thread.interrupted(); // It would end every pause at once.
            // A sleep in the kernel would keep the carrier from the other virtual threads.
            LockSupport.parkNanos(Math.clamp((now - since) / 8, SHORTEST_PARK_NANOS, LONGEST_PARK_NANOS));
        } else if (armed) {
            worker.sleep(1); // Briefly, since another thread may take the answer that would have ended the sleep.
        }
        sleepy = !backoff.tryYield();
    }

    /** Ends a wait, however it has gone. */
    void end() {
        noteProgress();
        polled = false;
        timing = false;
        if (shown) {
            shown = false;
            display.hide();
        }
        if (interrupted) {
            interrupted = false;
            Thread.currentThread().interrupt();
        }
    }

    private static void descend(int depth) {
        if (depth > 0) {
            descend(depth - 1);
        }
    }
}
