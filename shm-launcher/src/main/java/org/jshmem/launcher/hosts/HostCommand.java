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
        // A signal to the process group is for the job's launcher, which needs this process to pass it on. So the
        // process leaves the group. But ssh may have to ask for a password on the terminal: it stays, and ignores them.
        ProcessBuilder builder = new ProcessBuilder();
        List<String> command = new ArrayList<>();
        if (remoteShell.isEmpty()) {
            command.add("setsid");
            command.addAll(words(List.of()));
        } else if (Srun.is(remoteShell)) {
            command.add("setsid");
            command.addAll(Srun.words(remoteShell, host));
            command.addAll(words(Srun.takeVariables(builder.environment())));
        } else {
            command.addAll(List.of("sh", "-c", "trap '' INT QUIT USR1 ALRM XCPU; exec \"$@\"", "sh"));
            command.addAll(remoteShell);
            command.add(host);
            words(List.of()).forEach(word -> command.add(quoted(word)));
        }
        builder.environment().keySet().removeAll(JvmOptions.VARIABLES); // The remote shell may be a Java program.
        return builder.command(command);
    }

    /** A command with which the user can try whether the remote shell reaches a host. */
    static String trial(List<String> remoteShell, String host) {
        return String.join(" ", remoteShell) + (Srun.is(remoteShell) ? " --overlap -N1 -n1 -w " : " ") + host + " true";
    }

    /** As ssh does, a remote shell joins its words and has a shell split them again. */
    static String quoted(String word) {
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    /** The variables, each as {@code NAME=value}, are set for the host's launcher. */
    private static List<String> words(List<String> variables) {
        List<String> words = new ArrayList<>(List.of("env"));
        // A login's JVM options are meant for the user's programs, and may contradict those of the host's launcher.
        JvmOptions.VARIABLES.forEach(name -> words.addAll(List.of("-u", name)));
        words.add("LC_ALL=C.UTF-8"); // A login may have no locale, and a JVM then garbles its children's arguments.
        words.addAll(variables);
        words.addAll(javaWords());
        return words;
    }

    private static List<String> javaWords() {
        Set<String> classPath = ownPlaces();
        // JNR-FFI and what it uses, for binding and for a memfd.
        for (String place : System.getProperty("java.class.path", "").split(":", -1)) {
            if (new File(place).getName().matches("(jnr|jffi|asm)-.*\\.jar")) {
                classPath.add(new File(place).getAbsolutePath());
            }
        }
        return List.of(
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
