package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.job;
import static org.jshmem.tests.launcher.Jobs.words;
import static org.jshmem.tests.support.Command.bash;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jshmem.launcher.Job;
import org.jshmem.launcher.JobResult;
import org.jshmem.launcher.Program;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Output arrives whole, in order and in time, or else the status is not 0. */
class LostOutputTest {
    @TempDir
    Path folder;

    /** Prints the numbers below its argument, in turn to standard output and standard error. */
    static final class Alternate {
        void main(String[] args) {
            for (int i = 0; i < Integer.parseInt(args[0]); i++) {
                (i % 2 == 0 ? System.out : System.err).println(i);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"pe-1.out", "pe-0.err"})
    void aFullFileInTheOutputFolderFailsTheJobAndIsNamed(String name) throws IOException {
        Path full = Files.createSymbolicLink(folder.resolve(name), Path.of("/dev/full"));

        Outcome outcome = job("-n 2 --output-dir " + folder, Alternate.class, 2).run();
        Files.delete(full);

        assertThat(outcome.assertStatus(1).err()).contains("cannot write", full.toString());
    }

    @Test
    void aPesLinesKeepTheirOrderWhenBothStreamsGoToOnePlace() {
        List<String> lines = bash("\"$SHMEMRUN\" -n 3 --tag-output \"$@\" 2>&1", words(Alternate.class), 2000)
                .run()
                .assertHealthy()
                .lines();

        for (String tag : List.of("[0] ", "[1] ", "[2] ")) {
            assertThat(lines.stream().filter(line -> line.startsWith(tag)).toList())
                    .isEqualTo(IntStream.range(0, 2000).mapToObj(i -> tag + i).toList());
        }
    }

    @Test
    void aNonBlockingPipeWaitsForItsReader() {
        assumeTrue(bash("perl -MFcntl -e 1").run().status() == 0, "this test needs perl");
        String script = """
                set -o pipefail
                { perl -MFcntl -e 'fcntl(STDOUT, F_SETFL, O_NONBLOCK) or die'; "$SHMEMRUN" -n 1 "$@" 2>&1; } |
                    { read -r first; echo "$first"; sleep 1; cat; }
                """;

        Outcome outcome = bash(script, words(Alternate.class), 50_000).run();

        assertThat(outcome.assertHealthy().lines())
                .isEqualTo(
                        IntStream.range(0, 50_000).mapToObj(Integer::toString).toList());
    }

    @Test
    void whatIsStillBufferedAtTheEndWaitsForASlowReader() {
        Outcome outcome = bash(
                        "\"$SHMEMRUN\" -n 1 \"$@\" | { read -r _; sleep 2; wc -c; }; exit \"${PIPESTATUS[0]}\"",
                        words(Buffered.class))
                .run();

        assertThat(outcome.assertHealthy().lines()).containsExactly("4000000");
    }

    static final class Buffered {
        void main() {
            System.out.println("start");
            System.setOut(new PrintStream(new BufferedOutputStream(System.out, 5_000_000)));
            System.out.print("123456789\n".repeat(400_000));
        }
    }

    @Test
    void anUnfinishedLineIsShownThoughItNeverPauses() {
        try (Running job = job("-n 1", Dots.class).limit(Duration.ofSeconds(30)).start()) {
            job.until("the dots", () -> job.out().length() > 50);

            assertThat(job.out()).matches("\\.+");
        }
    }

    static final class Dots {
        void main() throws InterruptedException {
            while (true) {
                System.out.print(".");
                Thread.sleep(10);
            }
        }
    }

    @Test
    void aPrintStreamThatHidesItsErrorsStillFailsTheJob() throws IOException, InterruptedException {
        try (PrintStream full = new PrintStream(new FileOutputStream("/dev/full"))) {
            assertLoses(full);
        }
    }

    @Test
    void aStreamThatThrowsAnErrorFailsTheJob() throws InterruptedException {
        assertLoses(new OutputStream() {
            @Override
            public void write(int value) {
                throw new OutOfMemoryError("the caller's buffer is full");
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                write(0);
            }
        });
    }

    private static void assertLoses(OutputStream output) throws InterruptedException {
        try (Job job = Job.builder(Program.mainClass(Jobs.CLASSES.toString(), Alternate.class.getName()))
                .pes(1)
                .arguments("1")
                .output(output)
                .error(new ByteArrayOutputStream())
                .timeout(Duration.ofMinutes(1))
                .start()) {
            JobResult result = job.waitFor();

            assertThat(result.status()).isEqualTo(1);
            assertThat(result.report()).contains("cannot write the job's output");
        }
    }
}
