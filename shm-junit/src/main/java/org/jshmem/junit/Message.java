package org.jshmem.junit;

import java.io.Serializable;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.DeadlockException;
import org.opentest4j.TestAbortedException;

/** What a PE tells JUnit's JVM. */
sealed interface Message extends Serializable {
    int pe();

    /** The PE waits for a plan: it has started, or has finished a test. */
    record Ready(int pe, boolean reusable) implements Message {}

    /** Never sent: the PE's connection has ended. */
    record Gone(int pe) implements Message {}

    /**
     * A method threw.
     *
     * @param at when, as {@link System#nanoTime}, which on Linux is one clock for all processes
     * @param thrown the exception itself, or a likeness if it could not be serialized
     */
    record Problem(int pe, long at, Throwable thrown) implements Message {
        boolean isAssumption() {
            return thrown instanceof TestAbortedException;
        }

        /** Whether this is how a PE would notice that another one has left the test early. */
        boolean mayFollowOn() {
            if (thrown instanceof LostMessagesError) {
                return true;
            }
            Throwable cause = thrown;
            for (int depth = 0; cause != null && depth < 10; depth++, cause = cause.getCause()) {
                if (cause instanceof DeadlockException || cause instanceof CollectiveMismatchException) {
                    return true;
                }
            }
            return false;
        }
    }
}
