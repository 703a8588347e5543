package org.jshmem.tests.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.support.Command.shmemrun;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.heap.job.Version;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds the options of {@code shmemrun} that the last release's manual and help show. Removing one needs an upgrade
 * step in the changelog.
 */
class ReleasedOptionsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"-n, -cp", "-np, -classpath", "--np, --class-path"})
    void theSizeAndTheClassPath(String size, String classPath) {
        Outcome outcome = shmemrun(size, 3, classPath, Probe.classes(), Probe.class.getName())
                .run();

        assertThat(outcome.assertHealthy().lines()).hasSize(3).allMatch(line -> line.startsWith("pes=3 "));
    }

    @Test
    void theOptionsThatReachThePes() {
        String options = "-n 1 -x V=1 -J-Dj=2 -Dk=3 -ea --heap 16M --tag-output --bind-to none --oversubscribe"
                + " --allow-run-as-root";

        Outcome outcome = Probe.job(List.of(options.split(" ", -1))).run();

        assertThat(outcome.assertHealthy().lines()).containsExactly("[0] pes=1 heap=16777216 V=1 j=2 k=3 ea=true");
    }

    @Test
    void theOptionsThatNameFoldersOrReport() throws IOException {
        Path heap = Files.createDirectory(folder.resolve("heap"));
        String options = "-n 1 --output-dir out --profile profile --shm-dir " + heap
                + " --verbose --bind-to core --report-bindings";

        Outcome outcome = Probe.job(List.of(options.split(" ", -1))).in(folder).run();

        assertThat(outcome.assertStatus(0).err()).contains("in " + heap, "shmemrun: PE 0 is bound to CPU");
        assertThat(folder.resolve("out/pe-0.out")).content().startsWith("pes=1 ");
        assertThat(folder.resolve("out/pe-0.err")).exists();
        assertThat(folder.resolve("profile/profile.json")).isNotEmptyFile();
        assertThat(folder.resolve("profile/profile.html")).isNotEmptyFile();
    }

    /** The tests of the launcher, of the race checker and across hosts hold the effect of each. */
    @Test
    void theOptionsForSeveralProgramsHostsAndOpenMpi() {
        String options = """
                --mpmd --check -H a --host a -host a --hostfile f --machinefile f --remote-shell ssh --network eth0
                -c 1 --n 1 -N 1 --npernode 1 --wdir d --wd d --stdin none --output-filename f --map-by core -xNAME -v
                --mca k v --gmca k v --omca k v --pmixmca k v --prtemca k v --version""";

        Outcome outcome = shmemrun(List.of(options.split("\\s", -1))).run();

        assertThat(outcome.assertHealthy().out()).startsWith("shmemrun (JShmem) ");
    }

    @Test
    void theStatusOfARunningJob() {
        try (Running job = Probe.job(List.of("-n", 2), "hang").start()) {
            job.until(
                    "PE 1's wait",
                    () -> shmemrun("--status", job.pid()).run().out().contains("barrierAll"));
        }
    }

    @Test
    void theTimeout() {
        Probe.job(List.of("-n", 1, "--timeout", "0.5"), "hang").run().assertStatus(124);
    }

    /** {@code CommandLineTest} attaches a debugger. */
    @Test
    void theDebuggersPeAndPort() {
        Outcome outcome = Probe.job(List.of("-n", 2, "--debug", "2:5005")).run();

        assertThat(outcome.assertStatus(2).err()).contains("0 to 1");
    }

    @Test
    void theLibrarysClassPathRunsAProgram() {
        String library = shmemrun("--classpath").run().assertHealthy().out().strip();

        Outcome outcome = Command.of(Command.JAVA, "-cp", library + ":" + Probe.classes(), Probe.class.getName())
                .run();

        assertThat(outcome.assertHealthy().out()).startsWith("pes=1 ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-V", "--version"})
    void theVersion(String option) {
        assertThat(shmemrun(option).run().assertHealthy().out()).startsWith("shmemrun (JShmem) " + Version.RELEASE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-h", "--help"})
    void theHelp(String option) {
        assertThat(shmemrun(option).run().assertHealthy().out()).contains("Usage: shmemrun", "--tag-output");
    }
}
