package org.jshmem.bench.jmh;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jshmem.bench.harness.Statistics;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs each benchmark from this clone and from another, a fork of each in turn. */
final class BesideBaseline {
    private static final String CLASS_PATH = "java.class.path";
    private static final int DEFAULT_FORKS = 3;

    private final CommandLineOptions given;
    private final List<String> names;

    /** The scores of each fork, by the benchmark's name and parameters. */
    private final Map<String, List<Double>> ours = new LinkedHashMap<>();

    private final Map<String, List<Double>> theirs = new LinkedHashMap<>();

    private BesideBaseline(CommandLineOptions given) throws NoBenchmarksException {
        this.given = given;
        this.names = BenchmarkList.defaultList()
                .find(
                        OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT),
                        given.getIncludes(),
                        given.getExcludes())
                .stream()
                .map(BenchmarkListEntry::getUsername)
                .distinct()
                .toList();
        if (names.isEmpty()) {
            throw new NoBenchmarksException();
        }
    }

    /** A Markdown table of the two scores and their ratio. */
    static String compare(Path clone, CommandLineOptions given) throws CommandLineOptionException, RunnerException {
        Path lib = clone.toAbsolutePath().resolve("jmh/target/lib");
        if (!Files.isDirectory(lib.resolve("jmh"))) {
            throw new CommandLineOptionException(
                    "there are no benchmarks in '" + clone + "': name a clone in which scripts/jmh has run");
        }
        return new BesideBaseline(given).measure(lib + "/*:" + lib + "/jmh/*");
    }

    private String measure(String baseline) throws CommandLineOptionException, RunnerException {
        Benchmarks.withDefaults(given); // It refuses -f 0.
        String own = System.getProperty(CLASS_PATH);
        int turns = 2 * given.getForkCount().orElse(DEFAULT_FORKS);
        try {
            for (String name : names) {
                System.err.println(name);
                for (int turn = 0; turn < turns; turn++) {
                    boolean isOurs = (turn + 1) / 2 % 2 == 0; // A B B A, so that each goes first as often.
                    System.setProperty(CLASS_PATH, isOurs ? own : baseline); // JMH gives it to the fork.
                    fork(name, isOurs ? ours : theirs);
                }
            }
        } finally {
            System.setProperty(CLASS_PATH, own);
        }
        return table();
    }

    private void fork(String name, Map<String, List<Double>> scores)
            throws CommandLineOptionException, RunnerException {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .parent(Benchmarks.withDefaults(given))
                .forks(1)
                .verbosity(VerboseMode.SILENT);
        // A pattern to include would add to the user's.
        names.stream()
                .filter(other -> !other.equals(name))
                .forEach(other -> options.exclude(Pattern.quote(other) + "$"));
        for (RunResult result : new Runner(options.build()).run()) {
            StringBuilder label =
                    new StringBuilder(name.substring(getClass().getPackageName().length() + 1));
            result.getParams()
                    .getParamsKeys()
                    .forEach(key ->
                            label.append(" " + key + "=" + result.getParams().getParam(key)));
            label.append(", ").append(result.getPrimaryResult().getScoreUnit());
            scores.computeIfAbsent(label.toString(), _ -> new ArrayList<>())
                    .add(result.getPrimaryResult().getScore());
        }
    }

    private String table() {
        StringBuilder text = new StringBuilder("| Benchmark | This clone | Baseline | Ratio |\n|---|--:|--:|--:|\n");
        ours.forEach((label, own) -> {
            List<Double> other = theirs.getOrDefault(label, List.of());
            double[] ratios = IntStream.range(0, own.size())
                    .mapToDouble(fork -> own.get(fork) / other.get(fork))
                    .toArray();
            text.append("| " + label + " | " + cell(unboxed(own)) + " | " + cell(unboxed(other)) + " | " + cell(ratios)
                    + " |\n");
        });
        return text.toString();
    }

    private static double[] unboxed(List<Double> scores) {
        return scores.stream().mapToDouble(Double::doubleValue).toArray();
    }

    private static String cell(double[] forks) {
        return String.format(Locale.ROOT, "%.2f (%.0f%%)", Statistics.median(forks), 100 * Statistics.spread(forks));
    }
}
