package org.jshmem.launcher.hosts;

import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jshmem.heap.job.Version;
import org.jshmem.launcher.program.Checksums;
import org.jshmem.launcher.program.JvmOptions;
import org.jshmem.launcher.program.Library;
import org.jshmem.launcher.program.PeCommand;
import org.jshmem.launcher.supervise.CallerDescriptors;
import org.jshmem.profile.Counters;
import org.jshmem.ucx.Agent;

/** The command that starts a host's launcher. It holds nothing of the job: that follows on its standard input. */
final class HostCommand {
    /** Starts the first line that a host's launcher writes. What comes before it is a login script's. */
    static final String GREETING = "JShmem host launcher ";

    private HostCommand() {}

    /** What follows the greeting. It is equal on hosts that have the same JShmem. */
    static String build() {
        return Version.RELEASE + " (build " + Long.toHexString(Checksums.ofPlaces(ownPlaces())) + ")";
    }

    /** Takes the remote shell's words, or none for this host. */
    static ProcessBuilder builder(List<String> remoteShell, String host) {
        // A signal to the process group is for the job's launcher, which needs this process to pass it on. A remote
        // shell stays in the group and ignores them, since it may have to ask for a password on the terminal.
        List<String> command = new ArrayList<>();
        if (remoteShell.isEmpty()) {
            command.add("setsid");
            command.addAll(words());
        } else {
            command.addAll(List.of("sh", "-c", "trap '' INT QUIT USR1 ALRM XCPU; exec \"$@\"", "sh"));
            command.addAll(remoteShell);
            command.add(host);
            words().forEach(word -> command.add(quoted(word)));
        }
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeAll(JvmOptions.VARIABLES); // They are meant for the PEs.
        return builder;
    }

    /** As ssh does, a remote shell joins its words and has a shell split them again. */
    static String quoted(String word) {
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private static List<String> words() {
        Set<String> classPath = ownPlaces();
        // JNR-FFI and what it uses, for binding and for a memfd.
        for (String place : System.getProperty("java.class.path", "").split(":", -1)) {
            if (new File(place).getName().matches("(jnr|jffi|asm)-.*\\.jar")) {
                classPath.add(new File(place).getAbsolutePath());
            }
        }
        return List.of(
                "env",
                "LC_ALL=C.UTF-8", // A login may have no locale, and a JVM then garbles its children's arguments.
                Library.java(),
                "-XX:+UseSerialGC",
                "-Xms32m",
                PeCommand.NO_PERFORMANCE_DATA,
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:all=off:stdout",
                "-Xlog:all=warning:stderr",
                PeCommand.NATIVE_ACCESS,
                "--sun-misc-unsafe-memory-access=allow",
                "-D" + CallerDescriptors.PROPERTY + "=",
                "-cp",
                String.join(":", classPath),
                HostLauncher.class.getName());
    }

    private static Set<String> ownPlaces() {
        Set<String> places = new LinkedHashSet<>(Library.modules());
        for (Class<?> type : List.of(HostCommand.class, Agent.class, Counters.class)) {
            places.add(Library.placeOf(type));
        }
        return places;
    }
}
