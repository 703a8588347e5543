package org.jshmem.tests.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jshmem.launcher.Job;
import org.jshmem.launcher.Program;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.jshmem.tests.support.TestHosts.Ucx;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Healthy jobs on several hosts. */
class HostsJobTest extends OnTestHosts {
    private static final String TEXT = "a b '\"$(touch oops)`x`;é";

    @TempDir
    Path folder;

    @Test
    void argumentsVariablesStreamsAndTheProfileAreAsOnOneHost() throws IOException {
        Path input = Files.write(folder.resolve("input"), new byte[1_000_000]);
        Path file = Files.writeString(folder.resolve("hosts"), "# two\r\nhost1 slots=1\r\n\r\nhost2 slots = 2\r\n");

        Outcome job = Command.shmemrun(
                        List.of("--remote-shell", hosts.remoteShell(), "--hostfile", file),
                        List.of("--stdin", 2, "--profile", "profile"),
                        Programs.of(Programs.Surroundings.class),
                        TEXT,
                        "")
                .env("SOME_TEXT", TEXT)
                .in(folder)
                .input(input)
                .run()
                .assertStatus(0);

        String rest = " here, in " + folder.toRealPath() + ", " + TEXT + ", [" + TEXT + ", ]";
        assertThat(job.lines())
                .contains("PE 0: host1, 1" + rest, "PE 1: host2, 2" + rest, "PE 2: host2, 2" + rest)
                .contains("PE 0: read 0 bytes", "PE 2: read 1000000 bytes")
                .filteredOn(line -> line.startsWith("line "))
                .isEqualTo(IntStream.range(0, 20_000)
                        .mapToObj(line -> "line " + line + " of a stream that is longer than its window")
                        .toList());
        assertThat(job.err().lines()).containsExactlyInAnyOrder("error of 0", "error of 1", "error of 2");
        JsonObject profile = JsonParser.parseString(Files.readString(folder.resolve("profile/profile.json")))
                .getAsJsonObject();
        assertThat(profile.getAsJsonArray("operations").asList())
                .filteredOn(cell -> cell.toString().contains("ATOMIC_INC"))
                .hasSize(3);
    }

    @Test
    void theFarPromisesHold() {
        hosts.on("host2", "mount -t tmpfs -o size=150m tmpfs /dev/shm");

        Outcome job = hosts.shmemrun("host1:1,host2:2", "--shm-dir", "/dev/shm", Programs.of(Programs.Promises.class))
                .env("JSHMEM_UCX", Ucx.CONDA_FORGE.folder())
                .run()
                .assertHealthy();

        assertThat(job.lines())
                .contains("PE 0: from the PE that has gone: 42 and 5")
                .filteredOn(line -> line.contains("on host host2") && line.contains("the file system of /dev/shm"))
                .hasSize(3);
    }

    @Test
    void aWaitingJobShowsItsStatusAndHasFewConnectionsOnOneDeviceAndListensOnNothing() throws IOException {
        hosts.on("host1", "ip link add other0 up type veth peer name other1 && ip address add 10.78.0.1/24 dev other0");

        try (Running job = hosts.shmemrun("host1:2,host2:2", Programs.of(Programs.Straggler.class))
                .interactive()
                .start()) {
            Programs.awaitReady(job, 4);
            job.until(
                    "who waits for whom",
                    () -> status(job).contains("PE 3 on host host2: heap 8 bytes; for ")
                            && status(job).split("barrierAll, waiting for PE 0,", -1).length == 4);

            assertThat(hosts.on("host1", "ss -Hlntu") + hosts.on("host2", "ss -Hlntu"))
                    .isEmpty();
            // Each PE's with the other host's agent, and the agents' own.
            assertThat(hosts.on("host1", "ss -Hnt state established").lines())
                    .hasSize(5)
                    .allMatch(containing(" 10.77.0.1:"));
            for (int pe = 0; pe < 2; pe++) {
                assertThat(hosts.on("host1", "ss -Hntp state established").lines())
                        .filteredOn(containing("pid=" + Programs.pidsOf(job, pe)[0] + ","))
                        .hasSize(1);
            }
            job.type("go\n");
            job.await().assertHealthy();
        }
    }

    /** The JVM answers SIGQUIT with a thread dump, which must stay out of the channel. */
    @Test
    void signalsToTheProcessGroupOrToAHostsLauncherEndNothing() throws IOException {
        Command command = hosts.shmemrun("host1,host2", Programs.of(Mishaps.CountsSignals.class));
        try (Running job =
                hosts.inside("host1", command).under("setsid").interactive().start()) {
            Programs.awaitReady(job, 2);

            job.signal("USR1", Programs.pidsOf(job, 1)[1]);
            job.signal("QUIT", Programs.pidsOf(job, 1)[1]);
            job.until("the thread dump", () -> job.err().contains("host host2: Full thread dump"));
            Command.bash("kill -USR1 -- -$1", job.pid()).run().assertHealthy();
            job.until("the signal on host1", () -> job.out().contains("PE 0: signal"));
            job.type("go\n");

            assertThat(job.await().assertStatus(0).lines())
                    .containsOnlyOnce("PE 0: signal")
                    .contains("PE 1: signal");
        }
    }

    @Test
    void aPeThatNeverCallsInitIsAdmittedAllTheSame() {
        onlyInAFullRun();

        assertThat(hosts.shmemrun("host1,host2", Programs.of(Mishaps.NeverCallsInit.class))
                        .run()
                        .assertHealthy()
                        .lines())
                .containsExactly("listening: false", "listening: false");
    }

    @Test
    void oneHostOpensNoSocketAndLoadsNoUcx() {
        List<String> program = Programs.of(Programs.Sockets.class);

        assertThat(Command.shmemrun("--host", "localhost:2", program)
                        .run()
                        .assertHealthy()
                        .lines())
                .hasSize(4)
                .containsOnly("sockets: false, UCX: false");
        assertThat(hosts.shmemrun("host2:2", program).run().assertHealthy().lines())
                .hasSize(4)
                .containsOnly("sockets: false, UCX: false");
    }

    @Test
    void severalHostsDo() {
        onlyInAFullRun();

        assertThat(hosts.shmemrun("host1,host2", Programs.of(Programs.Sockets.class))
                        .run()
                        .assertHealthy()
                        .lines())
                .containsOnly("sockets: true, UCX: true");
    }

    @Test
    void theJavaApiRunsSeveralProgramsEachOnItsHosts() throws IOException, InterruptedException {
        onlyInAFullRun();
        Program program = Program.mainClass(Programs.CLASSES.toString(), Programs.Surroundings.class.getName());
        List<String> writers = new ArrayList<>();
        ByteArrayOutputStream output = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                writers.add(Thread.currentThread().getName());
                super.write(bytes, offset, length);
            }
        };

        try (Job job = Job.builder(program)
                .hosts("host2,host1")
                .arguments("first")
                .nextProgram(program)
                .hosts("host2")
                .arguments("second")
                .remoteShell(hosts.remoteShell())
                .network("eth0")
                .reportBindings(true)
                .input(Redirect.PIPE)
                .output(output)
                .error(output)
                .start()) {
            try (OutputStream input = job.input()) {
                input.write(new byte[3]);
            }
            assertThat(job.pid(2)).isPositive();
            assertThat(job.waitFor().status()).isZero();
        }

        assertThat(output.toString(StandardCharsets.UTF_8))
                .containsPattern("PE 0: host2, 2 here.*\\[first]")
                .containsPattern("PE 1: host1, 1 here.*\\[first]")
                .containsPattern("PE 2: host2, 2 here.*\\[second]")
                .contains("PE 0: read 3 bytes", "PE 1 on host host1 ");
        assertThat(writers)
                .as("an output may block, and a channel's reader must not")
                .doesNotContain("jshmem-channel");
    }

    private static String status(Running job) {
        return Command.shmemrun("--status", job.pid()).run().assertHealthy().out();
    }

    private static Predicate<String> containing(String part) {
        return line -> line.contains(part);
    }
}
