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

    /** Its line in reports; empty until its first inspection. */
    String text = "";

    /** Whether it is among the few that reports show, so that its text has to be kept up to date. */
    boolean listed = true;

    /** The PE's poll count when its condition was last found false. */
    long polledAt = -1;

    /** Whether its condition has been found true. */
    boolean over;

    /** Why it can never end, once that has been proved. */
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
