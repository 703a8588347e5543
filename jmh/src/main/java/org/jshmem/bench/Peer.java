package org.jshmem.bench;

import java.util.function.Function;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** What one metric is measured beside. A peer's figure is named {@code METRIC_NAME}. */
sealed interface Peer {
    String name();

    /** A workload in the metric's own job. Their batches take turns. */
    record InJava(String name, Function<Pe, Workload> setup) implements Peer {}

    /**
     * The program {@code peers/programs/METRIC_NAME.c}, on Open MPI. It prints that name, a tab, and its nanoseconds
     * per operation.
     */
    record InC(String name) implements Peer {}

    /** A twin of a {@link WholeProgram}. */
    record Twin(String name) implements Peer {}

    static Peer inJava(String name, Function<Pe, Workload> setup) {
        return new InJava(name, setup);
    }
}
