package org.jshmem.tests.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.spi.ToolProvider;
import org.jshmem.Shmem;
import org.jshmem.launcher.Job;
import org.jshmem.launcher.JobResult;
import org.jshmem.launcher.Program;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** The checker as users ask for it: from the command line, from Java and from JUnit. */
class CheckOptionTest {
    private static final Path CLASSES = Command.ROOT.resolve("tests/target/test-classes");
    private static final String QUICK_START = "-J-XX:TieredStopAtLevel=1";

    /** The file gives the two accesses an order in time, which the checker must not take for one in the program. */
    private static final String APP = """
            import java.nio.file.*;
            import org.jshmem.*;

            class App {
                public static void main(String[] args) throws Exception {
                    try (Shmem shmem = Shmem.init()) {
                        LongArray values = shmem.allocLongs(1024);
                        if (shmem.myPe() == 0) {
                            values.on(1).put(7, 42);
                            shmem.quiet();
                            Files.createFile(Path.of("done"));
                        } else {
                            while (!Files.deleteIfExists(Path.of("done"))) {
                                Thread.sleep(1);
                            }
                            System.out.println(sum(values));
                        }
                    }
                }

                static long sum(LongArray values) {
                    long sum = 0;
                    for (int i = 0; i < values.length(); i++) {
                        sum += values.get(i);
                    }
                    return sum;
                }
            }
            """;

    private static final String REPORT = """
            shmemrun: data race on index 7 of PE 1's long[1024], allocated at App.main(App.java:7)
              PE 0: put, at App.main(App.java:9)
              PE 1: get, at App.sum(App.java:24)
              PE 0 called quiet, but PE 1 has not synchronised with it since: add a barrier, or use putSignal and waitUntil
            """;

    @TempDir
    Path folder;

    @Test
    void aSourceFileWithTheRightAnswerStillGetsItsReport() throws IOException {
        Files.writeString(folder.resolve("App.java"), APP);

        assertThat(Command.shmemrun("-n", 2, "--check", "App.java").in(folder).run())
                .isEqualTo(new Outcome(66, "42\n", REPORT));
    }

    @Test
    void aJarGetsTheSameThroughTheJavaApiAndBesideAProfile() throws Exception {
        Path source = Files.writeString(
                folder.resolve("App.java"), APP.replace("\"done\"", "\"" + folder.resolve("done") + "\""));
        Path jar = folder.resolve("App.jar");
        tool("javac", "-cp", System.getProperty("java.class.path"), source.toString());
        tool("jar", "-cfe", jar.toString(), "App", "-C", folder.toString(), "App.class");
        var error = new ByteArrayOutputStream();

        try (Job job = Job.builder(Program.jar(jar))
                .pes(2)
                .check()
                .profile(folder)
                .timeout(Duration.ofMinutes(1))
                .output(new ByteArrayOutputStream())
                .error(error)
                .start()) {
            assertThat(job.waitFor()).isEqualTo(new JobResult(66, REPORT));
        }
        assertThat(error.toString(StandardCharsets.UTF_8)).isEqualTo(REPORT);
        assertThat(folder.resolve("profile.json")).exists();
    }

    @Test
    void aPairOfLinesAndTheNoteComeOnceForTheWholeJob() {
        Outcome outcome = check(Effort.of(17, 64), Programs.Ring.class, 0).assertStatus(66);

        assertThat(outcome.out()).isEqualTo("went on\n");
        assertThat(outcome.err())
                .containsOnlyOnce("data race on")
                .containsOnlyOnce("does not see accesses through segment()");
        // Every pair of PEs has a signal under way. A clock keeps 17 × 17 apart but not 64 × 64, and says so once.
        assertThat(outcome.err().lines().filter(line -> line.contains("has dropped records")))
                .hasSize(Effort.of(0, 1));
        assertThat(outcome.err()).hasLineCount(Effort.of(5, 6));
    }

    @Test
    void twoProgramsAreCheckedAsOneJob() throws IOException {
        Files.writeString(folder.resolve("App.java"), APP);
        Files.writeString(folder.resolve("Other.java"), APP.replace("App", "Other"));

        assertThat(Command.shmemrun("--mpmd", "-n", 1, "App.java", ":", "--check", "-n", 1, "Other.java")
                        .in(folder)
                        .run())
                .isEqualTo(new Outcome(
                        66,
                        "42\n",
                        REPORT.replace("App.sum(App", "Other.sum(Other")
                                .replace("App.main(App.java:7)", "Other.main(Other.java:7)")));
    }

    @Test
    void itsMemoryKeepsToItsBoundAndDoesNotGrowWithTheRun() {
        List<Long> used = check(2, Programs.Steady.class).assertHealthy().lines().stream()
                .map(Long::valueOf)
                .toList();

        // Its fixed part is under 4 MiB for each PE.
        assertThat(used).hasSize(2).allMatch(bytes -> bytes < 2 * ((4 << 20) + 5 * Programs.Steady.BYTES));
        assertThat(used.getLast()).isEqualTo(used.getFirst());
    }

    @Test
    void aFailuresStatusStays() {
        assertThat(check(1, Programs.Ring.class, 3).assertStatus(3).err())
                .contains("call quiet before the get", "exited with status 3");
    }

    @Test
    void anArrayWhoseShadowDoesNotFitIsRefusedInWordsAndTheJobGoesOn() {
        assertThat(check(2, Programs.Greedy.class).assertHealthy().lines())
                .hasSize(2)
                .allMatch(line -> line.matches(".*allocBytes.* the race checker needs .* without --check.*"));
    }

    @Test
    void plugInsOfIsolatingLoadersRunAndACheckThatDropsRecordsDoesNotGiveZero() {
        Outcome outcome = check(1, Overflow.class, CLASSES).assertStatus(1);

        assertThat(outcome.lines()).containsExactly("plug-in 3", "plug-in 3", "plug-in 3");
        assertThat(outcome.err())
                .contains("the race check has dropped records", "contexts open")
                .hasLineCount(1);
    }

    static final class Overflow {
        void main(String[] args) throws Exception {
            byte[] code =
                    Files.readAllBytes(Path.of(args[0], PlugIn.class.getName().replace('.', '/') + ".class"));
            try (Shmem shmem = Shmem.init()) {
                for (String policy : List.of("hides", "forbids", "hides only one class")) {
                    ClassLoader loader = new ClassLoader(Overflow.class.getClassLoader()) {
                        @Override
                        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                            if (name.equals(PlugIn.class.getName())) {
                                return defineClass(name, code, 0, code.length);
                            } else if (name.startsWith("java.")
                                    || (policy.contains("only") && !name.endsWith("Watch"))) {
                                return super.loadClass(name, resolve);
                            } else if (policy.equals("forbids")) {
                                throw new SecurityException(name);
                            }
                            throw new ClassNotFoundException(name);
                        }
                    };
                    loader.loadClass(PlugIn.class.getName()).getMethod("run").invoke(null);
                }
                for (int i = 0; i < 300; i++) {
                    var _ = shmem.createContext();
                }
            }
        }
    }

    public static final class PlugIn {
        private PlugIn() {}

        public static void run() {
            int[] numbers = {1, 2};
            System.out.println("plug-in " + (numbers[0] + numbers[1]));
        }
    }

    @Test
    void withoutTheOptionNothingOfTheCheckerIsLoaded() {
        Outcome outcome = Command.shmemrun(
                        "-n", 1, "-J-Xlog:class+load", "-cp", CLASSES, Programs.Ring.class.getName(), 0)
                .env("JSHMEM_AOT", "off")
                .run();

        assertThat(outcome.assertStatus(0).out() + outcome.err())
                .contains("org.jshmem.RemoteLongs ")
                .doesNotContain("org.jshmem.check.", "org.jshmem.internal.observer.");
    }

    @Test
    void aRaceFailsACheckedTestAndNoOther() {
        Events tests = EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(Programs.UsersTests.class))
                .execute()
                .testEvents();

        assertThat(tests.succeeded().count()).isEqualTo(2);
        assertThat(tests.failed().list())
                .singleElement()
                .satisfies(event -> assertThat(event.getRequiredPayload(TestExecutionResult.class)
                                .getThrowable()
                                .orElseThrow())
                        .isInstanceOf(AssertionError.class)
                        .hasMessageContainingAll(
                                "data race on index 0 of PE 0's long[2]", "UsersTests.bRacy(Programs.java:"));
    }

    private static Outcome check(int pes, Class<?> program, Object... arguments) {
        return Command.shmemrun(
                        "-n", pes, "--check", QUICK_START, "-cp", CLASSES, program.getName(), List.of(arguments))
                .run();
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
