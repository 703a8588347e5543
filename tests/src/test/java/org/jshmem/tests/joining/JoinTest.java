package org.jshmem.tests.joining;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.joining.Jvms.NATIVE_ACCESS;
import static org.jshmem.tests.joining.Jvms.java;
import static org.jshmem.tests.joining.Jvms.words;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.heap.linux.CpuTopology;
import org.jshmem.tests.joining.Programs.Bereaved;
import org.jshmem.tests.joining.Programs.Everything;
import org.jshmem.tests.joining.Programs.Hello;
import org.jshmem.tests.joining.Programs.Impatient;
import org.jshmem.tests.joining.Programs.Mistaken;
import org.jshmem.tests.joining.Programs.Parent;
import org.jshmem.tests.joining.Programs.Quitter;
import org.jshmem.tests.joining.Programs.SlowConsumer;
import org.jshmem.tests.joining.Programs.Survivors;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs of JVMs that were started by hand. */
class JoinTest {
    @RegisterExtension
    final Jvms jvms = new Jvms();

    /** A letter for each PE: whether it has native access. */
    @ParameterizedTest
    @ValueSource(strings = {"n", "yy", "nnn", "ynyny"})
    void aJoinedJobWorksWithNativeAccessOrWithout(String access) throws IOException {
        List<Running> job = new ArrayList<>();
        for (int pe = access.length() - 1; pe >= 0; pe--) {
            List<String> options = access.charAt(pe) == 'y' ? List.of(NATIVE_ACCESS) : List.of();
            job.add(jvms.start(Command.of(words(options, Everything.class, jvms.name, pe, access.length()))));
        }

        job.forEach(pe -> pe.await().assertHealthy());
        assertThat(jvms.files()).isEmpty();
    }

    @Test
    void aRefusedJoinLeavesNothingAndCanBeTriedAgain() throws IOException {
        Running first = jvms.start(java(Impatient.class, jvms.name).interactive());
        first.until("the refusals", () -> first.out().contains("refused"));
        assertThat(jvms.files()).isEmpty();

        first.type("\n");
        Running second = jvms.start(java(Hello.class).env("JSHMEM_JOIN", " " + jvms.name + ":1:2\r"));

        assertThat(first.await().assertHealthy().out()).contains("0 of 2, sum 3");
        assertThat(second.await().assertHealthy().out()).contains("1 of 2, sum 3");
    }

    @Test
    void aPeThatDisagreesIsToldWhoHasComeAndHarmsNobody() {
        Running first = jvms.startWaiting(0, 2, Hello.class);
        String who = "Here: PE 0 (process " + first.pid() + "). Not come: PE 1";

        assertThat(jvms.start(2, 3, java(Hello.class)).await().assertStatus(1).err())
                .contains("ShmemException", "PE 2 of 3", "has 2 PEs", who);
        assertThat(jvms.start(0, 2, java(Hello.class)).await().assertStatus(1).err())
                .contains("ShmemException", "number is taken", who);
        jvms.start(1, 2, java(Hello.class)).await().assertHealthy();
        first.await().assertHealthy();
    }

    @Test
    void aPeThatDiesBeforeAllHaveMetIsNamedAndCanBeStartedAgain() {
        Running first = jvms.startWaiting(0, 3, Hello.class);
        Running victim = jvms.startWaiting(1, 3, Hello.class);

        victim.signal("KILL", victim.pid());
        first.until("the loss", () -> first.err().contains("Came and gone: PE 1 (process " + victim.pid()));
        jvms.start(2, 3, java(Hello.class));
        jvms.start(1, 3, java(Hello.class));

        assertThat(first.await().assertStatus(0).lines()).containsExactly("0 of 3, sum 6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-other"})
    void theNextJobClearsWhatAKilledOneLeft(String suffix) throws IOException {
        Running killed = jvms.startWaiting(4, 5, Hello.class);
        assertThat(jvms.files()).hasSize(1);
        killed.signal("KILL", killed.pid());
        killed.await();

        java(Hello.class).env("JSHMEM_JOIN", jvms.name + suffix + ":0:1").run().assertHealthy();

        assertThat(jvms.files()).isEmpty();
    }

    @Test
    void theMeetingPlaceIsTheUsersAlone() throws IOException {
        Running first = jvms.startWaiting(0, 2, Hello.class);
        Path file = jvms.files().getFirst();
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        first.close();
        Files.deleteIfExists(file);

        Files.setPosixFilePermissions(Files.writeString(file, "text"), PosixFilePermissions.fromString("rw-rw-rw-"));
        assertIsRefusedAndKept(file);

        assumeTrue(System.getProperty("user.name").equals("root"), "only root can give a file to another user");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        Files.setAttribute(file, "unix:uid", 65534);
        assertIsRefusedAndKept(file);
    }

    @Test
    void aPeThatGivesUpSaysThatAnotherUserHasComeUnderItsName() throws IOException {
        Running first = jvms.startWaiting(0, 3, Hello.class);
        Path own = jvms.files().getFirst();
        Files.createFile(own.resolveSibling(own.getFileName().toString().replaceFirst("-\\d+-", "-54321-")));

        Outcome hasty = java(Programs.Hasty.class, jvms.name).run();

        assertThat(hasty.assertStatus(1).err())
                .contains("Here: PE 0 (process " + first.pid() + ")", "user 54321", "as one user");
    }

    private void assertIsRefusedAndKept(Path file) {
        assertThat(jvms.start(0, 1, java(Hello.class)).await().assertStatus(1).err())
                .contains(file + " is not a file that only this user can open");
        assertThat(file).hasContent("text");
    }

    @Test
    void aDeathEndsEveryWaitThatMayBeForItAndTheNameIsFreeMeanwhile() {
        List<Running> job = jvms.startAll(4, Bereaved.class);
        job.forEach(pe -> pe.until("ready", () -> pe.out().contains("ready")));
        Running victim = job.getFirst();

        jvms.start(0, 1, java(Hello.class)).await().assertHealthy();
        assertThat(Command.shmemrun("--status", victim.pid())
                        .run()
                        .assertHealthy()
                        .out())
                .contains("4 PEs", "barrierAll");
        victim.signal("KILL", victim.pid());

        for (Running survivor : job.subList(1, 4)) {
            assertThat(survivor.await(Running.PROMPTLY).assertStatus(1).err())
                    .contains("DeadlockException", "PE 0 has died", "PE 0: died");
        }
    }

    @Test
    void waitsThatCannotBeForTheDeadPeGoOn() throws IOException {
        Running waiting = jvms.start(0, 3, java(Survivors.class));
        Running slow = jvms.start(1, 3, java(Survivors.class).interactive());
        Running dying = jvms.start(2, 3, java(Survivors.class));

        slow.until("the death", () -> slow.err().contains("PE 2 (process " + dying.pid() + ") has died"));
        slow.type("\n");

        assertThat(waiting.await().assertStatus(0).lines()).containsExactly("sum 2");
        assertThat(slow.await().assertStatus(0).err()).hasLineCount(1);
    }

    @Test
    void aWaitForRoomAtALivePeGoesOnAfterAnothersDeath() throws IOException {
        Running producer = jvms.start(0, 3, java(SlowConsumer.class));
        Running consumer = jvms.start(1, 3, java(SlowConsumer.class).interactive());
        jvms.start(2, 3, java(SlowConsumer.class));

        consumer.until("the death", () -> consumer.err().contains("has died"));
        consumer.type("\n");

        producer.await().assertStatus(0);
        consumer.await().assertStatus(0);
    }

    @ParameterizedTest
    @CsvSource({"mismatch, CollectiveMismatchException", "deadlock, no PE can go on"})
    void mistakesAreReportedAsUnderTheLauncher(String mistake, String report) {
        for (Running pe : jvms.startAll(2, Mistaken.class, mistake)) {
            assertThat(pe.await().assertStatus(1).err()).contains(report).doesNotContain("died");
        }
    }

    @Test
    void globalExitEndsEveryPeWithItsStatus() {
        for (Running pe : jvms.startAll(3, Quitter.class)) {
            assertThat(pe.await().assertStatus(7).err()).isEmpty();
        }
    }

    @Test
    void theJobHasTheSmallestCapAndTheCpusOfAllItsPes() {
        int[] cpus = CpuTopology.current().allowedCpus();
        assumeTrue(cpus.length > 1, "two CPUs are needed");

        Running first = jvms.start(0, 2, java(Hello.class).under("taskset", "-c", "" + cpus[0]));
        jvms.start(1, 2, java(Hello.class).under("taskset", "-c", "" + cpus[1]).env("SHMEM_DEBUG", 1));
        assertThat(first.await().assertStatus(0).err()).contains("spin, yield", "futex", "2 PEs share 2 CPUs");

        Running uncapped = jvms.start(java(Everything.class, jvms.name, 0, 2));
        jvms.start(java(Everything.class, jvms.name, 1, 2).env("SHMEM_SYMMETRIC_SIZE", "1m"));
        assertThat(uncapped.await().assertStatus(1).err()).contains("cap is 1048576 bytes");
    }

    @Test
    void aPesChildIgnoresTheVariable() {
        assertThat(jvms.startAll(2, Parent.class)
                        .getFirst()
                        .await()
                        .assertHealthy()
                        .lines())
                .containsExactly("0 of 1, sum 1", "0 of 2, sum 3");
    }

    @Test
    void theLauncherIgnoresTheVariableAndLoadsNothingForIt() {
        Command job = Command.shmemrun("-n", 2, "-J-verbose:class", "-cp", Jvms.CLASS_PATH, Parent.class.getName());

        assertThat(job.env("JSHMEM_JOIN", jvms.name + ":0:9")
                        .run()
                        .assertHealthy()
                        .out())
                .contains("0 of 1, sum 1", "0 of 2, sum 3", "org.jshmem.heap.Attachment")
                .doesNotContain("org.jshmem.heap.join", "org.jshmem.heap.job.Seat");
    }

    @ParameterizedTest
    @CsvSource({"prices, NAME:PE:PES", "prices:one:2, NAME:PE:PES", "prices:2:2, 'PEs 0 to 1, not 2'"})
    void aBadValueIsRefusedInWords(String value, String words) {
        assertThat(java(Hello.class)
                        .env("JSHMEM_JOIN", value)
                        .run()
                        .assertStatus(1)
                        .err())
                .contains("ShmemException: JSHMEM_JOIN=" + value, words);
    }
}
