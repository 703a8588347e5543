package org.jshmem.launcher.program;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.heap.job.Sizes;
import org.jshmem.heap.linux.Machine;
import org.jshmem.launcher.exit.StartException;
import org.jspecify.annotations.Nullable;

/** What the user has asked of the PEs' JVMs, in any way, and the share of the machine that they get otherwise. */
public final class JvmOptions {
    /** The variables from which a JVM takes options. */
    public static final List<String> VARIABLES = List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    private static final long SMALLEST_SHARE = 32 * Sizes.MIB;

    /** Beyond about this, references take 8 bytes and the AOT cache is refused. */
    private static final long LARGEST_SHARE = 30 * Sizes.GIB;

    private static final String HUGE_PAGES = "-XX:+UseTransparentHugePages";
    private static final String NO_HUGE_PAGES = "-XX:-UseTransparentHugePages";

    private static final String[] HEAP_SIZES =
            ("-Xmx -Xms -Xmn -mx -ms -XX:MaxHeapSize= -XX:MinHeapSize= -XX:InitialHeapSize= -XX:SoftMaxHeapSize= -XX:NewSize="
                            + " -XX:MaxNewSize= -XX:MaxRAM -XX:MinRAM -XX:InitialRAM -XX:+AggressiveHeap")
                    .split(" ", -1);

    /**
     * A JVM that refuses an AOT cache starts slower than with none, and one whose old generation is too small for the
     * cache's objects does not start. So only options that are known to suit a cache get one.
     */
    private static final String[] SUIT_AOT_CACHE =
            ("-D -ea -da -enableassertions -Xmx -Xss --class-path= -XX:ActiveProcessorCount= -XX:+UseSerialGC -XX:+UseG1GC"
                            + " -XX:+UseParallelGC " + HUGE_PAGES + " " + NO_HUGE_PAGES)
                    .split(" ", -1);

    /** In the order in which a JVM reads them: the last one wins. */
    private final List<String> options = new ArrayList<>();

    /** The options from variables that a JVM reads before its command line. */
    private final List<String> early = new ArrayList<>();

    private final @Nullable String classPathVariable;
    private final WorkingFolder folder;
    private final JobSettings settings;
    private final long memory;
    private final long addressSpace;
    private final boolean hugePagesOnRequest;

    JvmOptions(JvmRequest request, Map<String, String> environment, JobSettings settings) {
        folder = request.folder();
        early.addAll(inVariable(environment, VARIABLES.get(0)));
        early.addAll(inVariable(environment, VARIABLES.get(1)));
        options.addAll(early);
        options.addAll(OptionWords.expand(request.options(), folder));
        options.addAll(inVariable(environment, VARIABLES.get(2)));
        for (String option : options) {
            if (List.of("-jar", "-m", "--module").contains(option) || option.startsWith("--module=")) {
                throw StartException.usage("the JVM option " + option + " names a program: give shmemrun App.jar,"
                        + " App.java or -cp PATH MainClass instead");
            }
        }
        classPathVariable = environment.get("CLASSPATH");
        this.settings = settings;
        Machine machine = Machine.current();
        memory = machine.totalBytes();
        addressSpace = machine.processLimit("Max address space");
        hugePagesOnRequest = machine.givesHugePagesOnRequest();
    }

    /** Splits a text at spaces, except within quotes, as a JVM does its variables. */
    public static List<String> split(String text) {
        return OptionWords.split(text, false);
    }

    /** Whether the word after this option is its value. */
    public static boolean takesValue(String option) {
        return OptionWords.takesValue(option) || (option.startsWith("--") && !option.contains("="));
    }

    /** The options that divide the machine among the PEs, as far as the user has not. */
    List<String> sizing() {
        List<String> sizing = new ArrayList<>();
        if (!sizesHeap()) {
            sizing.add("-Xmx" + share() / Sizes.MIB + "m");
        }
        if (!has("-XX:ActiveProcessorCount=")) {
            sizing.add("-XX:ActiveProcessorCount=" + Math.max(1, settings.cpus() / settings.hostPes()));
        }
        // PEs that outnumber the CPUs need memory more than speed, and ZGC's heap is of a kind that may get a warning.
        if (hugePagesOnRequest && !settings.crowded() && !has(NO_HUGE_PAGES, "-XX:+UseLargePages", "-XX:+UseZGC")) {
            sizing.add(HUGE_PAGES);
        }
        return sizing;
    }

    /** The most that a PE's Java heap takes of its address space; an estimate if the user sized it indirectly. */
    long javaHeapBytes() {
        if (!sizesHeap()) {
            return share();
        }
        long stated = lastSize("-Xmx", "-mx", "-XX:MaxHeapSize=");
        if (stated > 0) {
            return stated;
        }
        long byDefault = has("-XX:MaxRAM") ? memory : memory / 4;
        return Math.max(lastSize("-Xms", "-XX:InitialHeapSize="), Math.min(byDefault, addressSpace / 2));
    }

    boolean suitAotCache() {
        for (String option : options) {
            if (!startsWithAny(option, SUIT_AOT_CACHE)) {
                return false;
            }
        }
        return !has("-Djava.system.class.loader", "-Djdk.module.")
                && javaHeapBytes() >= SMALLEST_SHARE
                && javaHeapBytes() <= LARGEST_SHARE;
    }

    WorkingFolder folder() {
        return folder;
    }

    /** The class path that {@code java} would use, given none beside the program. */
    String classPath() {
        String path = Objects.requireNonNullElse(value("--class-path"), Objects.toString(classPathVariable, ""));
        return path.isEmpty() ? "." : path;
    }

    /** The options that keep a JVM's warnings off standard output, where they would spoil the program's. */
    List<String> logging() {
        if (early.contains("-Xlog:disable")) {
            return List.of();
        }
        List<String> logging =
                new ArrayList<>(List.of("-Xlog:all=off:stdout", "-Xlog:all=warning,aot*=off,cds*=off:stderr"));
        // These two options turn off the logs that the variables have asked for, so the requests are repeated.
        for (String option : early) {
            String[] fields = option.split(":", -1); // -Xlog:WHAT:OUTPUT
            boolean toStream =
                    fields.length < 3 || List.of("", "stdout", "stderr").contains(fields[2]);
            if (fields[0].equals("-verbose") || (fields[0].equals("-Xlog") && toStream)) {
                logging.add(option);
            }
        }
        return logging;
    }

    /** Every option, with each value after an equals sign. */
    List<String> all() {
        return options;
    }

    /** The last value of an option such as {@code --module-path}; null if it has none. */
    @Nullable
    String value(String name) {
        for (String option : options.reversed()) {
            if (option.startsWith(name + "=")) {
                return option.substring(name.length() + 1);
            }
        }
        return null;
    }

    boolean has(String... prefixes) {
        return hasAny(options, prefixes);
    }

    static boolean hasAny(List<String> options, String... prefixes) {
        for (String option : options) {
            if (startsWithAny(option, prefixes)) {
                return true;
            }
        }
        return false;
    }

    private boolean sizesHeap() {
        return has(HEAP_SIZES);
    }

    /** All Java heaps together get half of the memory, and none gets more than a lone JVM's quarter. */
    private long share() {
        long share = Math.min(memory / Math.max(4, 2L * settings.hostPes()), addressSpace / 4);
        return Math.clamp(share, SMALLEST_SHARE, LARGEST_SHARE);
    }

    private long lastSize(String... prefixes) {
        for (String option : options.reversed()) {
            for (String prefix : prefixes) {
                if (option.startsWith(prefix)) {
                    try {
                        return Sizes.parse(option.substring(prefix.length()));
                    } catch (IllegalArgumentException e) {
                        throw StartException.usage(option + ": " + e.getMessage());
                    }
                }
            }
        }
        return 0;
    }

    private List<String> inVariable(Map<String, String> environment, String name) {
        return OptionWords.expand(OptionWords.split(environment.getOrDefault(name, ""), false), folder);
    }

    static boolean startsWithAny(String option, String... prefixes) {
        for (String prefix : prefixes) {
            if (option.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
