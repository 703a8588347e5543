package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.awaitReady;
import static org.jshmem.tests.launcher.Jobs.endsPromptly;
import static org.jshmem.tests.launcher.Jobs.job;
import static org.jshmem.tests.launcher.Jobs.pidOf;
import static org.jshmem.tests.support.Running.PROMPTLY;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The exit status, and that nothing outlives a job. {@link Running#await} checks for processes left behind. */
class ExitTest {
    @TempDir
    Path folder;

    @Test
    void pesThatHaltAtOnceGiveTheirStatusEveryTime() {
        for (int run = 0; run < Effort.of(3, 50); run++) {
            assertThat(job(Halter.class).run().assertStatus(3).err()).contains("exited with status 3");
        }
    }

    static final class Halter {
        void main() {
            Shmem.init();
            Runtime.getRuntime().halt(3);
        }
    }

    @Test
    void aKilledPeIsNamedWithItsSignal() {
        try (Running job = job(Programs.Straggler.class).start()) {
            awaitReady(job, 4);
            job.signal("KILL", pidOf(job, 2));

            assertThat(job.await(PROMPTLY).assertStatus(137).err())
                    .startsWith("shmemrun: PE 2 was killed by signal 9 (SIGKILL)")
                    .contains("out-of-memory")
                    .hasLineCount(1);
        }
    }

    @ParameterizedTest
    @CsvSource({"7, 7", "0, 0", "256, 1"})
    void globalExitEndsEveryPeWithItsOutputFlushed(int argument, int status) {
        Outcome outcome = endsPromptly(job(Quitter.class, argument), 4).assertStatus(status);

        assertThat(outcome.err()).isEqualTo("bad input\n");
        assertThat(outcome.lines()).contains("buffered 0", "buffered 1", "buffered 2", "buffered 3");
    }

    static final class Quitter {
        void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                Programs.ready(shmem);
                System.setOut(new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out))));
                System.out.println("buffered " + shmem.myPe());
                shmem.barrierAll();
                if (shmem.myPe() == 1) {
                    System.err.println("bad input");
                    shmem.globalExit(Integer.parseInt(args[0]));
                }
                shmem.barrierAll();
            }
        }
    }

    @Test
    void aPeThatHasClosedMayFinishAfterAnotherFails() {
        Path file = folder.resolve("result");

        Outcome outcome = job(SlowWriter.class, file).run().assertStatus(3);

        assertThat(file).hasContent("complete");
        assertThat(outcome.err()).containsOnlyOnce("PE 0 exited with status 3");
    }

    static final class SlowWriter {
        void main(String[] args) throws IOException, InterruptedException {
            int pe;
            try (Shmem shmem = Shmem.init()) {
                pe = shmem.myPe();
                shmem.barrierAll();
            }
            if (pe == 0) {
                System.exit(3);
            } else if (pe == 1) {
                Thread.sleep(3000);
                Files.writeString(Path.of(args[0]), "complete");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"INT, 130", "TERM, 143", "HUP, 129"})
    void aSignalToTheLauncherRunsShutdownHooksButDoesNotWaitForEver(String signal, int status) {
        Path file = folder.resolve("hook");
        // A shell that starts the tests in the background, or nohup, makes them ignore some signals.
        try (Running job =
                job(Hooks.class, file).under("env", "--default-signal").start()) {
            awaitReady(job, 4);
            job.signal(signal, job.pid());

            assertThat(job.await(PROMPTLY).assertStatus(status).err()).isEmpty();
            assertThat(file).hasContent("ran");
        }
    }

    static final class Hooks {
        void main(String[] args) throws IOException {
            Shmem shmem = Shmem.init();
            if (shmem.myPe() == 0) {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> write(Path.of(args[0]))));
            } else if (shmem.myPe() == 1) {
                Runtime.getRuntime().addShutdownHook(new Thread(Programs::sleepForEver));
            } else if (shmem.myPe() == 2) {
                new ProcessBuilder("sleep", "600").inheritIO().start();
            }
            Programs.ready(shmem);
            Programs.sleepForEver();
        }

        private static void write(Path file) {
            try {
                Files.writeString(file, "ran");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Test
    void pesDieWithAKilledLauncherAndLeaveNoFile() throws IOException {
        try (Running job = job("-n 4 --shm-dir " + folder, Programs.Straggler.class)
                .env("TMPDIR", folder)
                .start()) {
            awaitReady(job, 4);
            Path performanceData = Path.of("/tmp/hsperfdata_" + System.getProperty("user.name"), "" + pidOf(job, 0));
            job.signal("KILL", job.pid());

            job.await(PROMPTLY).assertStatus(137);
            assertThat(folder).isEmptyDirectory();
            assertThat(performanceData).doesNotExist();
        }
    }

    @ParameterizedTest
    @CsvSource({"KILL, 137", "TERM, 143"})
    void pesThatAreOnlyStartingDieWithTheLauncherToo(String signal, int status) {
        try (Running job = job(NeverInits.class).start()) {
            ProcessHandle launcher = ProcessHandle.of(job.pid()).orElseThrow();
            job.until(
                    "a PE",
                    () -> launcher.children()
                            .anyMatch(child -> child.info().command().orElse("").endsWith("/java")));
            if (signal.equals("KILL")) {
                launcher.destroyForcibly();
            } else {
                launcher.destroy();
            }

            job.await(PROMPTLY).assertStatus(status);
        }
    }

    static final class NeverInits {
        void main() {
            Programs.sleepForEver();
        }
    }

    @Test
    void aChildThatKeepsAPesOutputOpenDoesNotKeepTheJobAlive() {
        try (Running job = job("-n 1", Parent.class).start()) {
            ProcessHandle launcher = ProcessHandle.of(job.pid()).orElseThrow();
            job.until("the launcher's end", () -> !launcher.isAlive());
            job.processes().forEach(ProcessHandle::destroyForcibly);

            assertThat(job.await().assertHealthy().out()).isEqualTo("last words");
        }
    }

    static final class Parent {
        void main() throws IOException {
            new ProcessBuilder("sleep", "600").inheritIO().start();
            System.out.print("last words");
        }
    }
}
