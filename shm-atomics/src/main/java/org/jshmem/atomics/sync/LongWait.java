package org.jshmem.atomics.sync;

import org.jspecify.annotations.Nullable;

/** One thread's wait that has lasted long. Other threads use it only under the lock of {@link LongWaits}. */
final class LongWait {
    final Thread thread = Thread.currentThread();
    final Wait condition;
    final Epoch epoch;
    final boolean untimed;
    final long sinceMillis;
    final String callSite = findCallSite();

    /** The wait's line in reports; empty until the first inspection. */
    String text = "";

    /** Whether reports show this wait, so the text has to be kept up to date. They show only a few. */
    boolean listed = true;

    /** The PE's poll count when the condition was last found false. */
    long polledAt = -1;

    /** Whether the condition has been found true. */
    boolean over;

    /** Why the wait can never end; null until there is a proof. */
    @Nullable
    String verdict;

    int blames = WaitStatus.ANYBODY;

    LongWait(Wait condition, Epoch epoch, long waitedNanos, boolean untimed) {
        this.condition = condition;
        this.epoch = epoch;
        this.untimed = untimed;
        sinceMillis = System.currentTimeMillis() - waitedNanos / 1_000_000;
    }

    private static String findCallSite() {
        try {
            return CallSite.find();
        } catch (LinkageError e) {
            return CallSite.UNKNOWN; // A class of the JDK's once failed to initialise, for lack of memory or stack.
        }
    }
}
