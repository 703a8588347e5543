package org.jshmem.ucx;

/** How a thread waits for the network: it yields between polls for a while, and then sleeps. One thread at a time. */
final class Backoff {
    /** Longer than the gaps in a stream of requests, since waking a thread costs more than a round trip. */
    private static final long YIELD_NANOS = 1_000_000;

    /** A yield that takes this long has lost the CPU to a thread that computes. A sleeper would have been woken. */
    private static final long LOST_SLICE_NANOS = 1_000_000;

    private static final long SLEEP_AT_ONCE_NANOS = 20_000_000;

    private boolean idle;
    private long idleSince;
    private long lostSliceAt = System.nanoTime() - SLEEP_AT_ONCE_NANOS;

    /** Something has happened. */
    void reset() {
        idle = false;
    }

    /** Yields; or returns false, if it is time to sleep. */
    boolean tryYield() {
        long now = System.nanoTime();
        if (!idle) {
            idle = true;
            idleSince = now;
        }
        if (now - idleSince > YIELD_NANOS || now - lostSliceAt < SLEEP_AT_ONCE_NANOS) {
            return false;
        }
        Thread.yield();
        long back = System.nanoTime();
        lostSliceAt = back - now > LOST_SLICE_NANOS ? back : lostSliceAt;
        return true;
    }
}
