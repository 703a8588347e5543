package org.jshmem.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jshmem.bench.harness.Result;
import org.jshmem.bench.messages.AgronaTraffic;
import org.jshmem.launcher.Job;
import org.jshmem.launcher.JobBuilder;
import org.jshmem.launcher.LaunchException;
import org.jshmem.launcher.Program;

/** Runs the jobs that measure JShmem, and collects their figures. Whatever else they print goes to the log. */
final class Jobs {
    static final String CLASS_PATH = System.getProperty("java.class.path");

    private final Conditions conditions;
    private final boolean brief;
    private final long largest;
    private final CPeers cPeers;
    private final PrintWriter log;
    private final Launches launches;

    /** Sweeps end at {@code largest} bytes. */
    Jobs(Conditions conditions, boolean brief, long largest, CPeers cPeers, PrintWriter log) {
        this.conditions = conditions;
        this.brief = brief;
        this.largest = largest;
        this.cPeers = cPeers;
        this.log = log;
        this.launches = new Launches(conditions, brief, log);
    }

    /** A job for each metric, so that none shapes the JIT's code for the next. A brief run shares what it can. */
    List<List<Metric>> plan(List<Metric> metrics) {
        List<List<Metric>> jobs = new ArrayList<>();
        for (Metric metric : metrics) {
            if (!brief
                    || jobs.isEmpty()
                    || needsOwnJob(metric)
                    || needsOwnJob(jobs.getLast().getFirst())) {
                jobs.add(new ArrayList<>());
            }
            jobs.getLast().add(metric);
        }
        return jobs;
    }

    /** Runs one job of a {@link #plan}. Each metric's figures are followed by its peers', and by its ratio. */
    List<Result> run(List<Metric> metrics) throws IOException, InterruptedException {
        Metric first = metrics.getFirst();
        if (first == Metric.HELLO) {
            return launches.hello();
        }
        if (first.group == Metric.Group.COLD) {
            return launches.cold(first);
        }
        if (first.isKernel()) {
            return withRatio(KernelLaunches.kernel(first, brief, launches));
        }
        if (first == Metric.SLOWEST_PE) {
            return KernelLaunches.slowestPe(conditions.pes, brief, launches);
        }
        if (first.isGlobalProgram()) {
            return withRatio(GlobalProgram.of(first).measure(first, conditions.pes, brief, launches));
        }
        if (first.isWholeProgram()) {
            return withRatio(WholeProgram.of(first).measure(first, conditions.pes, brief, launches, cPeers, log));
        }
        if (first.isRecordProgram()) {
            return new RecordPrograms(first, conditions.pes, brief, launches).measure();
        }
        if (first.isGroupBy()) {
            return withRatio(GroupBy.measure(first, conditions.pes, brief, launches));
        }
        List<Result> measured = inOneJob(metrics);
        List<Result> results = new ArrayList<>();
        for (Metric metric : metrics) {
            List<Result> figures = new ArrayList<>(named(metric.id(), measured));
            for (Peer peer : metric.peers) {
                String id = metric.idOf(peer);
                switch (peer) {
                    case Peer.InJava _, Peer.Twin _ -> figures.addAll(named(id, measured));
                    case Peer.InC _ -> {
                        Optional<Finished> run = cPeers.program(id, conditions.pes, List.of(), log);
                        if (run.isPresent()) {
                            figures.add(
                                    Result.median(id, metric.bytes, run.get().figure(id)));
                        }
                    }
                }
            }
            results.addAll(metric.peers.isEmpty() ? figures : withRatio(figures));
        }
        return results;
    }

    /** Adds the first figure's ratio to the least of the others of its kind, if there are any. */
    static List<Result> withRatio(List<Result> figures) {
        Result own = figures.getFirst();
        List<Result> all = new ArrayList<>(figures);
        figures.stream()
                .skip(1)
                .filter(figure -> figure.statistic().equals(own.statistic()))
                .min(Comparator.comparingDouble(Result::value))
                .ifPresent(best -> all.add(new Result(
                        own.metric(), own.bytes(), "ratio", own.value() / best.value(), "times " + best.metric())));
        return all;
    }

    private static List<Result> named(String id, List<Result> results) {
        return results.stream().filter(result -> result.metric().equals(id)).toList();
    }

    private List<Result> inOneJob(List<Metric> metrics) throws IOException, InterruptedException {
        boolean onThreads = metrics.getFirst().onThreads();
        // Mixing would count as resident memory, and threads do not use the library.
        boolean mixed = conditions.mixed && !onThreads && metrics.getFirst() != Metric.RESIDENT;
        BenchPe.Task task = new BenchPe.Task(brief, mixed, conditions.pes, largest, metrics);
        JobOutput lines = new JobOutput(log);
        JobBuilder builder = Job.builder(Program.mainClass(CLASS_PATH, BenchPe.class.getName()))
                .pes(onThreads ? 1 : conditions.pes)
                .bindToCores(conditions.bound() && !onThreads)
                .jvmOptions(conditions.jvmOptions.toArray(String[]::new))
                .arguments(task.toArguments().toArray(String[]::new))
                .output(lines)
                .error(lines);
        if (conditions.hosts != null) {
            conditions.hosts.place(builder, conditions.pes);
        }
        if (metrics.contains(Metric.AXPY_VECTOR)) {
            builder.jvmOptions("--add-modules=jdk.incubator.vector");
        }
        if (metrics.stream().anyMatch(metric -> metric.group == Metric.Group.MESSAGES)) {
            builder.jvmOptions(AgronaTraffic.JVM_OPTIONS.toArray(String[]::new));
        }
        if (conditions.profile != null) {
            builder.profile(conditions.profile.resolve(metrics.getFirst().id()));
        }
        try (Job job = builder.start()) {
            requireSuccess(metrics, job.waitFor().status());
        } catch (LaunchException e) {
            throw new IOException(e.getMessage(), e);
        }
        return lines.results();
    }

    private static boolean needsOwnJob(Metric metric) {
        return metric == Metric.HELLO
                || metric.group == Metric.Group.COLD
                || metric.isWholeProgram()
                || metric.isGlobalProgram()
                || metric.isGroupBy()
                || metric.isRecordProgram()
                || metric == Metric.RESIDENT
                || metric == Metric.SLOWEST_PE
                || metric.isKernel()
                || metric.onThreads();
    }

    static void requireSuccess(List<Metric> metrics, int status) throws IOException {
        if (status != 0) {
            throw new IOException("the job for " + Metric.ids(metrics) + " failed with status " + status);
        }
    }
}
