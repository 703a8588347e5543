package org.jshmem.launcher;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jshmem.heap.job.Sizes;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.program.JvmOptions;
import org.jshmem.launcher.program.ProgramSpec;
import org.jspecify.annotations.Nullable;

/**
 * The command line of {@code shmemrun}: options, up to the first other word or {@code --}, then the program and its
 * arguments. A value is the next word, or follows an equals sign, or follows an option of one letter directly.
 *
 * <p>It uses no library, because picocli's start took a sixth of a short job.
 */
final class Arguments {
    private record Given(Option option, String value) {}

    private final List<Given> options = new ArrayList<>();
    private final List<String> words;

    Arguments(String[] args) {
        Deque<String> rest = new ArrayDeque<>(Arrays.asList(args));
        while (!rest.isEmpty() && rest.getFirst().startsWith("-")) {
            String word = rest.removeFirst();
            if (word.equals("--")) {
                break;
            }
            options.add(parse(word, rest));
        }
        words = List.copyOf(rest);
    }

    private static Given parse(String word, Deque<String> rest) {
        Option whole = Option.named(word);
        if (whole != null) {
            if (whole.takesValue() && rest.isEmpty()) {
                throw StartException.usage(word + " needs a value, " + whole.label + " (see shmemrun --help)");
            }
            return new Given(whole, whole.takesValue() ? rest.removeFirst() : "");
        }
        int equals = word.indexOf('=');
        Option named = equals < 0 ? null : Option.named(word.substring(0, equals));
        if (named != null && (named.takesValue() || word.endsWith("=true"))) {
            return new Given(named, word.substring(equals + 1));
        }
        Option letter = word.length() > 2 ? Option.named(word.substring(0, 2)) : null;
        if (letter != null && letter.takesValue()) {
            return new Given(letter, word.substring(2));
        }
        throw StartException.usage("Unknown option: '" + word + "' (see shmemrun --help)");
    }

    boolean has(Option option) {
        return last(option) != null;
    }

    long statusPid() {
        try {
            return whole(String.valueOf(last(Option.STATUS)));
        } catch (IllegalArgumentException e) {
            throw StartException.usage("--status: " + e.getMessage());
        }
    }

    /** A builder for the program and its arguments. */
    JobBuilder builder() {
        if (words.isEmpty()) {
            throw StartException.usage(
                    "no program: give App.jar, App.java or -cp PATH MainClass (see shmemrun --help)");
        }
        return Job.builder(program(words.getFirst()))
                .arguments(words.subList(1, words.size()).toArray(new String[0]));
    }

    /** Applies the options in the order given, which decides between two JVM options. */
    void configure(JobBuilder job) {
        for (Given given : options) {
            try {
                apply(job, given.option(), given.value());
            } catch (IllegalArgumentException e) {
                throw StartException.usage(given.option().firstName() + ": " + e.getMessage());
            }
        }
    }

    private static void apply(JobBuilder job, Option option, String value) {
        switch (option) {
            case PES -> job.pes(whole(value));
            case VARIABLE -> export(job, value);
            case JVM_OPTION -> job.jvmOptions(jvmOption(job, value));
            case PROPERTY -> job.jvmOptions("-D" + value);
            case ASSERTIONS -> job.jvmOptions("-ea");
            case HEAP -> job.heap(Sizes.parse(value));
            case SHM_DIR -> job.shmDir(Path.of(value));
            case BIND_TO -> job.bindToCores(isCore(value));
            case REPORT_BINDINGS -> job.reportBindings(true);
            case TAG_OUTPUT -> job.tagOutput(true);
            case OUTPUT_DIR -> job.outputDir(Path.of(value));
            case PROFILE -> job.profile(Path.of(value));
            case TIMEOUT -> job.timeout(seconds(value));
            case DEBUG -> debug(job, value);
            case VERBOSE -> job.verbose(true);
            default -> {} // The others are not about the job.
        }
    }

    private Program program(String name) {
        String classPath = last(Option.CLASS_PATH);
        if (name.endsWith(".java")) {
            return new Program(ProgramSpec.Kind.SOURCE, classPath == null ? "" : classPath, name);
        }
        if (classPath != null) {
            if (name.endsWith(".jar")) {
                throw StartException.usage(
                        "-cp goes with a class's name: add '" + name + "' to the path, and name its main class");
            }
            return Program.mainClass(classPath, name);
        }
        if (name.endsWith(".jar") || Files.isRegularFile(Path.of(name))) {
            return Program.jar(Path.of(name));
        }
        return new Program(ProgramSpec.Kind.CLASS, "", name);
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
        boolean isValue = JvmOptions.takesValue(job.lastJvmOption());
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

    private @Nullable String last(Option option) {
        String value = null;
        for (Given given : options) {
            value = given.option() == option ? given.value() : value;
        }
        return value;
    }
}
