package org.jshmem.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The peers in C, which the script {@code peers/run} builds and runs. */
final class CPeers {
    /** The script's status when there is no compiler or no Open MPI. */
    private static final int MISSING = 69;

    private final @Nullable Path script;

    CPeers(@Nullable Path script) {
        this.script = script;
    }

    /** Those that the start script names. */
    static CPeers installed() {
        String script = System.getProperty("jshmem.bench.peers");
        return new CPeers(script == null ? null : Path.of(script));
    }

    /** The nanoseconds of a metric on {@code oshmem}, {@code mpi} or {@code floor}. */
    double measure(String peer, int pes, String metric) throws IOException, InterruptedException {
        return Finished.run(List.of(String.valueOf(script), peer, Integer.toString(pes), metric))
                .orFail("the peer '" + peer + "' of " + metric)
                .figure(metric);
    }

    /** Runs a program of {@code peers/programs}. On a machine that cannot, it says why and gives nothing. */
    Optional<Finished> program(String name, int pes, List<String> arguments, PrintWriter log)
            throws IOException, InterruptedException {
        if (script == null) {
            return Optional.empty();
        }
        List<String> command = new ArrayList<>(List.of(script.toString(), "program", Integer.toString(pes), name));
        command.addAll(arguments);
        Finished run = Finished.run(command);
        if (run.status() == MISSING) {
            log.println(name + " is left out: " + run.output().strip());
            return Optional.empty();
        }
        return Optional.of(run.orFail("the peer '" + name + "'"));
    }
}
