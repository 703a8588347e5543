package org.jshmem.bench.jmh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jshmem.Shmem;
import org.jshmem.launcher.Job;
import org.jshmem.launcher.JobResult;
import org.jshmem.launcher.Program;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;

class BenchmarksTest {
    static {
        // JMH's lock keeps two runs from disturbing each other's times, which do not matter here.
        System.setProperty("jmh.ignoreLock", "true");
    }

    @Test
    void jmhMeasuresTimeAndGarbageWithTheSecondPeWaitingOrTakingPart(@TempDir Path folder) throws Exception {
        CommandLineOptions given = new CommandLineOptions(
                "Scalar.fetchAdd$|Together.barrier", "-wi=0", "-i=2", "-r=20ms", "-o=" + folder.resolve("log"));

        Collection<RunResult> results = new Runner(Benchmarks.withDefaults(given)).run();

        assertThat(results).hasSize(2).allSatisfy(result -> {
            assertThat(result.getPrimaryResult().getScore()).isPositive();
            assertThat(result.getPrimaryResult().getScoreUnit()).isEqualTo("ns/op");
            assertThat(result.getSecondaryResults()).containsKey("gc.alloc.rate.norm");
        });
    }

    /** The baseline's jars are this class path, so both sides have a score. A folder without jars is refused. */
    @Test
    void aBaselineRunsFromItsOwnJars(@TempDir Path clone) throws Exception {
        CommandLineOptions given = new CommandLineOptions("Scalar.get$", "-f=1", "-wi=0", "-i=1", "-r=20ms");
        assertThatThrownBy(() -> BesideBaseline.compare(clone, given)).hasMessageContaining("no benchmarks in");
        Path lib = Files.createDirectories(clone.resolve("jmh/target/lib/jmh")).getParent();
        assertThatThrownBy(() -> BesideBaseline.compare(clone, given)).isInstanceOf(RunnerException.class);
        String[] entries = System.getProperty("java.class.path").split(":", -1);
        for (int i = 0; i < entries.length; i++) {
            if (!entries[i].isEmpty()) {
                Files.createSymbolicLink(lib.resolve(i + ".jar"), Path.of(entries[i]));
            }
        }

        assertThat(BesideBaseline.compare(clone, given)).containsPattern("Scalar.get, ns/op( \\| [\\d.]+ \\(0%\\)){3}");
    }

    /** A fork for each would take minutes. */
    @Test
    void everyBenchmarkCanBeCalledRepeatedly() throws InterruptedException {
        Program program = Program.mainClass(System.getProperty("java.class.path"), CallEach.class.getName());
        try (Job job = Job.builder(program)
                .pes(2)
                .jvmOptions("--sun-misc-unsafe-memory-access=allow")
                .start()) {
            JobResult result = job.waitFor();
            assertThat(result.status()).as(result.report()).isZero();
        }
    }

    @Test
    void aRunWithoutForksIsRefusedSinceItWouldHaveNoSecondPe() {
        assertThatThrownBy(() -> Benchmarks.withDefaults(new CommandLineOptions("-f=0")))
                .isInstanceOf(CommandLineOptionException.class)
                .hasMessageContaining("-f 1 or more");
    }

    static final class CallEach {
        public static void main(String[] args) throws ReflectiveOperationException {
            try (Shmem shmem = Data.SHMEM) {
                callEach(Together.class);
                if (shmem.myPe() == 0) {
                    for (Class<?> type : List.of(Scalar.class, OneSided.class, Bulk.class)) {
                        callEach(type);
                    }
                }
                shmem.barrierAll();
            }
        }

        private static void callEach(Class<?> type) throws ReflectiveOperationException {
            Object state = type.getConstructor().newInstance();
            if (state instanceof Bulk bulk) {
                bulk.words = 65_536;
                bulk.cutSegment();
            }
            List<Method> methods = Arrays.stream(type.getMethods())
                    .filter(method -> method.isAnnotationPresent(Benchmark.class))
                    .sorted(Comparator.comparing(Method::getName))
                    .toList();
            assertThat(methods).isNotEmpty();
            for (Method method : methods) {
                for (int call = 0; call < 3; call++) {
                    method.invoke(state);
                }
                if (type == Together.class) {
                    Data.SHMEM.barrierAll();
                }
            }
        }
    }
}
