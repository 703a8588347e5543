package org.jshmem.launcher.program;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.heap.job.JobFile;
import org.jshmem.launcher.pe.Boot;

/** The command line of each PE. */
public final class PeCommand {
    /** For every JVM that the launcher starts. Performance data is a file in /tmp, which a killed JVM leaves behind. */
    public static final List<String> COMMON_OPTIONS = List.of("--enable-native-access=ALL-UNNAMED", "-XX:-UsePerfData");

    /** A JVM's warnings go to standard output by default, where they would spoil the program's. */
    private static final List<String> LOG_OPTIONS =
            List.of("-Xlog:all=off:stdout", "-Xlog:all=warning,aot*=off,cds*=off:stderr");

    private final JvmRequest request;
    private final JvmOptions jvm;
    private final Executable executable;
    private final Path heapFile;
    private final List<String> profiler;
    private final String classPath;

    /** An agent runs before {@link Boot} can ask to die with the launcher, and may wait there for ever. */
    private final List<String> guard;

    public PeCommand(JvmRequest request, JvmOptions jvm, Executable executable, Path heapFile, List<String> profiler) {
        this.profiler = profiler;
        this.request = request;
        this.jvm = jvm;
        this.executable = executable;
        this.heapFile = heapFile;
        // The training run has no path of its own, and must record no jar that other jobs do not start with.
        String rest = executable.classPath().isEmpty()
                ? ""
                : ":" + executable.classPath() + ":" + Library.afterProgram(!profiler.isEmpty());
        classPath = Library.beforeProgram() + rest;
        boolean agents = request.debugger() != null || jvm.has("-agent", "-javaagent", "-Xrun");
        guard = agents ? dieWithParentPrefix() : List.of();
    }

    public List<String> of(int pe) {
        List<String> command = new ArrayList<>(guard);
        command.add(Library.java());
        command.addAll(COMMON_OPTIONS);
        if (!jvm.has("-Xlog", "-verbose")) {
            command.addAll(LOG_OPTIONS);
        }
        JvmRequest.Debugger debugger = request.debugger();
        if (debugger != null && pe == debugger.pe()) {
            command.add("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,quiet=y,address=127.0.0.1:"
                    + debugger.port());
        } else if (request.aotCache() != null
                && jvm.suitAotCache()
                && executable.jvmOptions().isEmpty()) {
            command.add("-XX:AOTCache=" + request.aotCache());
        }
        command.addAll(jvm.sizing());
        command.addAll(executable.jvmOptions());
        command.addAll(request.options());
        command.addAll(profiler);
        command.add("-D" + JobFile.PATH_PROPERTY + "=" + heapFile);
        command.add("-D" + JobFile.PE_PROPERTY + "=" + pe);
        command.add(
                "-D" + JobFile.PARENT_PROPERTY + "=" + ProcessHandle.current().pid());
        command.addAll(List.of("-cp", classPath, Boot.class.getName(), executable.mainClass()));
        command.addAll(request.arguments());
        return command;
    }

    /** The words that make a command die with the thread that starts it; none without a recent {@code setpriv}. */
    public static List<String> dieWithParentPrefix() {
        List<String> prefix = List.of("setpriv", "--pdeathsig", "KILL");
        List<String> trial = new ArrayList<>(prefix);
        trial.add("true");
        try {
            Process process = new ProcessBuilder(trial)
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
            return process.onExit().join().exitValue() == 0 ? prefix : List.of();
        } catch (IOException e) {
            return List.of();
        }
    }
}
