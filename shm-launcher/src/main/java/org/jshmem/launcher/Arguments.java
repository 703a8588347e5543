package org.jshmem.launcher;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jshmem.heap.job.Sizes;
import org.jshmem.launcher.Section.Given;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.program.JvmOptions;
import org.jshmem.launcher.supervise.ProcessOptions;
import org.jspecify.annotations.Nullable;

/** The command line of {@code shmemrun}, and what it asks of a job. It has a {@link Section} for each program. */
final class Arguments {
    private final List<Section> sections = new ArrayList<>();
    private final List<String> words;

    Arguments(String[] args) {
        words = List.of(args);
        Deque<String> rest = new ArrayDeque<>(Arrays.asList(args));
        sections.add(new Section(rest, false));
        while (rest.pollFirst() != null) { // The colon.
            sections.add(new Section(rest, true));
        }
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

    /** The words before the program, on a command line that has only one. */
    List<String> optionWords() {
        int program = words.size() - sections.getFirst().arguments().size() - 1;
        return words.subList(0, program > 0 && words.get(program - 1).equals("--") ? program - 1 : program);
    }

    /** A builder for the first program. */
    JobBuilder builder() {
        return Job.builder(sections.getFirst().program());
    }

    /** Applies the options in the order given, which decides between two JVM options, and adds the other programs. */
    void configure(JobBuilder job) {
        Hosts lastNamed = null;
        for (int i = 0; i < sections.size(); i++) {
            Section section = sections.get(i);
            if (i > 0) {
                job.nextProgram(section.program());
            }
            job.arguments(section.arguments().toArray(new String[0])).folder(section.folder());
            for (Given given : section.options()) {
                try {
                    apply(job, given.option(), given.value());
                } catch (IllegalArgumentException e) {
                    throw StartException.usage(given.option().firstName() + ": " + e.getMessage());
                }
            }
            JmhCommand.configureFork(section, job);
            Hosts named = hostsOf(section);
            if (named == null && i == 0 && !has(Option.CHECK)) { // The race checker works on one host only.
                named = BatchAllocation.ofThisScript();
            }
            lastNamed = named != null ? named : lastNamed;
            String perHost = section.last(Option.PES_PER_HOST);
            if (perHost != null) {
                Hosts all = lastNamed != null ? lastNamed : Hosts.inList("localhost");
                job.hosts(read(Option.PES_PER_HOST, () -> withPesPerHost(section, all, whole(perHost))));
            } else if (named != null) {
                job.hosts(named);
            }
            if (sections.size() > 1 && !section.hasSize()) {
                throw StartException.usage("each of several programs needs its number of PEs: put -n N before '"
                        + section.program() + "'");
            }
        }
        if (has(Option.MAP_BY) || has(Option.BIND_TO)) {
            job.placement(OpenMpiOptions.placement(last(Option.MAP_BY), last(Option.BIND_TO)));
        }
        if (String.valueOf(last(Option.MAP_BY)).toLowerCase(Locale.ROOT).startsWith("node")) {
            job.dealToHosts();
        }
    }

    /** What the job will not do, though the command line seems to ask for it. */
    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (has(Option.MCA)) {
            warnings.add("--mca is ignored: its parameters are Open MPI's, which JShmem does not use");
        }
        if (sections.getFirst().seemsToHoldAnotherProgram()) {
            warnings.add("':' and what follows are arguments of "
                    + sections.getFirst().program() + ": to run several programs, put --mpmd first");
        }
        return warnings;
    }

    private static void apply(JobBuilder job, Option option, String value) {
        switch (option) {
            case PES, COPIES -> job.pes(whole(value));
            case REMOTE_SHELL -> job.remoteShell(JvmOptions.split(value).toArray(new String[0]));
            case NETWORK -> job.network(value);
            case VARIABLE -> export(job, value);
            case JVM_OPTION -> job.jvmOptions(jvmOption(job, value));
            case PROPERTY -> job.jvmOptions("-D" + value);
            case ASSERTIONS -> job.jvmOptions("-ea");
            case HEAP -> job.heap(Sizes.parse(value));
            case SHM_DIR -> job.shmDir(Path.of(value));
            case REPORT_BINDINGS -> job.reportBindings(true);
            case TAG_OUTPUT -> job.tagOutput(true);
            case OUTPUT_DIR -> job.outputDir(Path.of(value));
            case OUTPUT_FILENAME -> job.outputFilename(Path.of(value));
            case STDIN -> stdin(job, value);
            case PROFILE -> job.profile(Path.of(value));
            case CHECK -> job.check();
            case TIMEOUT -> job.timeout(seconds(value));
            case DEBUG -> debug(job, value);
            case VERBOSE -> job.verbose(true);
            default -> {} // The others are read elsewhere, or ignored.
        }
    }

    /** The hosts that a program's options name, if any. A list on the command line overrules a file. */
    private static @Nullable Hosts hostsOf(Section section) {
        String file = section.last(Option.HOSTFILE);
        Hosts inFile = file == null ? null : read(Option.HOSTFILE, () -> HostFile.read(Path.of(file)));
        return section.last(Option.HOST) == null
                ? inFile
                : read(Option.HOST, () -> Hosts.inList(String.join(",", section.all(Option.HOST))));
    }

    /** As in Open MPI, {@code -n} may ask for fewer PEs than {@code -N} allows, but not for more. */
    private static Hosts withPesPerHost(Section section, Hosts hosts, int most) {
        if (most < 1) {
            throw new IllegalArgumentException("a host has 1 PE or more, not '" + most + "'");
        }
        Hosts limited = hosts.withEach(most);
        String asked = section.last(Option.PES, Option.COPIES);
        if (asked != null && whole(asked) > limited.total()) {
            throw new IllegalArgumentException(asked + " PEs at " + most + " on each host need more hosts than "
                    + hosts.slots().size() + ": name more with --host, or leave out -n or -N");
        }
        return limited;
    }

    private static Hosts read(Option option, Supplier<Hosts> reader) {
        try {
            return reader.get();
        } catch (IllegalArgumentException e) {
            throw StartException.usage(option.firstName() + ": " + e.getMessage());
        }
    }

    private static void stdin(JobBuilder job, String value) {
        if (value.equals("none")) {
            job.input(ProcessOptions.NO_INPUT);
        } else if (value.matches("\\d+")) {
            job.inputPe(whole(value));
        } else {
            throw new IllegalArgumentException("'" + value + "' is neither one PE's number nor none");
        }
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

    static int whole(String value) {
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
        for (Section section : sections) {
            String own = section.last(option);
            value = own == null ? value : own;
        }
        return value;
    }
}
