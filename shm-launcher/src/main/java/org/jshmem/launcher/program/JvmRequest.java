package org.jshmem.launcher.program;

import java.io.File;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the user has asked of the JVMs that run one of a job's programs.
 *
 * @param pes how many there are
 * @param options for each JVM
 * @param arguments for the program's {@code main}
 * @param variables changes only, so that the other variables reach the PEs byte for byte. Null removes one
 * @param caches null if the job uses none
 * @param compiled the program, if it is a source file that another host has compiled
 */
public record JvmRequest(
        ProgramSpec program,
        int pes,
        List<String> options,
        List<String> arguments,
        Map<String, @Nullable String> variables,
        WorkingFolder folder,
        @Nullable Debugger debugger,
        @Nullable StartupCaches caches,
        @Nullable CompiledSource compiled)
        implements Serializable {
    /** A PE that waits for a debugger, on a loopback port. The PE's number counts within the whole job. */
    public record Debugger(int pe, int port) implements Serializable {}

    /** The same request in a form that means the same on any host: with its folder, and all its variables. */
    public JvmRequest portable() {
        WorkingFolder absolute = folder.file() != null ? folder : new WorkingFolder(new File("").getAbsoluteFile());
        Map<String, @Nullable String> all = new HashMap<>(applyVariables(new HashMap<>(System.getenv())));
        all.keySet().removeIf(name -> describesHost(name) && Objects.equals(all.get(name), System.getenv(name)));
        return new JvmRequest(program, pes, options, arguments, all, absolute, debugger, null, compiled);
    }

    /** Turns a {@link #portable} request into one for this process's children. */
    public JvmRequest onThisHost() {
        Map<String, @Nullable String> changes = new HashMap<>(variables);
        for (String name : System.getenv().keySet()) {
            if (!describesHost(name)) {
                changes.putIfAbsent(name, null);
            }
        }
        return new JvmRequest(program, pes, options, arguments, changes, folder, debugger, null, compiled);
    }

    JvmRequest with(@Nullable CompiledSource source) {
        return new JvmRequest(program, pes, options, arguments, variables, folder, debugger, caches, source);
    }

    /** These are each host's own, unless the user has set them for the PEs. */
    private static boolean describesHost(String variable) {
        return variable.matches("HOSTNAME|DISPLAY|(SSH|SLURMD?|XDG_SESSION|XDG_RUNTIME)_.*");
    }

    /** Changes a copy of this process's environment into the PEs' environment, and returns the copy. */
    public Map<String, String> applyVariables(Map<String, String> environment) {
        for (Map.Entry<String, @Nullable String> variable : variables.entrySet()) {
            String value = variable.getValue();
            if (value == null) {
                environment.remove(variable.getKey());
            } else {
                environment.put(variable.getKey(), value);
            }
        }
        return environment;
    }
}
