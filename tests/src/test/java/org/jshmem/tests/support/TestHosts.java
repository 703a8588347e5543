package org.jshmem.tests.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Hosts {@code host1} to {@code hostN} from {@code scripts/test-hosts}. Where there can be none, the test is skipped. */
public final class TestHosts implements AutoCloseable {
    /** The two builds of UCX that {@code .ci/run} installs. */
    public enum Ucx {
        DEBIAN,
        CONDA_FORGE;

        /** What {@code JSHMEM_UCX} has to be. Skips the test if that build is missing. */
        public String folder() {
            if (this == DEBIAN) {
                String libraries = Command.bash("/sbin/ldconfig -p").run().out();
                assumeTrue(libraries.contains("libucp.so.0"), "UCX is not installed: apt-get install libucx0");
                return ""; // Where the system looks.
            }
            String cache =
                    Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), System.getenv("HOME") + "/.cache");
            String prefix = Objects.requireNonNullElse(System.getenv("OSHMEM_PREFIX"), cache + "/jshmem-peers/openmpi");
            assumeTrue(Files.exists(Path.of(prefix, "lib/libucp.so.0")), "conda-forge's UCX is not in " + prefix);
            return prefix + "/lib";
        }
    }

    private final Process script;
    private final String remoteShell;

    public TestHosts(int count) {
        Ucx.DEBIAN.folder();
        try {
            // The hosts last until this JVM closes the pipe, or ends.
            script = new ProcessBuilder(
                            Command.ROOT.resolve("scripts/test-hosts").toString(),
                            Integer.toString(count),
                            "sh",
                            "-c",
                            "echo \"$REMOTE_SHELL\" && exec cat")
                    .redirectErrorStream(true)
                    .start();
            remoteShell = String.valueOf(script.inputReader().readLine());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        assumeTrue(!remoteShell.contains("cannot make network namespaces"), remoteShell);
        if (!Files.isExecutable(Path.of(remoteShell))) {
            throw new AssertionError("scripts/test-hosts has failed: " + remoteShell);
        }
    }

    /** The stand-in for ssh. */
    public String remoteShell() {
        return remoteShell;
    }

    public Command shmemrun(String hosts, Object... arguments) {
        List<Object> words = new ArrayList<>(List.of("--remote-shell", remoteShell, "--host", hosts));
        words.addAll(List.of(arguments));
        return Command.shmemrun(words.toArray()).env("JSHMEM_UCX", null);
    }

    /** Runs a shell's text on a host, or on the switch, and returns its output. */
    public String on(String host, String script) {
        return Command.of(remoteShell, host, script).run().assertStatus(0).out();
    }

    /** Makes a command run on a host, with its own variables. */
    public Command inside(String host, Command command) {
        return command.under("nsenter", "--target", Long.toString(holderOf(host)), "--net", "--mount", "--uts");
    }

    /** The processes on a host, but for the one that holds its namespaces. */
    public List<ProcessHandle> processesOn(String host) {
        long holder = holderOf(host);
        String network = networkOf(holder);
        if (network.isEmpty()) {
            throw new AssertionError(host + " is gone");
        }
        return ProcessHandle.allProcesses()
                .filter(process ->
                        process.pid() != holder && networkOf(process.pid()).equals(network))
                .toList();
    }

    @Override
    public void close() throws IOException {
        script.getOutputStream().close();
        script.onExit().join();
    }

    private long holderOf(String host) {
        try {
            return Long.parseLong(Files.readString(Path.of(remoteShell).resolveSibling(host + ".pid"))
                    .strip());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String networkOf(long pid) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + pid, "ns/net")).toString();
        } catch (IOException gone) {
            return "";
        }
    }
}
