package org.jshmem.launcher.jmh;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import org.jshmem.launcher.exit.ExitStatus;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.output.LineSink;
import org.openjdk.jmh.Main;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Defaults;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.ProfilerConfig;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Optional;

/** JMH's own command line, with forks that are jobs. */
final class JmhMain {
    private JmhMain() {}

    /** The arguments are a count, that many words of the command that starts a fork's job, and then JMH's own. */
    public static void main(String[] args) throws IOException {
        int end = 1 + Integer.parseInt(args[0]);
        ForkAsJob.setCommand(List.of(args).subList(1, end));
        try {
            run(Arrays.copyOfRange(args, end, args.length));
        } catch (CommandLineOptionException e) {
            exit("JMH refuses its options: " + e.getMessage(), ExitStatus.USAGE);
        } catch (StartException e) {
            exit(String.valueOf(e.getMessage()), e.status());
        } catch (RunnerException e) {
            exit("JMH has failed: " + e.getMessage(), ExitStatus.FAILURE);
        }
    }

    private static void run(String[] args) throws CommandLineOptionException, IOException, RunnerException {
        RunnerOptions options = new RunnerOptions(args);
        if (options.shouldHelp()
                || options.shouldList()
                || options.shouldListWithParams()
                || options.shouldListProfilers()
                || options.shouldListResultFormats()) {
            Main.main(args);
        } else {
            requireOneBenchmarkForEachJob(options);
            new Runner(options).run();
        }
    }

    /** Refuses the settings under which JMH would measure something else than it says. */
    private static void requireOneBenchmarkForEachJob(CommandLineOptions options) {
        if (options.getWarmupMode().orElse(Defaults.WARMUP_MODE).isBulk()
                || !options.getWarmupIncludes().isEmpty()) {
            throw StartException.usage("the PEs of a fork run one benchmark only: leave out JMH's -wm BULK and -wmb");
        }
        SortedSet<BenchmarkListEntry> benchmarks = BenchmarkList.defaultList()
                .find(
                        OutputFormatFactory.createFormatInstance(System.out, VerboseMode.SILENT),
                        options.getIncludes(),
                        options.getExcludes());
        if (benchmarks.isEmpty()) {
            throw StartException.usage("no benchmark matches: JMH's -l lists them");
        }
        for (BenchmarkListEntry benchmark : benchmarks) {
            if (options.getForkCount().orElse(benchmark.getForks().orElse(1)) == 0) {
                throw StartException.usage(
                        benchmark.getUsername() + " has no fork, and so would run on one PE: give JMH -f 1 or more");
            }
            if (options.getJvm().hasValue() || benchmark.getJvm().hasValue()) {
                throw StartException.usage("the PEs run on the launcher's JDK: set JAVA_HOME in place of JMH's -jvm");
            }
        }
    }

    private static void exit(String message, int status) {
        System.err.println(LineSink.PREFIX + message);
        System.exit(status);
    }

    private static final class RunnerOptions extends CommandLineOptions {
        private static final long serialVersionUID = 1;

        RunnerOptions(String[] args) throws CommandLineOptionException {
            super(args);
        }

        /** The last profiler's words come right before the JVM's, so a profiler such as perf wraps the whole job. */
        @Override
        public List<ProfilerConfig> getProfilers() {
            List<ProfilerConfig> profilers = new ArrayList<>(super.getProfilers());
            profilers.add(new ProfilerConfig(ForkAsJob.class.getName()));
            return profilers;
        }

        /** By default JMH passes over a benchmark that fails, and exits with 0. */
        @Override
        public Optional<Boolean> shouldFailOnError() {
            return Optional.of(super.shouldFailOnError().orElse(true));
        }
    }
}
