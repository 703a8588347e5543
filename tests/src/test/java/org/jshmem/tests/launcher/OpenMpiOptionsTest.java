package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.jarOf;
import static org.jshmem.tests.launcher.Jobs.job;
import static org.jshmem.tests.launcher.Jobs.write;
import static org.jshmem.tests.support.Command.shmemrun;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Command lines that were written for Open MPI's {@code mpirun}. */
class OpenMpiOptionsTest {
    @TempDir
    Path folder;

    static final class Look {
        void main() throws IOException {
            System.out.println(Path.of("").toAbsolutePath() + " " + System.getenv("PWD") + " " + System.getProperty("k")
                    + " " + System.getenv("terminal"));
        }
    }

    static final class Read {
        void main() {
            System.out.println("read " + IO.readln());
            System.err.println("done");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-c 3 | 3",
                "-N 3 | 3",
                "-N 3 --n 1 | 1",
                "-host localhost | 1",
                "-H localhost:2 -H 127.0.0.1 | 3",
                "-n 3 --host=OWN:1 -map-by slot:OVERSUBSCRIBE -bind-to none -allow-run-as-root | 3",
                "-hostfile hosts | 3"
            })
    void theNumberOfPes(String options, int pes) throws IOException {
        String own = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        write(folder.resolve("hosts"), "\uFEFF# mine\r\n\r\nlocalhost slots = 2 max_slots=8 # two\r\n" + own + "\r\n");

        Outcome outcome = job(options.replace("OWN", own), Programs.Hello.class)
                .in(folder)
                .run();

        assertThat(outcome.assertHealthy().lines()).hasSize(pes).allMatch(line -> line.endsWith(" of " + pes));
    }

    @Test
    void theProgramAndItsFilesAreFoundFromItsWorkingFolder() throws IOException {
        Path run = folder.toRealPath().resolve("run");
        jarOf(run.resolve("App.jar"), Look.class);
        write(run.resolve("options"), "-Dk=v");
        write(run.resolve("Source.java"), "void main() { IO.println(new File(\"options\").exists()); }");
        String line = "--mpmd -n 1 -wdir run -J@options -xterminal=1 App.jar : -n 1 --wd run -cp App.jar "
                + Look.class.getName() + " : -n 1 --wdir run Source.java";

        Outcome outcome = shmemrun(List.of(line.split(" ", -1))).in(folder).run();

        assertThat(outcome.assertHealthy().lines())
                .containsExactlyInAnyOrder(run + " " + run + " v 1", run + " " + run + " null 1", "true");
    }

    @Test
    void inputGoesToTheChosenPeAndOutputToAFileForEach() throws IOException {
        Path input = write(folder.resolve("input"), "text\n");

        Outcome second = job("-n 2 --stdin 1 --output-filename logs/run", Read.class)
                .in(folder)
                .input(input)
                .run();
        Outcome none = job("-n 1 -stdin none", Read.class).input(input).run();

        assertThat(second.assertHealthy().out()).isEmpty();
        assertThat(folder.resolve("logs/run.0")).hasContent("read null\ndone");
        assertThat(folder.resolve("logs/run.1")).hasContent("read text\ndone");
        assertThat(none.assertStatus(0).lines()).containsExactly("read null");
    }

    @Test
    void mcaParametersAreIgnoredWithOneLine() {
        Outcome outcome =
                job("--mca btl ^tcp -mca pml ob1 -n 1", Programs.Hello.class).run();

        assertThat(outcome.assertStatus(0).lines()).containsExactly("hello 0 of 1");
        assertThat(outcome.err()).contains("--mca is ignored").hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--rank-by core | Unknown option: '--rank-by'",
                "-nooversubscribe | Unknown option: '-nooversubscribe'",
                "-cpu-set=0 | taskset",
                "-host localhost,-oProxyCommand=x:2 | '-oProxyCommand=x' is no host's name",
                "-host a;b | 'a;b' is no host's name",
                "--network eth0,eth1 | one device",
                "--check -H host1,host2 --remote-shell false | --check needs all PEs on this host",
                "-H localhost:0 | '0'",
                "--hostfile absent | absent",
                "--hostfile /dev/null | names no host",
                "--hostfile /dev/zero | 1 MiB",
                "-N 2 -n 3 | more hosts",
                "--map-by ppr:2:node | ppr:2:node",
                "--map-by socket:PE=2 | 'pe=2'",
                "-n 2 --stdin 2 | 0 to 1",
                "--stdin all | 'all'",
                "--wdir absent | absent",
                "-nq | Unknown option: '-nq'"
            })
    void theRestIsRefusedByItsOwnName(String options, String words) {
        Outcome outcome = job(options, Programs.Hello.class).in(folder).run();

        assertThat(outcome.assertStatus(2).err()).contains(words).hasLineCount(1);
        assertThat(outcome.out()).isEmpty();
    }
}
