package org.jshmem.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Another JShmem, such as the last release, measured through its own {@code shmembench}. */
final class Baseline {
    private final Path shmembench;

    /** Its help lists its metrics. */
    private final Set<String> wordsOfHelp;

    private Baseline(Path shmembench) throws IOException, InterruptedException {
        this.shmembench = shmembench;
        this.wordsOfHelp = Set.copyOf(List.of(run(List.of("--help")).output().split("\\s+", -1)));
    }

    /** The one in a clone that has been built, or in an unpacked archive. */
    static Baseline in(Path folder, CommandLine line) throws IOException, InterruptedException {
        return new Baseline(Stream.of("jmh/target/bin/shmembench", "bin/shmembench")
                .map(folder::resolve)
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new ParameterException(
                        line,
                        "there is no shmembench in '" + folder
                                + "': name an installed JShmem, or a clone in which scripts/shmembench has run")));
    }

    boolean knows(Metric metric) {
        return wordsOfHelp.contains(metric.id());
    }

    double measure(Metric metric, Conditions conditions) throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(List.of("--format=csv", "-n", Integer.toString(conditions.pes)));
        if (conditions.binding != null) {
            arguments.add("--bind-to=" + conditions.binding.name().toLowerCase(Locale.ROOT));
        }
        if (conditions.mixed) {
            arguments.add("--mixed");
        }
        if (conditions.profile != null) {
            arguments.add("--profile=" + conditions.profile.resolve("baseline"));
        }
        conditions.jvmOptions.forEach(option -> arguments.add("-J" + option));
        arguments.add(metric.id());
        Finished run = run(arguments);
        return run.output()
                .lines()
                .map(row -> row.split(",", -1))
                .filter(cells -> cells.length > 4 && cells[1].equals(metric.id()) && cells[3].equals("median"))
                .mapToDouble(cells -> Double.parseDouble(cells[4]))
                .findFirst()
                .orElseThrow(() -> new IOException("the baseline gave no figure:\n" + run.output()));
    }

    private Finished run(List<String> arguments) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(shmembench.toString());
        command.command().addAll(arguments);
        command.environment().remove("JSHMEM_BENCH_MAIN"); // It would start that JShmem's compare.
        return Finished.run(command).orFail("the baseline's shmembench");
    }
}
