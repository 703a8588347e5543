package org.jshmem.launcher.jmh;

import java.lang.reflect.Method;
import java.util.List;
import java.util.regex.Pattern;
import org.jshmem.heap.Attachment;
import org.jshmem.heap.job.JobControl;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * The program of a fork's PEs. PE 0 is JMH's fork. Only that fork knows how many calls it will make, so the other PEs
 * run the benchmark as one endless iteration, and PE 0 ends the job.
 */
final class JmhFork {
    static final String BENCHMARK_PROPERTY = "jshmem.internal.jmh.benchmark";
    static final String THREADS_PROPERTY = "jshmem.internal.jmh.threads";
    static final String PARAMETER_PREFIX = "jshmem.internal.jmh.parameter.";

    private static final int ENDLESS_DAYS = 1000;

    private JmhFork() {}

    /** The arguments are the fork's command line: {@code java OPTIONS -cp PATH MAIN ADDRESS PORT}. */
    public static void main(String[] args) throws Throwable {
        Attachment job = Attachment.get();
        if (job.pe() == 0) {
            List<String> words = List.of(args);
            measure(words.subList(words.lastIndexOf("-cp") + 2, words.size()));
            job.control().requestGlobalExit(0);
            System.exit(0);
        } else {
            takePart(job.control());
        }
    }

    private static void measure(List<String> mainAndArguments) throws ReflectiveOperationException {
        Method main = Class.forName(mainAndArguments.getFirst()).getMethod("main", String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) mainAndArguments.stream().skip(1).toArray(String[]::new));
    }

    private static void takePart(JobControl job) throws Throwable {
        System.setProperty("jmh.ignoreLock", "true"); // JmhMain holds JMH's lock.
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include("^" + Pattern.quote(System.getProperty(BENCHMARK_PROPERTY)) + "$")
                .threads(Integer.getInteger(THREADS_PROPERTY, 1))
                .mode(Mode.Throughput)
                .forks(0)
                .warmupIterations(0)
                .measurementIterations(1)
                .measurementTime(TimeValue.days(ENDLESS_DAYS))
                .timeout(TimeValue.days(2 * ENDLESS_DAYS))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith(PARAMETER_PREFIX)) {
                options.param(name.substring(PARAMETER_PREFIX.length()), System.getProperty(name));
            }
        }
        try {
            new Runner(options.build()).run();
        } catch (RunnerException e) {
            // A call that waits for PE 0 fails once PE 0's tear-down has closed the library. That is the normal end.
            if (!job.pe(0).isClosed() && job.globalExit().isEmpty()) {
                Throwable cause = e.getCause();
                throw cause != null && cause.getSuppressed().length > 0 ? cause.getSuppressed()[0] : e;
            }
        }
    }
}
