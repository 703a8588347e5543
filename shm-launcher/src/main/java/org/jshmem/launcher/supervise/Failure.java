package org.jshmem.launcher.supervise;

import org.jshmem.heap.job.FailureRecord.Cause;
import org.jshmem.heap.job.FailureRecord.Kind;
import org.jspecify.annotations.Nullable;

/**
 * A PE that failed by itself, and not by the launcher's signal.
 *
 * @param cause what the PE said of it; null if there is only the status
 * @param blames the PE whose leaving ended its last wait, as {@code WaitStatus.blames} gives it
 */
record Failure(int pe, int status, @Nullable Cause cause, int blames) {
    /** Whether both threw the same collective exception, whose message tells the whole story once. */
    boolean repeats(Failure other) {
        return cause != null
                && other.cause != null
                && cause.kind() == Kind.COLLECTIVE_EXCEPTION
                && cause.exceptionClass().equals(other.cause.exceptionClass());
    }

    /** Whether both threw one class of exception from one place, whatever the messages. */
    boolean hasSameOrigin(Failure other) {
        return cause != null
                && other.cause != null
                && cause.exceptionClass().equals(other.cause.exceptionClass())
                && cause.origin() == other.cause.origin();
    }
}
