package org.jshmem.launcher.program;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.heap.job.Sizes;
import org.jshmem.heap.linux.Machine;
import org.jshmem.launcher.exit.StartException;

/** What the user has asked of the PEs' JVMs, in any way, and the share of the machine that they get otherwise. */
public final class JvmOptions {
    /** The variables from which a JVM takes options. */
    public static final List<String> VARIABLES = List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    private static final long SMALLEST_SHARE = 32 * Sizes.MIB;

    /** Beyond about this, references take 8 bytes and the AOT cache is refused. */
    private static final long LARGEST_SHARE = 30 * Sizes.GIB;

    private static final String[] OPTION_FILES = {"@", "-XX:Flags=", "-XX:VMOptionsFile="};
    private static final String[] HEAP_SIZES =
            ("-Xmx -Xms -Xmn -XX:MaxHeapSize= -XX:MinHeapSize= -XX:InitialHeapSize= -XX:SoftMaxHeapSize= -XX:NewSize="
                            + " -XX:MaxNewSize= -XX:MaxRAM -XX:MinRAM -XX:InitialRAM -XX:+AggressiveHeap")
                    .split(" ", -1);

    /** A JVM that refuses an AOT cache starts slower than with none, so only options known to suit it get one. */
    private static final String[] SUIT_AOT_CACHE =
            ("-D -ea -da -enableassertions -Xmx -Xss -Xmn -XX:ActiveProcessorCount= -XX:+UseSerialGC -XX:+UseG1GC"
                            + " -XX:+UseParallelGC")
                    .split(" ", -1);

    /** In the order in which a JVM reads them: the last one wins. */
    private final List<String> options = new ArrayList<>();

    private final JobSettings settings;
    private final long memory;
    private final long addressSpace;

    public JvmOptions(List<String> given, Map<String, String> environment, JobSettings settings) {
        addWords(environment.getOrDefault(VARIABLES.get(0), ""));
        addWords(environment.getOrDefault(VARIABLES.get(1), ""));
        options.addAll(given);
        addWords(environment.getOrDefault(VARIABLES.get(2), ""));
        this.settings = settings;
        Machine machine = Machine.current();
        memory = machine.totalBytes();
        addressSpace = machine.processLimit("Max address space");
    }

    /** The options that divide the machine among the PEs, as far as the user has not. */
    List<String> sizing() {
        List<String> sizing = new ArrayList<>();
        if (!sizesHeap()) {
            sizing.add("-Xmx" + share() / Sizes.MIB + "m");
        }
        if (!has(OPTION_FILES) && !has("-XX:ActiveProcessorCount=")) {
            sizing.add("-XX:ActiveProcessorCount=" + Math.max(1, settings.cpus() / settings.pes()));
        }
        return sizing;
    }

    /** The most that a PE's Java heap takes of its address space; an estimate if the user sized it indirectly. */
    public long javaHeapBytes() {
        if (!sizesHeap()) {
            return share();
        }
        long stated = lastSize("-Xmx", "-XX:MaxHeapSize=");
        if (stated > 0) {
            return stated;
        }
        long byDefault = has("-XX:MaxRAM") || has(OPTION_FILES) ? memory : memory / 4;
        return Math.max(lastSize("-Xms", "-XX:InitialHeapSize="), Math.min(byDefault, addressSpace / 2));
    }

    boolean suitAotCache() {
        for (String option : options) {
            if (!startsWithAny(option, SUIT_AOT_CACHE)) {
                return false;
            }
        }
        return !has("-Djava.system.class.loader", "-Djdk.module.") && javaHeapBytes() <= LARGEST_SHARE;
    }

    /** The options that the compiler needs too. Each value follows an equals sign. */
    List<String> forCompiler() {
        List<String> shared = new ArrayList<>();
        for (int i = 0; i < options.size(); i++) {
            String option = options.get(i);
            if (option.equals("--enable-preview")) {
                shared.addAll(List.of(option, "--source=" + Runtime.version().feature()));
            } else if (startsWithAny(option, "--add-modules", "--add-exports", "--module-path")) {
                boolean whole = option.contains("=") || i + 1 == options.size();
                shared.add(whole ? option : option + "=" + options.get(i + 1));
            }
        }
        return shared;
    }

    boolean has(String... prefixes) {
        for (String option : options) {
            if (startsWithAny(option, prefixes)) {
                return true;
            }
        }
        return false;
    }

    private boolean sizesHeap() {
        return has(HEAP_SIZES) || has(OPTION_FILES);
    }

    /** All Java heaps together get half of the memory, and none gets more than a lone JVM's quarter. */
    private long share() {
        long share = Math.min(memory / Math.max(4, 2L * settings.pes()), addressSpace / 4);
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

    /** Quotes count as spaces: only the start of each option matters here. */
    private void addWords(String text) {
        for (StringTokenizer words = new StringTokenizer(text, " \t\r\n\"'"); words.hasMoreTokens(); ) {
            options.add(words.nextToken());
        }
    }

    private static boolean startsWithAny(String option, String... prefixes) {
        for (String prefix : prefixes) {
            if (option.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
