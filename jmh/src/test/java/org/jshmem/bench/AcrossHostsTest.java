package org.jshmem.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.Shmem;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Result;
import org.jshmem.launcher.Job;
import org.jshmem.launcher.JobBuilder;
import org.jshmem.launcher.JobResult;
import org.jshmem.launcher.Program;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** JShmem's side of {@code compare --hosts}, with two PEs on each host and the system's UCX. */
@EnabledIfSystemProperty(named = "jshmem.full", matches = "true", disabledReason = "only in a full run")
class AcrossHostsTest {
    private static final int PES = 4;

    private Process script;
    private TestHosts hosts;

    @BeforeEach
    void makeHosts() throws IOException, InterruptedException {
        // The hosts last until the pipe is closed.
        script = new ProcessBuilder("../scripts/test-hosts", "2", "sh", "-c", "echo \"$REMOTE_SHELL\" && exec cat")
                .redirectErrorStream(true)
                .start();
        String remoteShell = String.valueOf(script.inputReader().readLine());
        assumeTrue(!remoteShell.contains("cannot make network namespaces"), remoteShell);
        assumeTrue(
                Finished.run(List.of("/sbin/ldconfig", "-p")).output().contains("libucp.so.0"),
                "UCX is not installed: apt-get install libucx0");
        hosts = new TestHosts(remoteShell, Path.of(""));
    }

    @AfterEach
    void removeHosts() throws IOException, InterruptedException {
        script.getOutputStream().close();
        script.waitFor();
    }

    @Test
    void everyMetricPassesItsChecks() throws IOException, InterruptedException {
        Conditions conditions = new Conditions();
        conditions.pes = PES;
        conditions.hosts = hosts;

        List<Result> results = new Jobs(conditions, true, 0, new CPeers(null), new PrintWriter(System.err, true, UTF_8))
                .run(TestHosts.METRICS);

        assertThat(results.stream().map(Result::metric))
                .containsExactlyElementsOf(
                        TestHosts.METRICS.stream().map(Metric::id).toList());
    }

    @Test
    void theTargetIsOnTheOtherHost() throws InterruptedException {
        JobBuilder builder = Job.builder(Program.mainClass(Jobs.CLASS_PATH, Aim.class.getName()));
        hosts.place(builder, PES);
        try (Job job = builder.start()) {
            JobResult result = job.waitFor();
            assertThat(result.status()).as(result.report()).isZero();
        }
    }

    /** Fails if PE 0 shares a host with its target. */
    static final class Aim {
        public static void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                Pe pe = new Pe(shmem);
                if (pe.me == 0 && shmem.world().translatePe(pe.target, shmem.shared()) >= 0) {
                    throw new AssertionError("PE " + pe.target + " is on PE 0's host");
                }
            }
        }
    }
}
