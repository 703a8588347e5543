package org.jshmem.tests.support;

import java.util.function.Predicate;

/** For a test of a job's own timeout, which counts from the launch but has to expire after the PEs have started. */
public final class Timeouts {
    private static final int SHORTEST_SECONDS = 4;
    private static final int LONGEST_SECONDS = 64;

    /** Runs a job with that timeout. */
    public interface TimedJob<T, E extends Exception> {
        T run(int seconds) throws E;
    }

    private Timeouts() {}

    /** Returns the result of the shortest timeout that has left the PEs time to start, or else of the longest. */
    public static <T, E extends Exception> T longEnough(TimedJob<T, E> job, Predicate<T> hadStarted) throws E {
        for (int seconds = SHORTEST_SECONDS; ; seconds *= 4) {
            T result = job.run(seconds);
            if (seconds >= LONGEST_SECONDS || hadStarted.test(result)) {
                return result;
            }
        }
    }
}
