package org.jshmem.bench;

import static org.jshmem.bench.Metric.Group.CORE;
import static org.jshmem.bench.Metric.Group.PROGRAMS;
import static org.jshmem.bench.Metric.Group.SWEEPS;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Everything that can be measured, in the order of a report. */
enum Metric {
    PUT8_QUIET(CORE, 8, WordWorkloads::put8Quiet),
    PUT8_RATE(CORE, 8, WordWorkloads::put8Rate),
    GET8(CORE, 8, WordWorkloads::get8),
    FETCH_ADD(CORE, 8, WordWorkloads::fetchAdd),
    FETCH_OR(CORE, 8, WordWorkloads::fetchOr),
    COMPARE_SWAP(CORE, 8, WordWorkloads::compareSwap),
    FETCH_ADD_CONTENDED(CORE, 8, WordWorkloads::fetchAddContended),
    PINGPONG(CORE, 8, WordWorkloads::pingpong),
    PUT_4K(CORE, 4 << 10, BlockWorkloads::put),
    PUT_1M(CORE, 1 << 20, BlockWorkloads::put),
    PUT_64M(CORE, 64 << 20, BlockWorkloads::put),
    GET_4K(CORE, 4 << 10, BlockWorkloads::get),
    GET_1M(CORE, 1 << 20, BlockWorkloads::get),
    BARRIER(CORE, 0, BlockWorkloads::barrier),
    ALLREDUCE_8(CORE, 8, BlockWorkloads::allreduce8),
    ALLREDUCE_1M(CORE, 1 << 20, BlockWorkloads::allreduce),
    BCAST_1M(CORE, 1 << 20, BlockWorkloads::broadcast),
    ALLTOALL_64K(CORE, 64 << 10, BlockWorkloads::alltoall),
    LOCK_UNLOCK(CORE, 8, WordWorkloads::lockUnlock),
    GUPS(CORE, 8, RandomUpdates::scalar),
    GUPS_BATCH(CORE, 8, RandomUpdates::batched),
    HELLO(CORE),

    TIMER(SWEEPS),
    PUT_LATENCY(SWEEPS, 0, BlockWorkloads::put),
    GET_LATENCY(SWEEPS, 0, BlockWorkloads::get),
    PUT_BANDWIDTH(SWEEPS, 0, BlockWorkloads::putWindow),
    GET_BANDWIDTH(SWEEPS, 0, BlockWorkloads::getWindow),
    ALLREDUCE_LATENCY(SWEEPS, 0, BlockWorkloads::allreduce),
    BCAST_LATENCY(SWEEPS, 0, BlockWorkloads::broadcast),

    JACOBI_256(PROGRAMS, 0, pe -> Jacobi.OnPes.workload(pe, 256)),
    JACOBI_256_THREADS(PROGRAMS),
    JACOBI_4096(PROGRAMS, 0, pe -> Jacobi.OnPes.workload(pe, 4096)),
    JACOBI_4096_THREADS(PROGRAMS),
    ALLOC(PROGRAMS),
    TOUCH(PROGRAMS),
    RESIDENT(PROGRAMS);

    enum Group {
        CORE,
        SWEEPS,
        PROGRAMS
    }

    /** Sets a workload up. Collective. */
    interface Setup {
        Workload of(Pe pe, long bytes);
    }

    final Group group;
    final long bytes;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a function without state.
    private final @Nullable Setup setup;

    /** A metric that {@link Jobs} or {@link BenchPe} measures in a way of its own. */
    Metric(Group group) {
        this.group = group;
        this.bytes = 0;
        this.setup = null;
    }

    Metric(Group group, long bytes, Function<Pe, Workload> setup) {
        this(group, bytes, (pe, _) -> setup.apply(pe));
    }

    Metric(Group group, long bytes, Setup setup) {
        this.group = group;
        this.bytes = bytes;
        this.setup = setup;
    }

    Workload setUp(Pe pe, long size) {
        return Objects.requireNonNull(setup, name()).of(pe, size);
    }

    /** The name that users see. */
    String id() {
        return idOf(this);
    }

    boolean hasPercentiles() {
        return id().endsWith("_latency");
    }

    /** Whether it runs on as many threads of one JVM as the others have PEs. */
    boolean onThreads() {
        return this == JACOBI_256_THREADS || this == JACOBI_4096_THREADS;
    }

    /**
     * The metrics that names of metrics or groups stand for, each once.
     *
     * @throws IllegalArgumentException if a name stands for none
     */
    static List<Metric> select(List<String> names) {
        return names.stream().flatMap(name -> named(name).stream()).distinct().toList();
    }

    /** Their names, with spaces between. */
    static String ids(List<Metric> metrics) {
        return metrics.stream().map(Metric::id).collect(Collectors.joining(" "));
    }

    /** One line for each group. */
    static String catalogue() {
        return Arrays.stream(Group.values())
                .map(group -> idOf(group) + ": " + ids(named(idOf(group))))
                .collect(Collectors.joining("\n"));
    }

    private static List<Metric> named(String name) {
        List<Metric> found = Arrays.stream(values())
                .filter(metric ->
                        List.of("all", metric.id(), idOf(metric.group)).contains(name))
                .toList();
        if (found.isEmpty()) {
            throw new IllegalArgumentException(
                    "there is no metric '" + name + "'. Name 'all', or groups or metrics of these:\n" + catalogue());
        }
        return found;
    }

    private static String idOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
