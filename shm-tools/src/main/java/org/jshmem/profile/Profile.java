package org.jshmem.profile;

import java.util.List;
import org.jshmem.Operation;
import org.jspecify.annotations.Nullable;

/**
 * The contents of {@code profile.json}, field for field; {@code docs/profiling.md} explains them. Users keep these
 * files: a field can be added, but any other change needs a new {@link #FORMAT_VERSION}.
 */
record Profile(
        int formatVersion,
        String jshmem,
        String program,
        List<String> arguments,
        int exitStatus,
        @Nullable Straggler straggler,
        List<Pe> pes,
        List<Traffic> operations,
        List<Size> messageSizes) {
    static final int FORMAT_VERSION = 1;

    /** Where one PE's time went. */
    record Pe(
            int pe,
            long wallNanos,
            long computingNanos,
            long movingNanos,
            long waitingNanos,
            Times waitTimes,
            List<Waits> waits) {
        long busyNanos() {
            return computingNanos + movingNanos;
        }
    }

    /** A PE's waits in one kind of call at one source line; null stands for the waits that were not given a line. */
    record Waits(Operation operation, @Nullable String line, boolean unfinished, Times times) {}

    /** The durations of some waits. */
    record Times(long count, long totalNanos, long p50Nanos, long p99Nanos, long p999Nanos, long maxNanos) {}

    /** The calls of one kind from one PE to another, or to -1. */
    record Traffic(Operation operation, int source, int target, long count, long bytes) {
        Traffic plus(Traffic more) {
            return new Traffic(operation, source, target, count + more.count, bytes + more.bytes);
        }
    }

    /** The calls that moved up to that many bytes, and more than half as many. */
    record Size(long upToBytes, long count) {}

    /** The PE that the others wait for, how much longer than their median it works, and where they wait most. */
    record Straggler(
            int pe,
            long extraNanos,
            Operation operation,
            @Nullable String line) {}
}
