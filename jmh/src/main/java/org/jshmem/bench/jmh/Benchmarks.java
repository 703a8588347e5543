package org.jshmem.bench.jmh;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.Main;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** The command {@code scripts/jmh}: JMH's command line, with short defaults and forks that are jobs. */
final class Benchmarks {
    private static final TimeValue ITERATION = TimeValue.milliseconds(300);

    private Benchmarks() {}

    public static void main(String[] args) throws IOException, RunnerException {
        try {
            if (args.length >= 2 && args[0].equals("--baseline")) {
                String[] rest = Arrays.copyOfRange(args, 2, args.length);
                System.out.print(BesideBaseline.compare(Path.of(args[1]), new CommandLineOptions(rest)));
                return;
            }
            CommandLineOptions given = new CommandLineOptions(args);
            if (given.shouldHelp()
                    || given.shouldList()
                    || given.shouldListWithParams()
                    || given.shouldListProfilers()
                    || given.shouldListResultFormats()) {
                Main.main(args);
            } else {
                new Runner(withDefaults(given)).run();
            }
        } catch (CommandLineOptionException e) {
            refuse(String.valueOf(e.getMessage()));
        } catch (NoBenchmarksException _) {
            refuse("no benchmark matches: -l lists them");
        }
    }

    static Options withDefaults(CommandLineOptions given) throws CommandLineOptionException {
        if (given.getForkCount().orElse(1) < 1 || given.getThreads().orElse(1) != 1) {
            throw new CommandLineOptionException("the benchmarks need forks (-f 1 or more) of one thread (-t 1)");
        }
        List<String> start = new ArrayList<>(Fork.prefix());
        start.addAll(given.getJvmArgsPrepend().orElse(List.of()));
        ChainedOptionsBuilder options = new OptionsBuilder()
                .parent(given)
                .jvmArgsPrepend(start.toArray(String[]::new))
                // Or the PEs would inherit this JVM's options, which turn C2 off.
                .jvmArgs(given.getJvmArgs().orElse(List.of()).toArray(String[]::new))
                .forks(given.getForkCount().orElse(1))
                .warmupIterations(given.getWarmupIterations().orElse(3))
                .warmupTime(given.getWarmupTime().orElse(ITERATION))
                .measurementIterations(given.getMeasurementIterations().orElse(5))
                .measurementTime(given.getMeasurementTime().orElse(ITERATION))
                .timeUnit(given.getTimeUnit().orElse(TimeUnit.NANOSECONDS))
                .shouldFailOnError(given.shouldFailOnError().orElse(true));
        if (given.getBenchModes().isEmpty()) {
            options.mode(Mode.AverageTime);
        }
        if (given.getProfilers().isEmpty()) {
            options.addProfiler(GCProfiler.class);
        }
        return options.build();
    }

    private static void refuse(String message) {
        System.err.println("jmh: " + message);
        System.exit(2);
    }
}
