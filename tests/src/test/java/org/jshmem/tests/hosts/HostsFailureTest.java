package org.jshmem.tests.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.jshmem.tests.support.Timeouts;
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

        Outcome job = Timeouts.longEnough(
                seconds -> hosts.shmemrun(
                                "host1:2,host2:2", "--timeout", seconds, Programs.of(Programs.Straggler.class))
                        .run(),
                timedOut -> timedOut.err().contains("PEs 1-3: barrierAll, waiting for PE 0,"));

        assertThat(job.assertStatus(124).err()).contains("PE 0: running", "PEs 1-3: barrierAll, waiting for PE 0,");
    }

    @Test
    void anAgentRefusesAMessageOutOfBounds() {
        Outcome job = hosts.shmemrun("host1,host2", Programs.of(Programs.StrayMessage.class))
                .run()
                .assertStatus(1);

        assertThat(job.err()).contains("the agent of host host2 has stopped", "at offset 256");
    }

    @Test
    void aWaitForAHostIsInTheStatusAndAHaltWithAPutPendingFailsTheJob() throws IOException {
        try (Running job = hosts.shmemrun("host1,host2", Programs.of(Mishaps.Halts.class))
                .interactive()
                .start()) {
            Programs.awaitReady(job, 2);
            long agent = Programs.pidsOf(job, 1)[1];
            job.signal("STOP", agent);

            job.type("get\n");
            job.until(
                    "the wait in the status",
                    () -> Command.shmemrun("--status", job.pid())
                            .run()
                            .out()
                            .matches(
                                    "(?s).*PE 0 on host host1: .* waiting for host host2 to answer, at .*Mishaps.java:\\d+.*"));
            job.type("halt\n");
            job.until("the report", () -> job.err().contains("PE 0 on host host1 has halted while its writes"));

            job.signal("CONT", agent);
            job.await().assertStatus(1);
        }
    }

    @Test
    void aHostThatTakesNothingHoldsUpNeitherTrySendNorAGetFromAnotherHost() throws IOException {
        try (Running job = hosts.shmemrun("host1,host2,host3", Programs.of(Mishaps.AvoidsAHost.class))
                .interactive()
                .start()) {
            Programs.awaitReady(job, 3);
            long agent = Programs.pidsOf(job, 2)[1];
            job.signal("STOP", agent);

            job.type("go\n");
            job.until("the calls' results", () -> job.out().contains("got 41, and sent 4096"));

            job.signal("CONT", agent);
            assertThat(job.await().assertHealthy().out()).contains("42 42 0", "0 0 4096");
        }
    }

    @Test
    void anInputThatCannotBeReadFailsThePeThatReadsIt() {
        Command job = Command.bash(
                "\"$SHMEMRUN\" --remote-shell \"$1\" -H host2 \"${@:2}\" 0>/dev/null", // As nohup leaves it.
                hosts.remoteShell(),
                Programs.of(Mishaps.Reads.class));

        assertThat(job.run().assertStatus(1).err()).contains("PE 0 on host host2 threw java.io.IOException");
    }

    @ParameterizedTest(name = "the {0}")
    @CsvSource({"launcher", "agent"})
    void aPeSeesNoEndOfItsInputWhenALauncherIsKilled(String victim, @TempDir Path folder) throws IOException {
        onlyInAFullRun();
        Path result = folder.resolve("result");
        try (Running job = hosts.shmemrun("host2,host1", Programs.of(Mishaps.Reads.class), result)
                .interactive()
                .start()) {
            job.type("a part");
            Programs.awaitReady(job, 2);

            job.signal("KILL", victim.equals("launcher") ? job.pid() : Programs.pidsOf(job, 0)[1]);

            job.await(Running.PROMPTLY);
        }
        assertThat(result).doesNotExist();
    }

    @ParameterizedTest(name = "after {0} calls")
    @CsvSource({"1", "100000"})
    void aStackOverflowInAFarCallGivesNoWrongValue(int callsBefore) {
        onlyInAFullRun();

        Outcome job = hosts.shmemrun("host1,host2", Programs.of(Mishaps.Overflows.class), callsBefore)
                .run();

        assertThat(job.lines()).allMatch("right"::equals);
        if (job.status() != 0 || job.lines().isEmpty()) { // The overflow may also come outside the library.
            assertThat(job.assertStatus(1).err()).contains("are unusable", "StackOverflowError");
        }
    }

    @Test
    void aWaitForAPeThatHasLeftEndsThoughItsNeighbourFillsASlowLink() {
        onlyInAFullRun();
        hosts.on("host1", "tc qdisc add dev eth0 root tbf rate 100mbit burst 256k latency 20ms");

        Outcome job = hosts.shmemrun("host1:2,host2", Programs.of(Mishaps.LeavesBesideTraffic.class))
                .run();

        assertThat(job.assertStatus(1).err()).contains("DeadlockException", "PE 0 has");
    }
}
