package org.jshmem.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.bench.harness.Host;
import org.jshmem.bench.workloads.Jacobi;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options that say under what conditions to measure. */
final class Conditions {
    enum Binding {
        NONE,
        CORE
    }

    @Option(
            names = {"-n", "-np", "--np"},
            paramLabel = "N",
            description = "The number of PEs. Default: 2.")
    int pes = 2;

    @Option(
            names = "--bind-to",
            paramLabel = "none|core",
            description = "Default: core if every PE can have a CPU, else none.")
    @Nullable
    Binding binding;

    @Option(names = "--mixed", description = "First use every type, operator and kind of buffer, as a large program.")
    boolean mixed;

    @Option(names = "--busy", description = "Measure beside an unrelated process that never sleeps.")
    boolean busy;

    @Option(
            names = "--profile",
            paramLabel = "DIR",
            description = "Measure under shmemrun's profiler, into DIR/METRIC.")
    @Nullable
    Path profile;

    @Option(names = "-J", paramLabel = "OPTION", description = "A JVM option for the PEs, as in -J-Xmx1g.")
    List<String> jvmOptions = new ArrayList<>();

    /** Where the PEs run, if not on this host. */
    @Nullable
    TestHosts hosts;

    interface Measurement<T> {
        T take() throws IOException, InterruptedException;
    }

    void validate(CommandLine line) {
        Commands.require(
                line,
                pes >= 2 && pes <= Jacobi.MOST_WORKERS,
                "-n must be from 2 to " + Jacobi.MOST_WORKERS + ", not " + pes);
    }

    boolean bound() {
        // Each test host would bind its first PE to the same CPU.
        return binding == null ? hosts == null && pes <= Host.cpus() : binding == Binding.CORE;
    }

    Map<String, Object> describe() {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("pes", pes);
        facts.put("bound", bound());
        facts.put("mixed", mixed);
        facts.put("busy", busy);
        facts.put("profiled", profile != null);
        facts.put("jvmOptions", String.join(" ", jvmOptions));
        return facts;
    }

    /** Takes a measurement, beside the busy process if there is to be one. */
    <T> T during(Measurement<T> measurement) throws IOException, InterruptedException {
        if (!busy) {
            return measurement.take();
        }
        // It ends by itself if this process is killed.
        Process neighbour = new ProcessBuilder("sh", "-c", "while kill -0 $PPID; do :; done").start();
        try {
            return measurement.take();
        } finally {
            neighbour.destroyForcibly().waitFor();
        }
    }
}
