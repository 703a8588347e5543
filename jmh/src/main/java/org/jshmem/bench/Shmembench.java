package org.jshmem.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jshmem.Shmem;
import org.jshmem.bench.harness.Host;
import org.jshmem.bench.harness.Result;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code shmembench}. */
@Command(
        name = "shmembench",
        description = "Measures JShmem on this machine, and checks every result.",
        mixinStandardHelpOptions = true,
        sortOptions = false)
final class Shmembench implements Callable<Integer> {
    private static final long MIB = 1 << 20;

    @Mixin
    private Conditions conditions = new Conditions();

    @Option(names = "--format", paramLabel = "table|csv|json", description = "Default: by the file's ending, or table.")
    private Report.@Nullable Format format;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write the report there, not to standard output.")
    private @Nullable Path output;

    @Option(names = "--max-mib", paramLabel = "N", description = "The largest size in a sweep, in MiB. Default: 64.")
    private int largestMib = 64;

    @Option(names = "--brief", description = "Run just long enough to check the results. The figures mean little.")
    private boolean brief;

    @Parameters(paramLabel = "METRIC", description = "Metrics, groups or 'all'. Default: core sweeps.")
    private List<String> names = List.of("core", "sweeps");

    private final CommandLine line = Commands.of(this);

    private Shmembench() {
        line.getCommandSpec().version("shmembench, " + Shmem.name());
        line.getCommandSpec().usageMessage().footer("", Metric.catalogue());
    }

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new Shmembench().line;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        conditions.validate(line);
        Commands.require(line, largestMib >= 1, "--max-mib must be at least 1, not " + largestMib);
        Commands.requireWritable(line, output);
        List<Metric> metrics = withTimer(Commands.metrics(line, names));

        Map<String, Object> settings = conditions.describe();
        settings.put("brief", brief);
        settings.put("started", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
        List<Result> results = new ArrayList<>();
        try {
            conditions.during(() -> measure(metrics, results));
        } finally {
            // What was measured before a failure is still right.
            if (!results.isEmpty()) {
                write(new Report(Host.describe(), settings, results).as(chosenFormat()));
            }
        }
        return 0;
    }

    /** Percentiles cannot be read without the timer's own cost. */
    private static List<Metric> withTimer(List<Metric> metrics) {
        List<Metric> all = new ArrayList<>(metrics);
        if (!all.contains(Metric.TIMER) && all.stream().anyMatch(Metric::hasPercentiles)) {
            all.addFirst(Metric.TIMER);
        }
        return all;
    }

    private List<Result> measure(List<Metric> metrics, List<Result> results) throws IOException, InterruptedException {
        Jobs jobs = new Jobs(conditions, brief, largestMib * MIB, CPeers.installed(), line.getErr());
        int started = 0;
        for (List<Metric> job : jobs.plan(metrics)) {
            started += job.size();
            line.getErr().println("[" + started + "/" + metrics.size() + "] " + Metric.ids(job));
            results.addAll(jobs.run(job));
        }
        return results;
    }

    private Report.Format chosenFormat() {
        if (format != null) {
            return format;
        }
        for (Report.Format candidate : Report.Format.values()) {
            if (String.valueOf(output).toUpperCase(Locale.ROOT).endsWith("." + candidate)) {
                return candidate;
            }
        }
        return Report.Format.TABLE;
    }

    private void write(String report) throws IOException {
        if (output == null) {
            Commands.print(line, report);
        } else {
            Files.writeString(output, report);
        }
    }
}
