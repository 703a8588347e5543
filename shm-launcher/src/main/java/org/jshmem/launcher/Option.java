package org.jshmem.launcher;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of {@code shmemrun}, in the order of its help. */
enum Option {
    PES("N", "The number of PEs. Default: the CPUs that this process may use.", "-n", "-np", "--np"),
    MPMD("", "Let a lone ':' separate programs, each with its own -n and JVM options.", "--mpmd"),
    CLASS_PATH("PATH", "The class path of MainClass or App.java.", "-cp", "-classpath", "--class-path"),
    VARIABLE("NAME[=VALUE]", "Set a variable for the PEs, which inherit all the others.", "-x"),
    JVM_OPTION("OPTION", "An option for each PE's JVM, as in -J-Xmx2g.", "-J"),
    PROPERTY("KEY=VALUE", "A system property for the PEs, as in -Dsize=9.", "-D"),
    ASSERTIONS("", "Enable assertions in the PEs.", "-ea"),
    HEAP("SIZE", "Cap each PE's symmetric heap, as in 512M. Default: what memory allows.", "--heap"),
    SHM_DIR("DIR", "Where the heap file lives. Default: /dev/shm, or a memfd if that is small.", "--shm-dir"),
    BIND_TO("PART", "none (default), hwthread, core, l3cache, numa or socket.", "--bind-to"),
    MAP_BY("PART", "Deal the PEs to such parts in turn, and bind them there.", "--map-by"),
    REPORT_BINDINGS("", "Print each PE's CPUs.", "--report-bindings"),
    TAG_OUTPUT("", "Put the PE's number before each line.", "--tag-output"),
    OUTPUT_DIR("DIR", "Write each PE's output to DIR/pe-<n>.out and DIR/pe-<n>.err.", "--output-dir"),
    OUTPUT_FILENAME("NAME", "Write both streams of each PE to NAME.<n>.", "--output-filename"),
    STDIN("PE|none", "The PE that gets standard input. Default: 0.", "--stdin"),
    WORKING_FOLDER("DIR", "Run the program as if from that folder.", "--wdir", "--wd"),
    TIMEOUT("SECONDS", "After this long, report who waits where and exit with 124.", "--timeout"),
    DEBUG("PE:PORT", "Make that PE wait for a debugger on loopback.", "--debug"),
    PROFILE("DIR", "Write DIR/profile.json and DIR/profile.html.", "--profile"),
    CHECK("", "Look for data races, and name the two lines of each.", "--check"),
    STATUS("PID", "Show what each PE of that launcher's job does now.", "--status"),
    PRINT_CLASS_PATH("", "Print the library's class path.", "--classpath"),
    PRINT_JVM_OPTIONS("", "Print the options for a PE that plain java starts.", "--jvm-options"),
    VERBOSE("", "Log the layout, backing and binding decisions.", "-v", "--verbose"),
    COPIES("N", "As -n.", "-c", "--n"),
    PES_PER_HOST("N", "The number of PEs on each host.", "-N", "--npernode"),
    HOST("NAME[:N],...", "The hosts and their PEs. Several need UCX, and a network that is trusted.", "-H", "--host"),
    HOSTFILE("FILE", "Likewise, from a file of Open MPI, MPICH or PBS.", "--hostfile", "--machinefile"),
    REMOTE_SHELL(
            "COMMAND", "Starts JShmem on another host, as ssh does. Default: ssh, or Slurm's srun.", "--remote-shell"),
    NETWORK("DEVICE", "The only device that the job uses. Default: the one that leads to the hosts.", "--network"),
    MCA("KEY VALUE", "Ignored, with a warning.", "--mca", "--gmca", "--omca", "--pmixmca", "--prtemca"),
    IGNORED("", "Ignored, so that Open MPI scripts run.", "--oversubscribe", "--allow-run-as-root"),
    VERSION("", "Print the version.", "-V", "--version"),
    HELP("", "Print this text.", "-h", "--help");

    private static final int NAMES_WIDTH = 22;

    /** The value's name in the help; empty if the option takes no value. */
    final String label;

    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // It is a List.of.
    private final List<String> names;

    Option(String label, String description, String... names) {
        this.label = label;
        this.description = description;
        this.names = List.of(names);
    }

    /** As in Open MPI, a long name may have one dash in place of two. */
    static @Nullable Option named(String name) {
        for (Option option : values()) {
            if (option.names.contains(name)) {
                return option;
            }
        }
        return name.startsWith("--") ? null : named("-" + name);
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
                       shmemrun --mpmd [options] -n N PROGRAM [arguments] : -n N PROGRAM [arguments] ...
                Runs a JShmem program as several processes (PEs), on this host or on several.
                For a jar of JMH benchmarks, the arguments are JMH's, and each fork is such a job.

                """);
        for (Option option : values()) {
            String head = ("  " + String.join(", ", option.names) + " " + option.label).stripTrailing();
            boolean fits = head.length() < NAMES_WIDTH;
            text.append(head).append(fits ? "" : "\n").repeat(" ", NAMES_WIDTH - (fits ? head.length() : 0));
            text.append(option.description).append('\n');
        }
        return text.append("""

                        Exit status: 0 if every PE gave 0; else the first failed PE's, or globalExit's;
                        66 if --check found a race; 124 after --timeout; 128 + the signal after a signal;
                        2 for a wrong command line.
                        """).toString();
    }
}
