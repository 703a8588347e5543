package org.jshmem.bench;

import java.io.IOException;
import java.util.List;
import org.jshmem.bench.global.ConjugateGradientOnPes;
import org.jshmem.bench.global.HistogramOnPes;
import org.jshmem.bench.global.PageRankOnPes;
import org.jshmem.bench.global.TasksOnPes;
import org.jshmem.bench.harness.Result;
import org.jshmem.bench.twins.ConjugateGradientOnThreads;
import org.jshmem.bench.twins.HistogramOnThreads;
import org.jshmem.bench.twins.PageRankOnThreads;
import org.jshmem.bench.twins.TasksOnStream;

/**
 * A program on global arrays or {@code forEach}, and its twin in one JVM. Both must print the same checksum. They are
 * timed from launch to exit, unless they time themselves.
 *
 * @param sizes the arguments of both; a whole program then takes 4 to 5 s on two PEs
 * @param briefSizes those for a run that only checks
 */
record GlobalProgram(Class<?> onPes, Class<?> twin, String sizes, String briefSizes) {
    static final Peer STREAM = new Peer.Twin("stream");

    static GlobalProgram of(Metric metric) {
        return switch (metric) {
            case FOR_EACH_EMPTY ->
                new GlobalProgram(TasksOnPes.class, TasksOnStream.class, "100000000 0 101", "1000 0 1");
            case FOR_EACH_UNEVEN ->
                new GlobalProgram(TasksOnPes.class, TasksOnStream.class, "200 2000000 5", "200 99 1");
            case PROGRAM_PAGERANK ->
                new GlobalProgram(PageRankOnPes.class, PageRankOnThreads.class, "2000000 60", "999 3");
            case PROGRAM_CG ->
                new GlobalProgram(ConjugateGradientOnPes.class, ConjugateGradientOnThreads.class, "140 260", "9 3");
            case PROGRAM_HISTOGRAM ->
                new GlobalProgram(HistogramOnPes.class, HistogramOnThreads.class, "4000000 5000", "999 3");
            default -> throw new IllegalArgumentException(metric.id());
        };
    }

    /** The PEs' time, then the twin's. */
    List<Result> measure(Metric metric, int pes, boolean brief, Launches launches)
            throws IOException, InterruptedException {
        List<String> arguments = List.of((brief ? briefSizes : sizes).split(" ", -1));
        Finished own = launches.launch(metric, launches.isAskedToBind(), onPes, arguments);
        Finished other = Launches.onThreads(pes, List.of(), twin, arguments);

        String twinsId = metric.idOf(metric.peers.getFirst());
        WholeProgram.requireSameChecksum(own, other, twinsId);
        return List.of(Result.median(metric.id(), 0, nanosOf(own)), Result.median(twinsId, 0, nanosOf(other)));
    }

    private double nanosOf(Finished run) throws IOException {
        return onPes == TasksOnPes.class ? run.figure("nanos") : run.nanos();
    }
}
