package org.jshmem.bench;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jshmem.bench.cold.FirstArraySums;
import org.jshmem.bench.cold.FirstBarriers;
import org.jshmem.bench.cold.FirstPingPongs;
import org.jshmem.bench.cold.FirstSums;
import org.jshmem.bench.cold.Hello;
import org.jshmem.bench.harness.Result;
import org.jshmem.bench.harness.Statistics;

/**
 * Measures programs that start as a user's do: through the command {@code shmemrun}, with its defaults, and with only
 * their own classes on the class path.
 */
final class Launches {
    private static final int HELLO_RUNS = 5;
    private static final int COLD_RUNS = 3;

    /** Huge pages, which the PEs and the twins in C have, and a heap that need not grow. */
    private static final List<String> TUNED_JVM = List.of(
            "-XX:+UseTransparentHugePages",
            "-XX:+UseParallelGC",
            "-XX:InitialRAMPercentage=25",
            "-XX:-UsePerfData",
            "-Xlog:disable");

    private final Conditions conditions;
    private final boolean brief;
    private final PrintWriter log;
    private boolean hasLaunched;

    Launches(Conditions conditions, boolean brief, PrintWriter log) {
        this.conditions = conditions;
        this.brief = brief;
        this.log = log;
    }

    List<Result> hello() throws IOException, InterruptedException {
        double[] nanos = new double[brief ? 1 : HELLO_RUNS];
        for (int run = 0; run < nanos.length; run++) {
            Finished job = launch(Metric.HELLO, false, Hello.class, List.of());
            job.output().lines().forEach(log::println);
            nanos[run] = job.nanos();
        }
        return medianAndWorst(Metric.HELLO, 0, nanos);
    }

    List<Result> cold(Metric metric) throws IOException, InterruptedException {
        boolean large = metric == Metric.COLD_ALLREDUCE_1M;
        int calls = (large ? 100 : 100_000) / (brief ? 50 : 1);
        Class<?> main = switch (metric) {
            case COLD_BARRIER -> FirstBarriers.class;
            case COLD_PINGPONG -> FirstPingPongs.class;
            case COLD_ALLREDUCE_8 -> FirstSums.class;
            case COLD_ALLREDUCE_1M -> FirstArraySums.class;
            default -> throw new IllegalArgumentException(metric.id());
        };
        double[] nanos = new double[brief ? 1 : COLD_RUNS];
        for (int run = 0; run < nanos.length; run++) {
            Finished job = launch(metric, isAskedToBind(), main, List.of(Integer.toString(calls)));
            job.output().lines().filter(line -> !line.startsWith("nanos\t")).forEach(log::println);
            nanos[run] = job.figure("nanos") / calls;
        }
        long bytes = large ? 1 << 20 : metric == Metric.COLD_BARRIER ? 0 : 8;
        return medianAndWorst(metric, bytes, nanos);
    }

    static List<Result> medianAndWorst(Metric metric, long bytes, double[] nanos) {
        return List.of(
                Result.median(metric.id(), bytes, Statistics.median(nanos)),
                new Result(
                        metric.id(),
                        bytes,
                        Rounds.WORST,
                        Arrays.stream(nanos).max().orElseThrow(),
                        "ns"));
    }

    boolean isAskedToBind() {
        return conditions.binding == Conditions.Binding.CORE;
    }

    /** Runs a main class from the folder {@code classes}. */
    Finished launch(Metric metric, boolean bound, Path classes, String main, List<String> arguments)
            throws IOException, InterruptedException {
        if (!hasLaunched && !brief) {
            hasLaunched = true;
            // The first job after an install makes the JVM's caches, and reads the JDK from the disk.
            launch(metric, bound, Hello.class, List.of());
        }
        List<String> command = new ArrayList<>(shmemrun());
        command.addAll(List.of("-n", Integer.toString(conditions.pes)));
        if (bound) {
            command.add("--bind-to=core");
        }
        conditions.jvmOptions.forEach(option -> command.add("-J" + option));
        if (conditions.profile != null) {
            command.add("--profile=" + conditions.profile.resolve(metric.id()));
        }
        command.addAll(List.of("-cp", classes.toString(), main));
        command.addAll(arguments);
        return Finished.run(command).orFail("the job for " + metric.id());
    }

    /** Runs one of this jar's classes, which needs no others than those nested in it. */
    Finished launch(Metric metric, boolean bound, Class<?> main, List<String> arguments)
            throws IOException, InterruptedException {
        try (TemporaryFolder classes = new TemporaryFolder()) {
            copyNest(main, classes.path);
            return launch(metric, bound, classes.path, main.getName(), arguments);
        }
    }

    /** Copies one of this jar's classes, and those nested in it, into a folder. */
    static void copyNest(Class<?> main, Path classes) throws IOException {
        for (Class<?> nested : main.getNestMembers()) {
            String name = nested.getName().replace('.', '/') + ".class";
            Path file = classes.resolve(name);
            Files.createDirectories(file.getParent());
            try (InputStream bytes = Objects.requireNonNull(main.getResourceAsStream("/" + name))) {
                Files.copy(bytes, file);
            }
        }
    }

    /** Runs a twin whose first argument is its number of threads. */
    static Finished onThreads(int threads, List<String> jvmOptions, Class<?> main, List<String> arguments)
            throws IOException, InterruptedException {
        List<String> all = new ArrayList<>(List.of(Integer.toString(threads)));
        all.addAll(arguments);
        return onTunedJvm(jvmOptions, main, all);
    }

    /** Runs a twin whose parallel streams have that many threads. */
    static Finished onStreams(int threads, Class<?> main, String... arguments)
            throws IOException, InterruptedException {
        // The main thread works too.
        String parallelism = "-Djava.util.concurrent.ForkJoinPool.common.parallelism=" + (threads - 1);
        return onTunedJvm(List.of(parallelism), main, List.of(arguments));
    }

    private static Finished onTunedJvm(List<String> jvmOptions, Class<?> main, List<String> arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(jdkTool("java")));
        command.addAll(TUNED_JVM);
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", Jobs.CLASS_PATH, main.getName()));
        command.addAll(arguments);
        return Finished.run(command).orFail(main.getSimpleName());
    }

    /** The start script names the {@code shmemrun} beside it. Without one, this JVM's class path has the launcher. */
    private static List<String> shmemrun() {
        String script = System.getProperty("jshmem.bench.shmemrun");
        if (script != null) {
            return List.of(script);
        }
        return List.of(
                jdkTool("java"),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                "org.jshmem.launcher.Shmemrun");
    }

    static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }
}
