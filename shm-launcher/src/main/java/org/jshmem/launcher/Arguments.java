package org.jshmem.launcher;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jshmem.heap.job.Sizes;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.program.ProgramSpec;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** The command line of {@code shmemrun}. It is declared in code, because reading annotations slows every start. */
final class Arguments {
    private final CommandSpec spec = CommandSpec.create().name("shmemrun");
    private final CommandLine parser;
    private final ParseResult parsed;

    Arguments(String[] args) {
        option("N", "The number of PEs. Default: the CPUs that this process may use.", "-n", "-np", "--np");
        option("PATH", "The class path of MainClass or App.java.", "-cp", "-classpath", "--class-path");
        option("NAME[=VALUE]", "Set a variable for the PEs, which inherit all the others.", "-x");
        option("OPTION", "An option for each PE's JVM, as in -J-Xmx2g.", "-J");
        option("KEY=VALUE", "A system property for the PEs, as in -Dsize=9.", "-D");
        flag("Enable assertions in the PEs.", "-ea");
        option("SIZE", "Cap each PE's symmetric heap, as in 512M. Default: what memory allows.", "--heap");
        option("DIR", "Where the heap file lives. Default: /dev/shm, or a memfd if that is small.", "--shm-dir");
        option("none|core", "Bind each PE to one CPU. Default: none.", "--bind-to");
        flag("Print each PE's CPUs.", "--report-bindings");
        flag("Put the PE's number before each line.", "--tag-output");
        option("DIR", "Write each PE's output to DIR/pe-<n>.out and DIR/pe-<n>.err.", "--output-dir");
        option("SECONDS", "After this long, report who waits where and exit with 124.", "--timeout");
        option("PE:PORT", "Make that PE wait for a debugger on loopback.", "--debug");
        option("DIR", "Write DIR/profile.json and DIR/profile.html.", "--profile");
        option("PID", "Show what each PE of that launcher's job does now.", "--status");
        flag("Print the library's class path.", "--classpath");
        flag("Log the layout, backing and binding decisions.", "--verbose");
        flag("Ignored, so that Open MPI scripts run.", "--oversubscribe", "--allow-run-as-root");
        flag("Print the version.", "-V", "--version");
        flag("Print this text.", "-h", "--help");
        spec.addPositional(PositionalParamSpec.builder()
                .arity("0..*")
                .type(String[].class)
                .hidden(true)
                .build());
        spec.usageMessage()
                .customSynopsis("shmemrun [options] (App.jar | App.java | -cp PATH MainClass) [arguments]")
                .description("Runs a JShmem program as several processes (PEs) on this host.", "")
                .footer(
                        "",
                        "Exit status: 0 if every PE gave 0; else the first failed PE's, or globalExit's;",
                        "124 after --timeout; 128 + the signal after a signal; 2 for a wrong command line.")
                .sortOptions(false)
                .longOptionsMaxWidth(24)
                .width(100);
        parser = new CommandLine(spec)
                .setStopAtPositional(true)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setAllowOptionsAsOptionParameters(true);
        try {
            parsed = parser.parseArgs(args);
        } catch (ParameterException e) {
            throw StartException.usage(e.getMessage() + " (see shmemrun --help)");
        }
    }

    boolean has(String option) {
        return parsed.hasMatchedOption(option);
    }

    String help() {
        return parser.setSeparator(" ").getUsageMessage(CommandLine.Help.Ansi.OFF);
    }

    long statusPid() {
        try {
            return whole(values("--status").getLast());
        } catch (IllegalArgumentException e) {
            throw StartException.usage("--status: " + e.getMessage());
        }
    }

    /** A builder for the program and its arguments. */
    JobBuilder builder() {
        List<String> words = spec.positionalParameters().getFirst().originalStringValues();
        if (words.isEmpty()) {
            throw StartException.usage(
                    "no program: give App.jar, App.java or -cp PATH MainClass (see shmemrun --help)");
        }
        return Job.builder(program(words.getFirst()))
                .arguments(words.subList(1, words.size()).toArray(new String[0]));
    }

    /** Applies the options in the order given, which decides between two JVM options. */
    void configure(JobBuilder job) {
        int[] seen = new int[spec.options().size()];
        for (OptionSpec option : parsed.matchedOptions()) {
            List<String> values = option.originalStringValues();
            int occurrence = seen[spec.options().indexOf(option)]++;
            String name = option.names()[0];
            try {
                apply(job, name, occurrence < values.size() ? values.get(occurrence) : "");
            } catch (IllegalArgumentException e) {
                throw StartException.usage(name + ": " + e.getMessage());
            }
        }
    }

    private static void apply(JobBuilder job, String option, String value) {
        switch (option) {
            case "-n" -> job.pes(whole(value));
            case "-x" -> export(job, value);
            case "-J" -> job.jvmOptions(jvmOption(job, value));
            case "-D" -> job.jvmOptions("-D" + value);
            case "-ea" -> job.jvmOptions("-ea");
            case "--heap" -> job.heap(Sizes.parse(value));
            case "--shm-dir" -> job.shmDir(Path.of(value));
            case "--bind-to" -> job.bindToCores(isCore(value));
            case "--report-bindings" -> job.reportBindings(true);
            case "--tag-output" -> job.tagOutput(true);
            case "--output-dir" -> job.outputDir(Path.of(value));
            case "--profile" -> job.profile(Path.of(value));
            case "--timeout" -> job.timeout(seconds(value));
            case "--debug" -> debug(job, value);
            case "--verbose" -> job.verbose(true);
            default -> {} // The others are not about the job.
        }
    }

    private Program program(String name) {
        String classPath = has("-cp") ? values("-cp").getLast() : "";
        if (name.endsWith(".java")) {
            return new Program(ProgramSpec.Kind.SOURCE, classPath, name);
        }
        if (has("-cp")) {
            if (name.endsWith(".jar")) {
                throw StartException.usage(
                        "-cp goes with a class's name: add '" + name + "' to the path, and name" + " its main class");
            }
            return Program.mainClass(classPath, name);
        }
        if (name.endsWith(".jar") || Files.isRegularFile(Path.of(name))) {
            return Program.jar(Path.of(name));
        }
        throw StartException.usage("'" + name + "' is no program: give App.jar, App.java or -cp PATH MainClass");
    }

    /** A name alone asks for what the PEs get anyway. */
    private static void export(JobBuilder job, String variable) {
        int equals = variable.indexOf('=');
        if (equals >= 0) {
            job.environment(variable.substring(0, equals), variable.substring(equals + 1));
        }
    }

    /** A JVM takes any other word for the main class, unless it is the value of an option such as --add-opens. */
    private static String jvmOption(JobBuilder job, String word) {
        String previous = job.lastJvmOption();
        boolean isValue = previous.equals("-p") || (previous.startsWith("--") && !previous.contains("="));
        if (!word.startsWith("-") && !word.startsWith("@") && !isValue) {
            throw new IllegalArgumentException(
                    "'" + word + "' is no JVM option: write it with its dash, as in -J-Xmx2g");
        }
        return word;
    }

    private static void debug(JobBuilder job, String value) {
        String[] parts = value.split(":", -1);
        if (parts.length != 2) {
            throw new IllegalArgumentException("'" + value + "' is not PE:PORT, as in 0:5005");
        }
        job.debug(whole(parts[0]), whole(parts[1]));
    }

    private static boolean isCore(String value) {
        if (!value.equals("core") && !value.equals("none")) {
            throw new IllegalArgumentException("'" + value + "' is neither none nor core");
        }
        return value.equals("core");
    }

    private static int whole(String value) {
        try {
            return Integer.parseInt(value);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("'" + value + "' is not a whole number below 2^31", e);
        }
    }

    private static Duration seconds(String value) {
        if (!value.matches("\\d{0,12}\\.?\\d+") || new BigDecimal(value).signum() == 0) {
            throw new IllegalArgumentException("'" + value + "' is not a number of seconds above 0");
        }
        return Duration.ofMillis(new BigDecimal(value)
                .movePointRight(3)
                .setScale(0, RoundingMode.CEILING)
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue());
    }

    private List<String> values(String option) {
        return spec.findOption(option).originalStringValues();
    }

    private void option(String label, String description, String... names) {
        spec.addOption(OptionSpec.builder(names)
                .paramLabel(label)
                .type(String[].class)
                .arity("1")
                .description(description)
                .build());
    }

    private void flag(String description, String... names) {
        spec.addOption(OptionSpec.builder(names).description(description).build());
    }
}
