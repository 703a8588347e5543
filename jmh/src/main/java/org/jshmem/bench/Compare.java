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

    @Option(
            names = "--hosts",
            arity = "0",
            description = "Measure across two test hosts, beside Open MPI's OpenSHMEM: with one PE on each and with"
                    + " two, unless -n gives the total. It needs root and iproute2.")
    private boolean acrossHosts;

    @Option(names = "--svg", paramLabel = "FILE", description = "Where to draw the chart. Default: compare.svg.")
    private Path chart = Path.of("compare.svg");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Parameters(
            paramLabel = "METRIC",
            description = "Metrics or groups of shmembench that have peers. Default: core, or with --hosts all that"
                    + " it can measure.")
    private List<String> names = List.of();

    private final CommandLine line = Commands.of(this);
    private final @Nullable String remoteShell;
    private CPeers peers;

    private Compare(Path peers, @Nullable String remoteShell) {
        this.peers = new CPeers(peers);
        this.remoteShell = remoteShell;
    }

    /** The first argument is the script that runs a peer; the rest are the user's. */
    public static void main(String[] args) {
        CommandLine line = commandLine(Path.of(args[0]), System.getenv("REMOTE_SHELL"));
        System.exit(line.execute(Arrays.copyOfRange(args, 1, args.length)));
    }

    /** The remote shell is that of {@code scripts/test-hosts}, if this runs under it. */
    static CommandLine commandLine(Path peers, @Nullable String remoteShell) {
        return new Compare(peers, remoteShell).line;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        conditions.validate(line);
        Commands.require(line, rounds >= 1, "--rounds must be at least 1, not " + rounds);
        if (acrossHosts) {
            compareAcrossHosts();
        } else {
            compareOnThisHost();
        }
        return 0;
    }

    private void compareOnThisHost() throws IOException, InterruptedException {
        Commands.requireWritable(line, chart);
        Baseline other = baseline == null ? null : Baseline.in(baseline, line);
        List<Rounds> all = new ArrayList<>();
        for (Metric metric : Commands.metrics(line, names.isEmpty() ? List.of("core") : names)) {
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
    }

    private void compareAcrossHosts() throws IOException, InterruptedException {
        for (String option : List.of("--baseline", "--bind-to", "--profile", "--svg")) {
            Commands.require(line, !given(option), option + " is for one host: leave it out, or --hosts");
        }
        Commands.require(line, !given("--peers") || !chosen.contains(Choice.FLOOR), "there is no floor across hosts");
        Commands.require(line, conditions.pes % 2 == 0, "-n must be even with --hosts, not " + conditions.pes);
        List<Metric> metrics = names.isEmpty() ? TestHosts.METRICS : Commands.metrics(line, names);
        Commands.require(
                line,
                TestHosts.METRICS.containsAll(metrics),
                "--hosts measures only these: " + Metric.ids(TestHosts.METRICS));
        if (remoteShell == null) {
            throw new IOException("there are no test hosts: start this through scripts/compare");
        }
        conditions.hosts = new TestHosts(remoteShell, peers.libraries());
        peers = peers.acrossHosts();
        String gap = "";
        for (int pes : given("-n") ? List.of(conditions.pes) : TestHosts.JOB_SIZES) {
            conditions.pes = pes;
            List<Rounds> all = metrics.stream().map(Rounds::new).toList();
            Commands.print(
                    line, gap + conditions.during(() -> measure(all, null)).markdown());
            gap = "\n";
        }
    }

    private boolean given(String option) {
        return line.getParseResult().hasMatchedOption(option);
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
            if (metric.hasMpiCall() && !acrossHosts) {
                turns.add(() -> times.add(Rounds.MPI, peers.measure("mpi", conditions.pes, inC)));
            }
            turns.add(() -> times.add(Rounds.OSHMEM, peers.measure("oshmem", conditions.pes, inC)));
        }
        turns.add(() -> times.addAll(jobs.run(List.of(metric))));
        if (other != null && other.knows(metric)) {
            turns.add(() -> times.add(Rounds.BASELINE, other.measure(metric, conditions)));
        }
        if (metric.hasFloor() && chosen.contains(Choice.FLOOR) && !acrossHosts) {
            turns.add(() -> times.add(Rounds.FLOOR, peers.measure("floor", conditions.pes, inC)));
        }
        return turns;
    }

    private String caption() {
        Map<String, Object> host = Host.describe();
        return Report.format(
                "%d PEs%s%s%s%s%s, %d round%s. %s, %s CPUs, %s, %s.",
                conditions.pes,
                acrossHosts ? ", " + conditions.pes / 2 + " on each of two test hosts" : "",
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
