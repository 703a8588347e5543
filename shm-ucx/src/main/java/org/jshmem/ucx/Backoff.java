package org.jshmem.ucx;

/** How a thread waits for the network: it yields between polls for a while, and then sleeps. One thread at a time. */
final class Backoff {
    /** Longer than the gaps in a stream of requests, since waking a thread costs more than a round trip. */
    private static final long YIELD_NANOS = 1_000_000;

    /** A yield that takes this long has lost the CPU to a thread that computes. A sleeper would have been woken. */
    private static final long LOST_SLICE_NANOS = 1_000_000;

    /** One lost slice may be the JIT's or the launcher's. This many, with few yields between them, are the program's. */
    private static final int SLICES_IN_A_ROW = 3;

    private static final int FEW_YIELDS = 16;
    private static final long SLEEP_AT_ONCE_NANOS = 20_000_000;

    private boolean idle;
    private long idleSince;
    private int lostSlices;
    private int yieldsSinceLoss;
    private long crowdedAt = System.nanoTime() - SLEEP_AT_ONCE_NANOS;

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
        if (now - idleSince > YIELD_NANOS || now - crowdedAt < SLEEP_AT_ONCE_NANOS) {
            return false;
        }
        Thread.yield();
        long back = System.nanoTime();
        if (back - now > LOST_SLICE_NANOS) {
            yieldsSinceLoss = 0;
            crowdedAt = ++lostSlices >= SLICES_IN_A_ROW ? back : crowdedAt;
        } else if (++yieldsSinceLoss == FEW_YIELDS) {
            lostSlices = 0;
        }
        return true;
    }
}
