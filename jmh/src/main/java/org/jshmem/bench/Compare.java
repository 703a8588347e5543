package org.jshmem.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jshmem.bench.harness.Host;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code scripts/compare}. */
@Command(
        name = "compare",
        description = "Runs JShmem and its peers in turns, and prints Markdown tables.",
        sortOptions = false)
final class Compare implements Callable<Integer> {
    enum Choice {
        OPENMPI,
        FLOOR,
        NONE
    }

    private interface Turn {
        void take() throws IOException, InterruptedException;
    }

    @Mixin
    private Conditions conditions = new Conditions();

    @Option(
            names = {"-r", "--rounds"},
            paramLabel = "N",
            description = "How often to measure each metric. Default: 3.")
    private int rounds = 3;

    @Option(
            names = "--peers",
            split = ",",
            paramLabel = "openmpi|floor|none",
            description = "The peers of the groups core and cold. Default: openmpi,floor.")
    private List<Choice> chosen = List.of(Choice.OPENMPI, Choice.FLOOR);

    @Option(
            names = "--baseline",
            paramLabel = "DIR",
            description = "Also run the JShmem that is built or installed there.")
    private @Nullable Path baseline;

    @Option(names = "--svg", paramLabel = "FILE", description = "Where to draw the chart. Default: compare.svg.")
    private Path chart = Path.of("compare.svg");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Parameters(paramLabel = "METRIC", description = "Metrics or groups of shmembench that have peers. Default: core.")
    private List<String> names = List.of("core");

    private final CommandLine line = Commands.of(this);
    private final CPeers peers;

    private Compare(Path peers) {
        this.peers = new CPeers(peers);
    }

    /** The first argument is the script that runs a peer; the rest are the user's. */
    public static void main(String[] args) {
        System.exit(commandLine(Path.of(args[0])).execute(Arrays.copyOfRange(args, 1, args.length)));
    }

    static CommandLine commandLine(Path peers) {
        return new Compare(peers).line;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        conditions.validate(line);
        Commands.require(line, rounds >= 1, "--rounds must be at least 1, not " + rounds);
        Commands.requireWritable(line, chart);
        Baseline other = baseline == null ? null : Baseline.in(baseline, line);
        List<Rounds> all = new ArrayList<>();
        for (Metric metric : Commands.metrics(line, names)) {
            boolean hasOwnPeers = !metric.peers.isEmpty();
            Commands.require(
                    line, metric.hasFloor() || hasOwnPeers, "the peers have no " + metric.id() + ": use shmembench");
            all.add(new Rounds(metric));
        }
        Comparison comparison = conditions.during(() -> measure(all, other));
        Commands.print(line, comparison.markdown());
        if (!comparison.rows().isEmpty()) {
            Files.writeString(chart, Chart.of(comparison));
            line.getErr().println("The chart is in " + chart);
        }
        return 0;
    }

    private Comparison measure(List<Rounds> all, @Nullable Baseline other) throws IOException, InterruptedException {
        Jobs jobs = new Jobs(conditions, false, 0, peers, line.getErr());
        for (int round = 0; round < rounds; round++) {
            for (Rounds times : all) {
                List<Turn> turns = turns(times, jobs, other);
                Collections.rotate(turns, -round); // Each round has another go first.
                for (Turn turn : turns) {
                    turn.take();
                }
                line.getErr().println("[round " + (round + 1) + "/" + rounds + "] " + times.latest());
            }
        }
        return new Comparison(
                caption(),
                all.stream().flatMap(times -> times.row().stream()).toList(),
                all.stream().flatMap(times -> times.pairings().stream()).toList());
    }

    private List<Turn> turns(Rounds times, Jobs jobs, @Nullable Baseline other) {
        Metric metric = times.metric;
        String inC = metric.plainForm().id();
        List<Turn> turns = new ArrayList<>();
        if (metric.hasFloor() && chosen.contains(Choice.OPENMPI)) {
            if (metric.hasMpiCall()) {
                turns.add(() -> times.add(Rounds.MPI, peers.measure("mpi", conditions.pes, inC)));
            }
            turns.add(() -> times.add(Rounds.OSHMEM, peers.measure("oshmem", conditions.pes, inC)));
        }
        turns.add(() -> times.addAll(jobs.run(List.of(metric))));
        if (other != null && other.knows(metric)) {
            turns.add(() -> times.add(Rounds.BASELINE, other.measure(metric, conditions)));
        }
        if (metric.hasFloor() && chosen.contains(Choice.FLOOR)) {
            turns.add(() -> times.add(Rounds.FLOOR, peers.measure("floor", conditions.pes, inC)));
        }
        return turns;
    }

    private String caption() {
        Map<String, Object> host = Host.describe();
        return Report.format(
                "%d PEs%s%s%s%s, %d round%s. %s, %s CPUs, %s, %s.",
                conditions.pes,
                conditions.bound() ? "" : ", JShmem's unbound",
                conditions.mixed ? ", mixed JIT profiles" : "",
                conditions.busy ? ", beside a busy process" : "",
                conditions.jvmOptions.isEmpty() ? "" : ", " + String.join(" ", conditions.jvmOptions),
                rounds,
                rounds == 1 ? "" : "s",
                host.get("cpu"),
                host.get("cpus"),
                host.get("os"),
                host.get("jdk"));
    }
}
