package org.jshmem.bench;

import static org.jshmem.bench.Metric.Group.ARRAYS;
import static org.jshmem.bench.Metric.Group.COLD;
import static org.jshmem.bench.Metric.Group.CORE;
import static org.jshmem.bench.Metric.Group.DOMAINS;
import static org.jshmem.bench.Metric.Group.GLOBAL;
import static org.jshmem.bench.Metric.Group.LOOPS;
import static org.jshmem.bench.Metric.Group.MESSAGES;
import static org.jshmem.bench.Metric.Group.PROGRAMS;
import static org.jshmem.bench.Metric.Group.RECORDS;
import static org.jshmem.bench.Metric.Group.SWEEPS;
import static org.jshmem.bench.Peer.inJava;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jshmem.bench.domain.Exchanges;
import org.jshmem.bench.global.GlobalLoops;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;
import org.jshmem.bench.loops.ArrayLoops;
import org.jshmem.bench.loops.RemoteLoops;
import org.jshmem.bench.loops.SymmetricLoops;
import org.jshmem.bench.messages.AeronTraffic;
import org.jshmem.bench.messages.AgronaTraffic;
import org.jshmem.bench.messages.Histogram;
import org.jshmem.bench.messages.MailboxTraffic;
import org.jshmem.bench.messages.RecordTraffic;
import org.jshmem.bench.messages.Traffic;
import org.jshmem.bench.records.Routes;
import org.jshmem.bench.workloads.ArrayCollectives;
import org.jshmem.bench.workloads.BlockWorkloads;
import org.jshmem.bench.workloads.Jacobi;
import org.jshmem.bench.workloads.RaggedExchanges;
import org.jshmem.bench.workloads.RandomUpdates;
import org.jshmem.bench.workloads.WordWorkloads;
import org.jspecify.annotations.Nullable;

/** Everything that can be measured, in the order of a report. */
enum Metric {
    PUT8_QUIET(CORE, 8, WordWorkloads::put8Quiet),
    PUT8_RATE(CORE, 8, WordWorkloads::put8Rate),
    PUT8_RATE_ON(CORE, 8, WordWorkloads::put8RateOn),
    GET8(CORE, 8, WordWorkloads::get8),
    GET8_ON(CORE, 8, WordWorkloads::get8On),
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

    COLD_BARRIER(COLD),
    COLD_PINGPONG(COLD),
    COLD_ALLREDUCE_8(COLD),
    COLD_ALLREDUCE_1M(COLD),

    STENCIL(LOOPS, 0, SymmetricLoops::stencil, inJava("array", ArrayLoops::stencil)),
    DISTANCE(LOOPS, 0, SymmetricLoops::distance, inJava("array", ArrayLoops::distance)),
    GATHER(LOOPS, 0, SymmetricLoops::gather, inJava("array", ArrayLoops::gather)),
    HISTOGRAM(LOOPS, 0, SymmetricLoops::histogram, inJava("array", ArrayLoops::histogram)),
    AXPY(LOOPS, 0, SymmetricLoops::axpy, inJava("array", ArrayLoops::axpy)),
    AXPY_VECTOR(LOOPS, 0, SymmetricLoops::axpyInVectors, inJava("array", ArrayLoops::axpy)),
    ATOMIC_ADD_128M(LOOPS, 8, RemoteLoops::addAtRandom, inJava("varhandle", RemoteLoops::addAtRandomByVarHandle)),
    PUT_BLOCKS_2(LOOPS, 0, RemoteLoops::putPairsAsBlocks, inJava("puts", RemoteLoops::putPairsSingly)),
    KERNEL_STENCIL27(LOOPS, KernelLaunches.ARRAY),
    KERNEL_STENCIL27_FIRST(LOOPS, KernelLaunches.ARRAY),
    KERNEL_D3Q19(LOOPS, KernelLaunches.ARRAY),
    KERNEL_D3Q19_FIRST(LOOPS, KernelLaunches.ARRAY),
    KERNEL_SPARSE(LOOPS, KernelLaunches.ARRAY),
    KERNEL_SPARSE_FIRST(LOOPS, KernelLaunches.ARRAY),

    GLOBAL_GET(GLOBAL, 0, GlobalLoops.GET::onGlobalArray, inJava("array", GlobalLoops.GET::onJavaArray)),
    GLOBAL_GET_RANDOM(
            GLOBAL, 0, GlobalLoops.GET_RANDOM::onGlobalArray, inJava("array", GlobalLoops.GET_RANDOM::onJavaArray)),
    GLOBAL_SET(GLOBAL, 0, GlobalLoops.SET::onGlobalArray, inJava("array", GlobalLoops.SET::onJavaArray)),
    GLOBAL_SET_RANDOM(
            GLOBAL, 0, GlobalLoops.SET_RANDOM::onGlobalArray, inJava("array", GlobalLoops.SET_RANDOM::onJavaArray)),
    GLOBAL_ATOMIC_ADD(
            GLOBAL, 0, GlobalLoops.ATOMIC_ADD::onGlobalArray, inJava("array", GlobalLoops.ATOMIC_ADD::onJavaArray)),
    GLOBAL_ATOMIC_ADD_RANDOM(
            GLOBAL,
            0,
            GlobalLoops.ATOMIC_ADD_RANDOM::onGlobalArray,
            inJava("array", GlobalLoops.ATOMIC_ADD_RANDOM::onJavaArray)),
    FOR_EACH_EMPTY(GLOBAL, GlobalProgram.STREAM),
    FOR_EACH_UNEVEN(GLOBAL, GlobalProgram.STREAM),
    PROGRAM_PAGERANK(GLOBAL, WholeProgram.THREADS),
    PROGRAM_CG(GLOBAL, WholeProgram.THREADS),
    PROGRAM_HISTOGRAM(GLOBAL, WholeProgram.THREADS),

    EXCHANGE_2D(DOMAINS, Exchanges.SQUARE_BYTES, Exchanges.ofSquares(false), new Peer.InC("sendrecv")),
    EXCHANGE_2D_PERIODIC(DOMAINS, Exchanges.SQUARE_BYTES, Exchanges.ofSquares(true), new Peer.InC("sendrecv")),
    EXCHANGE_3D(DOMAINS, Exchanges.CUBE_BYTES, Exchanges.ofCubes(false), new Peer.InC("sendrecv")),
    EXCHANGE_3D_PERIODIC(DOMAINS, Exchanges.CUBE_BYTES, Exchanges.ofCubes(true), new Peer.InC("sendrecv")),
    PROGRAM_DOMAIN_2D(DOMAINS, WholeProgram.MPI, WholeProgram.THREADS),
    PROGRAM_DOMAIN_3D(DOMAINS, WholeProgram.MPI, WholeProgram.THREADS),
    PROGRAM_DOMAIN_PLAIN(DOMAINS, WholeProgram.MPI, WholeProgram.THREADS),

    ALLREDUCE_ARRAY(
            ARRAYS,
            ArrayCollectives.BYTES,
            ArrayCollectives::allreduce,
            inJava("staged", ArrayCollectives::stagedAllreduce)),
    BCAST_ARRAY(
            ARRAYS,
            ArrayCollectives.BYTES,
            ArrayCollectives::broadcast,
            inJava("staged", ArrayCollectives::stagedBroadcast)),
    COLLECT_ARRAY(
            ARRAYS,
            ArrayCollectives.BYTES,
            ArrayCollectives::collect,
            inJava("staged", ArrayCollectives::stagedCollect)),
    ALLTOALLV_64K(
            ARRAYS, RaggedExchanges.PART_BYTES, RaggedExchanges::alltoallv, inJava("staged", RaggedExchanges::staged)),

    MAILBOX_ROUND_TRIP(
            MESSAGES,
            Traffic.SMALL_BYTES,
            MailboxTraffic::roundTrip,
            inJava("agrona", AgronaTraffic::roundTrip),
            inJava("aeron", AeronTraffic::roundTrip)),
    MAILBOX_RATE_32(
            MESSAGES,
            Traffic.SMALL_BYTES,
            MailboxTraffic::smallRate,
            inJava("agrona", AgronaTraffic::smallRate),
            inJava("aeron", AeronTraffic::smallRate)),
    MAILBOX_TRY_RATE_32(
            MESSAGES, Traffic.SMALL_BYTES, MailboxTraffic::smallTryRate, inJava("send", MailboxTraffic::smallRate)),
    MAILBOX_RATE_1K(
            MESSAGES,
            Traffic.LARGE_BYTES,
            MailboxTraffic::largeRate,
            inJava("agrona", AgronaTraffic::largeRate),
            inJava("aeron", AeronTraffic::largeRate)),
    MAILBOX_HISTOGRAM(MESSAGES, 8, Histogram::inCache, new Peer.InC("atomics")),
    MAILBOX_HISTOGRAM_128M(MESSAGES, 8, Histogram::inMemory, new Peer.InC("atomics")),
    GROUP_BY(MESSAGES, GroupBy.STREAMS, GroupBy.CONCURRENT),
    GROUP_BY_1M(MESSAGES, GroupBy.STREAMS, GroupBy.CONCURRENT),

    RECORD_RATE(RECORDS, Traffic.SMALL_BYTES, RecordTraffic::recordRate, inJava("fields", RecordTraffic::fieldsRate)),
    RECORD_ROUND_TRIP(
            RECORDS,
            Traffic.SMALL_BYTES,
            RecordTraffic::recordRoundTrip,
            inJava("fields", RecordTraffic::fieldsRoundTrip)),
    ROUTE_1M(RECORDS, Routes.BYTES, Routes::route, inJava("packed", Routes::packed)),
    RECORD_FIRST(RECORDS),
    LINES(RECORDS, GroupBy.STREAMS),
    JOIN(RECORDS, GroupBy.STREAMS, GroupBy.CONCURRENT),

    TIMER(SWEEPS),
    PUT_LATENCY(SWEEPS, 0, BlockWorkloads::put),
    GET_LATENCY(SWEEPS, 0, BlockWorkloads::get),
    PUT_BANDWIDTH(SWEEPS, 0, BlockWorkloads::putWindow),
    GET_BANDWIDTH(SWEEPS, 0, BlockWorkloads::getWindow),
    ALLREDUCE_LATENCY(SWEEPS, 0, BlockWorkloads::allreduce),
    BCAST_LATENCY(SWEEPS, 0, BlockWorkloads::broadcast),

    PROGRAM_JACOBI(PROGRAMS, WholeProgram.MPI, WholeProgram.THREADS),
    PROGRAM_JACOBI_PLAIN(PROGRAMS, WholeProgram.MPI, WholeProgram.THREADS),
    PROGRAM_SORT(PROGRAMS, WholeProgram.MPI, WholeProgram.THREADS),
    PROGRAM_GUPS(PROGRAMS, WholeProgram.MPI, WholeProgram.THREADS),
    JACOBI_256(PROGRAMS, 0, pe -> Jacobi.OnPes.workload(pe, 256)),
    JACOBI_256_THREADS(PROGRAMS),
    JACOBI_4096(PROGRAMS, 0, pe -> Jacobi.OnPes.workload(pe, 4096)),
    JACOBI_4096_THREADS(PROGRAMS),
    ALLOC(PROGRAMS),
    TOUCH(PROGRAMS),
    RESIDENT(PROGRAMS),
    SLOWEST_PE(PROGRAMS);

    enum Group {
        CORE,
        COLD,
        LOOPS,
        GLOBAL,
        DOMAINS,
        ARRAYS,
        MESSAGES,
        RECORDS,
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

    @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable list of records.
    final List<Peer> peers;

    /** A metric that {@link Jobs} or {@link BenchPe} measures in a way of its own. */
    Metric(Group group, Peer... peers) {
        this.group = group;
        this.bytes = 0;
        this.setup = null;
        this.peers = List.of(peers);
    }

    Metric(Group group, long bytes, Function<Pe, Workload> setup, Peer... peers) {
        this(group, bytes, (pe, _) -> setup.apply(pe), peers);
    }

    Metric(Group group, long bytes, Setup setup, Peer... peers) {
        this.group = group;
        this.bytes = bytes;
        this.setup = setup;
        this.peers = List.of(peers);
    }

    Workload setUp(Pe pe, long size) {
        return Objects.requireNonNull(setup, name()).of(pe, size);
    }

    /** The name that users see. */
    String id() {
        return lowerCase(this);
    }

    /** The name of a peer's figure. */
    String idOf(Peer peer) {
        return id() + "_" + peer.name();
    }

    /** Whether {@code peers/run} measures it on OpenSHMEM and on the floor. */
    boolean hasFloor() {
        return group == CORE || group == COLD;
    }

    /** Whether {@code peers/run} also measures it through MPI's own call. */
    boolean hasMpiCall() {
        return hasFloor() && id().matches("(cold_)?(barrier|allreduce|bcast|alltoall).*");
    }

    /** The metric that it is another way to write, and whose C loop it shares. Most are their own. */
    Metric plainForm() {
        return switch (this) {
            case PUT8_RATE_ON -> PUT8_RATE;
            case GET8_ON -> GET8;
            case GUPS_BATCH -> GUPS;
            default -> this;
        };
    }

    boolean isWholeProgram() {
        return peers.contains(WholeProgram.THREADS);
    }

    boolean isGlobalProgram() {
        return group == GLOBAL && setup == null;
    }

    boolean isKernel() {
        return id().startsWith("kernel_");
    }

    boolean isGroupBy() {
        return this == GROUP_BY || this == GROUP_BY_1M;
    }

    boolean isRecordProgram() {
        return group == RECORDS && setup == null;
    }

    boolean hasPercentiles() {
        return id().endsWith("_latency") || this == MAILBOX_ROUND_TRIP;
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
                .map(group -> lowerCase(group) + ": " + ids(named(lowerCase(group))))
                .collect(Collectors.joining("\n"));
    }

    private static List<Metric> named(String name) {
        List<Metric> found = Arrays.stream(values())
                .filter(metric ->
                        List.of("all", metric.id(), lowerCase(metric.group)).contains(name))
                .toList();
        if (found.isEmpty()) {
            throw new IllegalArgumentException(
                    "there is no metric '" + name + "'. Name 'all', or groups or metrics of these:\n" + catalogue());
        }
        return found;
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
