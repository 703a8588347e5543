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
    private final List<String> options;

    CPeers(@Nullable Path script, String... options) {
        this.script = script;
        this.options = List.of(options);
    }

    /** Those that the start script names. */
    static CPeers installed() {
        String script = System.getProperty("jshmem.bench.peers");
        return new CPeers(script == null ? null : Path.of(script));
    }

    /** The same peers on the {@link TestHosts}. */
    CPeers acrossHosts() {
        return new CPeers(script, "--hosts");
    }

    /** The folder of Open MPI's libraries, and of its UCX. The first call installs them. */
    Path libraries() throws IOException, InterruptedException {
        return Path.of(
                Finished.run(command("prefix")).orFail("finding Open MPI").after("prefix\t"), "lib");
    }

    /** The nanoseconds of a metric on {@code oshmem}, {@code mpi} or {@code floor}. */
    double measure(String peer, int pes, String metric) throws IOException, InterruptedException {
        return Finished.run(command(peer, Integer.toString(pes), metric))
                .orFail("the peer '" + peer + "' of " + metric)
                .figure(metric);
    }

    /** Runs a program of {@code peers/programs}. On a machine that cannot, it says why and gives nothing. */
    Optional<Finished> program(String name, int pes, List<String> arguments, PrintWriter log)
            throws IOException, InterruptedException {
        if (script == null) {
            return Optional.empty();
        }
        List<String> command = command("program", Integer.toString(pes), name);
        command.addAll(arguments);
        Finished run = Finished.run(command);
        if (run.status() == MISSING) {
            log.println(name + " is left out: " + run.output().strip());
            return Optional.empty();
        }
        return Optional.of(run.orFail("the peer '" + name + "'"));
    }

    private List<String> command(String... arguments) {
        List<String> command = new ArrayList<>(List.of(String.valueOf(script)));
        command.addAll(options);
        command.addAll(List.of(arguments));
        return command;
    }
}
