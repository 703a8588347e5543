package org.jshmem.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jshmem.bench.Comparison.Row;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code scripts/compare}. */
@Command(
        name = "compare",
        description = "Runs JShmem, Open MPI's OpenSHMEM and bare C in turns, and prints a Markdown table.",
        sortOptions = false)
final class Compare implements Callable<Integer> {
    private static final int CONTESTANTS = 3;

    @Mixin
    private Conditions conditions = new Conditions();

    @Option(
            names = {"-r", "--rounds"},
            paramLabel = "N",
            description = "How often to measure each metric. Default: 3.")
    private int rounds = 3;

    @Option(names = "--svg", paramLabel = "FILE", description = "Where to draw the chart. Default: compare.svg.")
    private Path chart = Path.of("compare.svg");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Parameters(paramLabel = "METRIC", description = "Metrics of shmembench's group 'core'. Default: all of them.")
    private List<String> names = List.of("core");

    private final CommandLine line = Commands.of(this);
    private final Path peers;

    private Compare(Path peers) {
        this.peers = peers;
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
        List<Row> rows = new ArrayList<>();
        for (Metric metric : Commands.metrics(line, names)) {
            Commands.require(
                    line, metric.group == Metric.Group.CORE, "the peers have no " + metric.id() + ": use shmembench");
            rows.add(new Row(metric, new ArrayList<>(), new ArrayList<>(), new ArrayList<>()));
        }
        Comparison comparison = conditions.during(() -> measure(rows));
        Commands.print(line, comparison.markdown());
        Files.writeString(chart, Chart.of(comparison));
        line.getErr().println("The chart is in " + chart);
        return 0;
    }

    private Comparison measure(List<Row> rows) throws IOException, InterruptedException {
        Jobs jobs = new Jobs(conditions, false, 0, line.getErr());
        for (int round = 0; round < rounds; round++) {
            for (Row row : rows) {
                // Each round has another go first.
                for (int turn = round; turn < round + CONTESTANTS; turn++) {
                    switch (turn % CONTESTANTS) {
                        case 0 -> row.openMpi().add(peer("oshmem", row.metric()));
                        case 1 ->
                            row.jshmem()
                                    .add(jobs.run(List.of(row.metric()))
                                            .getFirst()
                                            .value());
                        default -> row.floor().add(peer("floor", row.metric()));
                    }
                }
                line.getErr()
                        .println(Report.format(
                                "[round %d/%d] %-20s JShmem %,.2f, Open MPI %,.2f, floor %,.2f ns",
                                round + 1,
                                rounds,
                                row.metric().id(),
                                row.jshmem().getLast(),
                                row.openMpi().getLast(),
                                row.floor().getLast()));
            }
        }
        return new Comparison(caption(), rows);
    }

    private double peer(String peer, Metric metric) throws IOException, InterruptedException {
        String id = (metric == Metric.GUPS_BATCH ? Metric.GUPS : metric).id(); // The peers have no batch call.
        Process process = new ProcessBuilder(peers.toString(), peer, Integer.toString(conditions.pes), id)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        int status = process.waitFor();
        List<String> figures =
                output.lines().filter(text -> text.startsWith(id + "\t")).toList();
        if (status != 0 || figures.size() != 1) {
            throw new IOException(
                    ("the peer '" + peer + "' gave no figure for " + id + ", and status " + status + "\n" + output)
                            .strip());
        }
        return Double.parseDouble(figures.getFirst().substring(id.length()));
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
