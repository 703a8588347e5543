package org.jshmem.tests.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs on several hosts that fail. */
class HostsFailureTest extends OnTestHosts {
    /** Generous, since other tests run beside these. scripts/chaos runs alone, and holds a job to its 15 s. */
    static final Duration AFTER_A_CUT = Duration.ofSeconds(30);

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            throws     | false  | 1 | PE 2 on host host2 threw java.lang.IllegalStateException: on purpose
            exits      | false | 7 | PE 2 on host host2 exited with status 7
            globalExit | false | 9 |
            differs    | false | 1 | PE 2: reduce(SUM, long)
            waits      | true  | 1 | PE 2: waitUntil, waiting for index 0 to be EQ 1
            leaves     | false | 1 | can never end: PE 2 has
            holds      | false | 1 | lock, waiting for the holder, PE 2
            """)
    void aPeThatGoesWrongEndsTheJobAsOnOneHost(String how, boolean quick, int status, String report) {
        if (!quick) {
            onlyInAFullRun();
        }

        Outcome job = hosts.shmemrun("host1:1,host2:2", Programs.of(Programs.GoesWrong.class), how)
                .run()
                .assertStatus(status);

        if (report == null) {
            assertThat(job.err()).isEmpty();
        } else {
            assertThat(job.err()).contains(report);
        }
    }

    @ParameterizedTest(name = "the {0}")
    @CsvSource(delimiter = '|', textBlock = """
            PE       | 137 | PE 2 on host host2 was killed by signal 9
            agent    | 1   | host host2 is lost
            launcher | 137 | ''
            """)
    void killingAnyProcessEndsTheJobOnEveryHost(String victim, int status, String report) {
        if (!victim.equals("agent")) {
            onlyInAFullRun();
        }
        try (Running job = hosts.shmemrun("host1:1,host2:2", Programs.of(Programs.Busy.class))
                .start()) {
            Programs.awaitReady(job, 3);

            job.signal(
                    "KILL",
                    victim.equals("launcher") ? job.pid() : Programs.pidsOf(job, 2)[victim.equals("PE") ? 0 : 1]);

            assertThat(job.await(Running.PROMPTLY).assertStatus(status).err())
                    .contains(report)
                    .doesNotContain("host1");
        }
    }

    @Test
    void aCutLinkEndsTheJobAndNamesItsHost() {
        onlyInAFullRun();
        try (Running job = hosts.shmemrun("host1,host2,host3", Programs.of(Programs.Busy.class))
                .start()) {
            Programs.awaitReady(job, 3);

            hosts.on("switch", "ip link set host2 down");

            assertThat(job.await(AFTER_A_CUT).assertStatus(1).err().lines())
                    .singleElement()
                    .asString()
                    .contains("host host2 has been cut off from host1, host3");
        }
    }

    @Test
    void aHostThatStopsAnsweringIsLost() {
        onlyInAFullRun();
        try (Running job = hosts.shmemrun("host1,host2", Programs.of(Programs.Straggler.class))
                .start()) {
            Programs.awaitReady(job, 2);

            job.signal("STOP", Programs.pidsOf(job, 1)[1]);

            assertThat(job.await(AFTER_A_CUT).assertStatus(1).err()).contains("host2");
        }
    }

    @Test
    void aTimeoutSaysWhoWaitsWhere() {
        onlyInAFullRun();

        Outcome job = hosts.shmemrun("host1:2,host2:2", "--timeout", 15, Programs.of(Programs.Straggler.class))
                .run();

        assertThat(job.assertStatus(124).err()).contains("PE 0: running", "PEs 1-3: barrierAll, waiting for PE 0,");
    }

    @Test
    void anAgentIgnoresAnotherJobsMessageAndRefusesOneOutOfBounds(@TempDir Path folder) {
        Outcome job = hosts.shmemrun("host1,host2", Programs.of(Programs.StrayMessages.class), folder.resolve("copy"))
                .run()
                .assertStatus(1);

        assertThat(job.lines()).containsExactly("PE 0: the word is 0");
        assertThat(job.err()).contains("the agent of host host2 has stopped", "at offset 256");
    }
}
