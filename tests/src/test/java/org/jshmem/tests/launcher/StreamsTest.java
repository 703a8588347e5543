package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.job;
import static org.jshmem.tests.launcher.Jobs.words;
import static org.jshmem.tests.support.Command.bash;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Standard input, output and error. */
class StreamsTest {
    @TempDir
    Path folder;

    @Test
    void inputGoesToPeZeroAloneHoweverLateItReads() throws IOException {
        byte[] data = new byte[Effort.of(10, 100) * 1_000_000];
        new Random(1).nextBytes(data);
        Path file = Files.write(folder.resolve("input"), data);

        Outcome outcome = bash(
                        "cat \"$1\" | \"$SHMEMRUN\" -n 4 \"${@:2}\"", file, words(Reader.class), Effort.of(500, 2000))
                .run();

        assertThat(outcome.assertHealthy().lines())
                .containsExactlyInAnyOrder("0 " + Reader.checksum(data), "1 0", "2 0", "3 0");
    }

    static final class Reader {
        void main(String[] args) throws IOException, InterruptedException {
            try (Shmem shmem = Shmem.init()) {
                if (shmem.myPe() == 0) {
                    shmem.barrierAll(); // The others have seen the end by now.
                    Thread.sleep(Integer.parseInt(args[0]));
                }
                System.out.println(shmem.myPe() + " " + checksum(System.in.readAllBytes()));
                if (shmem.myPe() != 0) {
                    shmem.barrierAll();
                }
            }
        }

        static long checksum(byte[] data) {
            CRC32 crc = new CRC32();
            crc.update(data);
            return crc.getValue();
        }
    }

    @Test
    void taggedLinesStayWholeAndInOrder() {
        List<String> lines = job("-n 4 --tag-output", Halves.class, 2000, 5000)
                .run()
                .assertHealthy()
                .lines();

        int[] next = new int[4];
        for (String line : lines) {
            int pe = line.charAt(1) - '0';
            assertThat(line)
                    .isEqualTo(
                            "[" + pe + "] " + Halves.half(pe, next[pe]++, 5000).repeat(2));
        }
        assertThat(next).containsOnly(2000);
    }

    @Test
    void linesOverAMebibyteLoseNothing() {
        Outcome outcome = job("-n 2", Halves.class, 1, 1_500_000).run().assertHealthy();

        assertThat(outcome.lines())
                .containsExactlyInAnyOrder(
                        Halves.half(0, 0, 1_500_000).repeat(2),
                        Halves.half(1, 0, 1_500_000).repeat(2));
    }

    /** Prints that many lines, each in two writes of about that length. */
    static final class Halves {
        void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                for (int i = 0; i < Integer.parseInt(args[0]); i++) {
                    String half = half(shmem.myPe(), i, Integer.parseInt(args[1]));
                    System.out.print(half);
                    System.out.flush();
                    System.out.println(half);
                }
            }
        }

        static String half(int pe, int line, int length) {
            return line + Character.toString('a' + pe).repeat(length);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"C", "C.UTF-8"})
    void everyByteValuePassesUnchanged(String locale) throws IOException {
        Path file = folder.resolve("output");

        bash("\"$SHMEMRUN\" -n 1 \"${@:2}\" >\"$1\"", file, words(AllBytes.class))
                .env("LC_ALL", locale)
                .run()
                .assertHealthy();

        byte[] expected = new byte[256];
        for (int i = 0; i < expected.length; i++) {
            expected[i] = (byte) i;
        }
        assertThat(Files.readAllBytes(file)).isEqualTo(expected);
    }

    static final class AllBytes {
        void main() {
            for (int i = 0; i < 256; i++) {
                System.out.write(i);
            }
        }
    }

    @Test
    void aPromptIsShownAndOtherPesLinesWaitForItsEndButNotForEver() throws IOException {
        try (Running job = job("-n 2 --tag-output", Prompt.class).interactive().start()) {
            job.until("the prompt", () -> job.out().equals("[0] name? "));
            job.type("x\n");
            job.until("the other PE's line", () -> job.out().contains("[1] news\n"));
            job.type("y\n");

            assertThat(job.await().assertHealthy().out()).isEqualTo("[0] name? \n[1] news\n[0] xy\n");
        }
    }

    static final class Prompt {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                String first = shmem.myPe() == 0 ? IO.readln("name? ") : "";
                shmem.barrierAll();
                System.out.println(shmem.myPe() == 0 ? first + IO.readln() : "news");
            }
        }
    }

    @Test
    void aLineWithAPauseInItIsNotCutByAnotherPes() {
        Outcome outcome = job("-n 2", Pause.class).run();

        assertThat(outcome.assertHealthy().lines()).containsExactlyInAnyOrder("working... done", "news");
    }

    static final class Pause {
        void main() throws InterruptedException {
            try (Shmem shmem = Shmem.init()) {
                if (shmem.myPe() == 0) {
                    System.out.print("working... ");
                    Thread.sleep(400);
                }
                shmem.barrierAll();
                Thread.sleep(shmem.myPe() == 0 ? 200 : 0);
                System.out.println(shmem.myPe() == 0 ? "done" : "news");
            }
        }
    }

    @Test
    void aClosedPipeEndsTheJobQuietly() {
        Outcome outcome = bash(
                        "\"$SHMEMRUN\" -n 4 \"$@\" | head -1; exit \"${PIPESTATUS[0]}\"",
                        words(Halves.class),
                        1_000_000_000,
                        1)
                .run();

        assertThat(outcome.assertStatus(141).err()).isEmpty();
        assertThat(outcome.lines()).hasSize(1);
    }

    @Test
    void outputThatCannotBeWrittenFailsTheJob() {
        Outcome outcome = bash("\"$SHMEMRUN\" -n 2 \"$@\" >/dev/full", words(Programs.Hello.class))
                .run();

        assertThat(outcome.assertStatus(1).err()).contains("cannot write the job's output");
    }

    @Test
    void inputThatNoPeReadsIsLeftForTheNextCommand() throws IOException {
        Path file = Files.writeString(folder.resolve("input"), "one\ntwo\n");

        Outcome outcome = bash("\"$SHMEMRUN\" -n 1 \"$@\"; cat", words(Programs.Hello.class))
                .input(file)
                .run();

        assertThat(outcome.assertHealthy().lines()).containsExactly("hello 0 of 1", "one", "two");
    }

    @Test
    void aJobInTheBackgroundOfATerminalIsNotSuspended() throws IOException {
        assumeTrue(bash("script -qec true /dev/null").run().status() == 0, "this test needs script, and a terminal");
        Path script = Files.writeString(folder.resolve("background.sh"), """
                set -m
                "$SHMEMRUN" -n 2 -cp "$CLASSES" "$MAIN" &
                wait $!
                """);

        Outcome outcome = bash("script -qec \"bash $1\" /dev/null", script)
                .env("CLASSES", Jobs.CLASSES)
                .env("MAIN", Programs.Hello.class.getName())
                .interactive()
                .run();

        assertThat(outcome.assertStatus(0).out()).contains("hello 0 of 2", "hello 1 of 2");
    }

    @Test
    void anOutputFolderGetsAPairOfFilesForEachPe() {
        Path logs = folder.resolve("new/logs");

        Outcome outcome = job("-n 2 --output-dir " + logs, Programs.Hello.class).run();

        assertThat(outcome.assertHealthy().out()).isEmpty();
        assertThat(logs.toFile().list()).containsExactlyInAnyOrder("pe-0.out", "pe-0.err", "pe-1.out", "pe-1.err");
        assertThat(logs.resolve("pe-1.out")).hasContent("hello 1 of 2");
    }
}
