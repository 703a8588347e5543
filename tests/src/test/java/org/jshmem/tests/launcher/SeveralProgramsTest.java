package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.CLASSES;
import static org.jshmem.tests.launcher.Jobs.jarOf;
import static org.jshmem.tests.launcher.Jobs.words;
import static org.jshmem.tests.support.Command.shmemrun;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.launcher.Job;
import org.jshmem.launcher.Program;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --mpmd}, and {@code JobBuilder.nextProgram}. */
class SeveralProgramsTest {
    @TempDir
    Path folder;

    static final class Tell {
        void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                System.out.println(shmem.myPe() + "/" + shmem.world().reduce(Op.SUM, 1) + " " + List.of(args) + " k="
                        + System.getProperty("k") + " V=" + System.getenv("V") + " W=" + System.getenv("W"));
            }
        }
    }

    @Test
    void aJarAClassAndASourceFileAreOneJobAndEachHasItsOwnOptions() throws IOException {
        jarOf(folder.resolve("A.jar"), Tell.class);
        Files.writeString(folder.resolve("C.java"), """
                void main() {
                    try (var shmem = org.jshmem.Shmem.init()) {
                        IO.println("source " + shmem.myPe() + "/" + shmem.world().reduce(org.jshmem.Op.SUM, 1));
                    }
                }
                """);

        Outcome outcome = shmemrun(
                        split("--mpmd -n 1 -Dk=a -x V=1 A.jar x a:b : -np 3 -x W=2 --tag-output"),
                        words(Tell.class),
                        split("-n 9 : -n 1 C.java"))
                .in(folder)
                .run();

        assertThat(outcome.assertHealthy().lines())
                .containsExactlyInAnyOrder(
                        "[0] 0/5 [x, a:b] k=a V=1 W=null",
                        "[1] 1/5 [-n, 9] k=null V=1 W=2",
                        "[2] 2/5 [-n, 9] k=null V=1 W=2",
                        "[3] 3/5 [-n, 9] k=null V=1 W=2",
                        "[4] source 4/5");
    }

    @Test
    void withoutTheOptionAColonIsAnArgumentWithAWarningIfASizeFollows() {
        Outcome suspect =
                shmemrun("-n", 1, words(Tell.class), split(": -np 3 B.jar")).run();
        Outcome plain = shmemrun("-n", 1, words(Tell.class), split("-n 3 : b")).run();

        assertThat(suspect.assertStatus(0).out()).startsWith("0/1 [:, -np, 3, B.jar]");
        assertThat(suspect.err()).contains("warning", "--mpmd").hasLineCount(1);
        assertThat(plain.assertHealthy().out()).startsWith("0/1 [-n, 3, :, b]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-n 1 A.jar : | no program",
                "-n 1 : -n 1 A.jar | no program",
                "-n 1 A.jar : A.jar | put -n N before 'A.jar'",
                "-n 1 A.jar : -n 1 Absent.jar | Absent.jar",
                "-n 1000 A.jar : -n 25 A.jar | not 1025"
            })
    void aWrongPartIsRefusedBeforeAnyPeStarts(String line, String culprit) throws IOException {
        jarOf(folder.resolve("A.jar"), CommandLineTest.Echo.class);

        Outcome outcome = shmemrun("--mpmd", split(line)).in(folder).run();

        assertThat(outcome.assertStatus(2).err()).contains(culprit).hasLineCount(1);
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void theBuilderDescribesTheProgramThatWasAddedLast() throws InterruptedException {
        Program tell = Program.mainClass(CLASSES.toString(), Tell.class.getName());
        ByteArrayOutputStream output = new ByteArrayOutputStream();

        try (Job job = Job.builder(tell)
                .arguments("feed")
                .jvmOptions("-Dk=a")
                .environment("V", "1")
                .nextProgram(tell)
                .pes(2)
                .environment("W", "2")
                .output(output)
                .timeout(Duration.ofMinutes(1))
                .start()) {
            assertThat(job.waitFor().status()).isZero();
        }

        assertThat(output.toString(StandardCharsets.UTF_8).lines())
                .containsExactlyInAnyOrder(
                        "0/3 [feed] k=a V=1 W=null", "1/3 [] k=null V=1 W=2", "2/3 [] k=null V=1 W=2");
    }

    private static List<String> split(String words) {
        return List.of(words.split(" ", -1));
    }
}
