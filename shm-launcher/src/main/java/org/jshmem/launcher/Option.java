package org.jshmem.launcher;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of {@code shmemrun}, in the order of its help. */
enum Option {
    PES("N", "The number of PEs. Default: the CPUs that this process may use.", "-n", "-np", "--np"),
    CLASS_PATH("PATH", "The class path of MainClass or App.java.", "-cp", "-classpath", "--class-path"),
    VARIABLE("NAME[=VALUE]", "Set a variable for the PEs, which inherit all the others.", "-x"),
    JVM_OPTION("OPTION", "An option for each PE's JVM, as in -J-Xmx2g.", "-J"),
    PROPERTY("KEY=VALUE", "A system property for the PEs, as in -Dsize=9.", "-D"),
    ASSERTIONS("", "Enable assertions in the PEs.", "-ea"),
    HEAP("SIZE", "Cap each PE's symmetric heap, as in 512M. Default: what memory allows.", "--heap"),
    SHM_DIR("DIR", "Where the heap file lives. Default: /dev/shm, or a memfd if that is small.", "--shm-dir"),
    BIND_TO("none|core", "Bind each PE to one CPU. Default: none.", "--bind-to"),
    REPORT_BINDINGS("", "Print each PE's CPUs.", "--report-bindings"),
    TAG_OUTPUT("", "Put the PE's number before each line.", "--tag-output"),
    OUTPUT_DIR("DIR", "Write each PE's output to DIR/pe-<n>.out and DIR/pe-<n>.err.", "--output-dir"),
    TIMEOUT("SECONDS", "After this long, report who waits where and exit with 124.", "--timeout"),
    DEBUG("PE:PORT", "Make that PE wait for a debugger on loopback.", "--debug"),
    PROFILE("DIR", "Write DIR/profile.json and DIR/profile.html.", "--profile"),
    STATUS("PID", "Show what each PE of that launcher's job does now.", "--status"),
    PRINT_CLASS_PATH("", "Print the library's class path.", "--classpath"),
    VERBOSE("", "Log the layout, backing and binding decisions.", "--verbose"),
    IGNORED("", "Ignored, so that Open MPI scripts run.", "--oversubscribe", "--allow-run-as-root"),
    VERSION("", "Print the version.", "-V", "--version"),
    HELP("", "Print this text.", "-h", "--help");

    private static final int NAMES_WIDTH = 22;

    /** What the help calls its value; empty if it takes none. */
    final String label;

    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // It is a List.of.
    private final List<String> names;

    Option(String label, String description, String... names) {
        this.label = label;
        this.description = description;
        this.names = List.of(names);
    }

    static @Nullable Option named(String name) {
        for (Option option : values()) {
            if (option.names.contains(name)) {
                return option;
            }
        }
        return null;
    }

    boolean takesValue() {
        return !label.isEmpty();
    }

    String firstName() {
        return names.getFirst();
    }

    static String help() {
        StringBuilder text = new StringBuilder("""
                Usage: shmemrun [options] (App.jar | App.java | -cp PATH MainClass) [arguments]
                Runs a JShmem program as several processes (PEs) on this host.

                """);
        for (Option option : values()) {
            String head = ("  " + String.join(", ", option.names) + " " + option.label).stripTrailing();
            boolean fits = head.length() < NAMES_WIDTH;
            text.append(head).append(fits ? "" : "\n").repeat(" ", NAMES_WIDTH - (fits ? head.length() : 0));
            text.append(option.description).append('\n');
        }
        return text.append("""

                        Exit status: 0 if every PE gave 0; else the first failed PE's, or globalExit's;
                        124 after --timeout; 128 + the signal after a signal; 2 for a wrong command line.
                        """).toString();
    }
}
