package org.jshmem.launcher.jmh;

import java.io.File;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.profile.ExternalProfiler;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.Result;

/**
 * Puts {@code shmemrun} before the command line of each of JMH's forks. This class measures nothing, but only a
 * profiler may change that line and is told the fork's benchmark.
 */
public final class ForkAsJob implements ExternalProfiler {
    /** Static, because JMH makes its profilers by reflection. */
    private static List<String> command = List.of();

    public ForkAsJob() {}

    static void setCommand(List<String> words) {
        command = List.copyOf(words);
    }

    @Override
    public Collection<String> addJVMInvokeOptions(BenchmarkParams params) {
        return command;
    }

    @Override
    public Collection<String> addJVMOptions(BenchmarkParams params) {
        List<String> options = new ArrayList<>();
        options.add("-D" + JmhFork.BENCHMARK_PROPERTY + "=" + params.getBenchmark());
        options.add("-D" + JmhFork.THREADS_PROPERTY + "=" + params.getThreads());
        for (String name : params.getParamsKeys()) {
            options.add("-D" + JmhFork.PARAMETER_PREFIX + name + "=" + params.getParam(name));
        }
        return options;
    }

    @Override
    public void beforeTrial(BenchmarkParams params) {}

    @Override
    public Collection<? extends Result<?>> afterTrial(BenchmarkResult result, long pid, File out, File error) {
        return List.of();
    }

    @Override
    public boolean allowPrintOut() {
        return true;
    }

    @Override
    public boolean allowPrintErr() {
        return true;
    }

    @Override
    public String getDescription() {
        return "Runs each fork as a JShmem job";
    }
}
