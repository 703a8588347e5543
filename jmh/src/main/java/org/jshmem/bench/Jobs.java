package org.jshmem.bench;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.launcher.Job;
import org.jshmem.launcher.JobBuilder;
import org.jshmem.launcher.LaunchException;
import org.jshmem.launcher.Program;

/** Runs the jobs that measure JShmem, and collects their figures. Whatever else they print goes to the log. */
final class Jobs {
    private static final String CLASS_PATH = System.getProperty("java.class.path");
    private static final int HELLO_RUNS = 5;

    private final Conditions conditions;
    private final boolean brief;
    private final long largest;
    private final PrintWriter log;

    /** Sweeps end at {@code largest} bytes. */
    Jobs(Conditions conditions, boolean brief, long largest, PrintWriter log) {
        this.conditions = conditions;
        this.brief = brief;
        this.largest = largest;
        this.log = log;
    }

    /** A job for each metric, so that none shapes the JIT's code for the next. A brief run shares what it can. */
    List<List<Metric>> plan(List<Metric> metrics) {
        List<List<Metric>> jobs = new ArrayList<>();
        for (Metric metric : metrics) {
            if (!brief
                    || jobs.isEmpty()
                    || needsOwnJob(metric)
                    || needsOwnJob(jobs.getLast().getFirst())) {
                jobs.add(new ArrayList<>());
            }
            jobs.getLast().add(metric);
        }
        return jobs;
    }

    /** Runs one job of a {@link #plan}. */
    List<Result> run(List<Metric> metrics) throws IOException, InterruptedException {
        if (metrics.getFirst() == Metric.HELLO) {
            return List.of(Result.median(Metric.HELLO.id(), 0, hello()));
        }
        boolean onThreads = metrics.getFirst().onThreads();
        // Mixing would count as resident memory, and threads do not use the library.
        boolean mixed = conditions.mixed && !onThreads && metrics.getFirst() != Metric.RESIDENT;
        BenchPe.Task task = new BenchPe.Task(brief, mixed, conditions.pes, largest, metrics);
        List<Result> results = new ArrayList<>();
        Lines lines = new Lines(results);
        JobBuilder builder = Job.builder(Program.mainClass(CLASS_PATH, BenchPe.class.getName()))
                .pes(onThreads ? 1 : conditions.pes)
                .bindToCores(conditions.bound() && !onThreads)
                .jvmOptions(conditions.jvmOptions.toArray(String[]::new))
                .arguments(task.toArguments().toArray(String[]::new))
                .output(lines)
                .error(lines);
        if (conditions.profile != null) {
            builder.profile(conditions.profile.resolve(metrics.getFirst().id()));
        }
        try (Job job = builder.start()) {
            requireSuccess(metrics, job.waitFor().status());
        } catch (LaunchException e) {
            throw new IOException(e.getMessage(), e);
        }
        return results;
    }

    private static boolean needsOwnJob(Metric metric) {
        return metric == Metric.HELLO || metric == Metric.RESIDENT || metric.onThreads();
    }

    /** Through the command, because the launcher's own start is part of what a user waits for. */
    private double hello() throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(shmemrun());
        command.addAll(List.of("-n", Integer.toString(conditions.pes)));
        conditions.jvmOptions.forEach(option -> command.add("-J" + option));
        if (conditions.profile != null) {
            command.add("--profile=" + conditions.profile.resolve(Metric.HELLO.id()));
        }
        command.addAll(List.of("-cp", CLASS_PATH, Hello.class.getName()));
        if (!brief) {
            timeWholeJob(command);
        }
        double[] nanos = new double[brief ? 1 : HELLO_RUNS];
        for (int run = 0; run < nanos.length; run++) {
            nanos[run] = timeWholeJob(command);
        }
        return Statistics.median(nanos);
    }

    private double timeWholeJob(List<String> command) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Process launcher = new ProcessBuilder(command).redirectErrorStream(true).start();
        launcher.getOutputStream().close();
        launcher.getInputStream().transferTo(new Lines(new ArrayList<>()));
        requireSuccess(List.of(Metric.HELLO), launcher.waitFor());
        return (double) (System.nanoTime() - start);
    }

    /** The start script names the {@code shmemrun} beside it. Without one, this JVM's class path has the launcher. */
    private static List<String> shmemrun() {
        String script = System.getProperty("jshmem.bench.shmemrun");
        if (script != null) {
            return List.of(script);
        }
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                CLASS_PATH,
                "org.jshmem.launcher.Shmemrun");
    }

    private static void requireSuccess(List<Metric> metrics, int status) throws IOException {
        if (status != 0) {
            throw new IOException("the job for " + Metric.ids(metrics) + " failed with status " + status);
        }
    }

    /** Sorts a job's lines as they come. */
    private final class Lines extends OutputStream {
        private final ByteArrayOutputStream line = new ByteArrayOutputStream();
        private final List<Result> results;

        Lines(List<Result> results) {
            this.results = results;
        }

        @Override
        public synchronized void write(byte[] bytes, int from, int count) {
            for (int i = from; i < from + count; i++) {
                write(bytes[i]);
            }
        }

        @Override
        public synchronized void write(int b) {
            if (b != '\n') {
                line.write(b);
                return;
            }
            String text = line.toString(StandardCharsets.UTF_8);
            line.reset();
            Result.fromLine(text).ifPresentOrElse(results::add, () -> log.println(text));
        }
    }
}
