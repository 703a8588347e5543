package org.jshmem.tests.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import joptsimple.OptionParser;
import org.apache.commons.math3.util.FastMath;
import org.jshmem.launcher.program.Library;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openjdk.jmh.Main;
import org.openjdk.jmh.generators.BenchmarkProcessor;

/** A user's jar of JMH benchmarks. {@code scripts/check-install} runs the starter's. */
class JmhTest {
    private static final String BRIEFLY = " -f 1 -wi 1 -w 20ms -i 2 -r 20ms";

    private static Workspace here;

    @BeforeAll
    static void buildTheJar(@TempDir Path folder) throws IOException {
        here = new Workspace(folder);
        List<String> jmh = Stream.of(Main.class, OptionParser.class, FastMath.class)
                .map(Library::placeOf)
                .toList();
        Files.createDirectory(folder.resolve("classes"));
        here.compile(
                "classes",
                """
                package app;
                import org.jshmem.*;
                import org.openjdk.jmh.annotations.*;

                @State(Scope.Thread)
                @Fork(jvmArgs = "-Dk=annotated")
                public class Sums {
                    @Param("1") int term;
                    Shmem shmem;

                    @Setup public void open() { shmem = Shmem.init(); }
                    @TearDown public void close() { shmem.close(); }

                    @Benchmark public void agree() {
                        long sum = shmem.world().reduce(Op.SUM, (long) term);
                        String options = System.getProperty("k") + System.getProperty("pes");
                        if (sum != 3L * term || !options.equals("annotated3")) throw new Error(sum + options);
                    }

                    @Benchmark public void fail() {
                        if (shmem.myPe() == term) throw new IllegalStateException("on purpose");
                        shmem.barrierAll();
                    }
                }
                """,
                "-proc:full",
                "-cp",
                Workspace.LIBRARY + ":" + String.join(":", jmh) + ":" + Library.placeOf(BenchmarkProcessor.class));
        List<String> urls =
                jmh.stream().map(jar -> Path.of(jar).toUri().toString()).toList();
        here.jar(
                "benchmarks.jar",
                "classes",
                "Main-Class: " + Main.class.getName(),
                "Class-Path: " + String.join("\n  ", urls));
    }

    private static Command shmemrun(String words) {
        // The tests' own folder, so that JMH's lock is not the machine's.
        return Command.shmemrun(List.of(words.split(" ", -1)))
                .env("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + here.folder())
                .in(here.folder());
    }

    @Test
    void eachForkIsAJobWhosePesAllHaveTheParametersAndOptions() {
        Outcome outcome = shmemrun("-n 3 -Dpes=3 benchmarks.jar agree -p term=2,5 -bm sample -rf csv" + BRIEFLY)
                .run();

        assertThat(outcome.assertStatus(0).out()).doesNotContain("WARNING", "Exception");
        assertThat(here.folder().resolve("jmh-result.csv"))
                .content()
                .containsPattern("agree:p0.99.*,2\\R")
                .containsPattern("agree:p0.99.*,5\\R");
    }

    @ParameterizedTest
    @CsvSource({"0, on purpose", "1, PE 1 threw java.lang.IllegalStateException: on purpose"})
    void aFailureOnAnyPeFailsTheRun(int pe, String report) {
        Outcome outcome = shmemrun("-n 2 -cp benchmarks.jar org.openjdk.jmh.Main fail -p term=" + pe + BRIEFLY)
                .run();

        assertThat(outcome.assertStatus(1).out()).contains(report);
    }

    @Test
    void killingTheLauncherEndsTheForksJobToo() {
        try (Running run =
                shmemrun("-n 3 -Dpes=3 benchmarks.jar agree -wi 0 -r 1hr").start()) {
            run.until("the first iteration", () -> run.out().contains("Iteration   1"));
            run.signal("KILL", run.pid());

            run.await().assertStatus(137);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-n 2 benchmarks.jar -f 0 | give JMH -f 1",
                "-n 2 benchmarks.jar -wm BULK | one benchmark only",
                "-n 2 benchmarks.jar -jvm java | JAVA_HOME",
                "-n 2 benchmarks.jar absent | no benchmark matches",
                "--mpmd -n 1 benchmarks.jar : -n 1 benchmarks.jar | shmemrun -n 2 -cp benchmarks.jar org.openjdk.jmh.Main"
            })
    void whatWouldTimeSomethingElseIsRefused(String words, String cure) {
        assertThat(shmemrun(words).run().assertStatus(2).err()).contains(cure);
    }
}
