package org.jshmem.launcher.program;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user has asked of the JVMs that run one of a job's programs.
 *
 * @param pes how many there are
 * @param options for each JVM
 * @param arguments for the program's {@code main}
 * @param variables changes only, so that the other variables reach the PEs byte for byte. Null removes one
 * @param caches null if the job uses none
 */
public record JvmRequest(
        ProgramSpec program,
        int pes,
        List<String> options,
        List<String> arguments,
        Map<String, @Nullable String> variables,
        WorkingFolder folder,
        @Nullable Debugger debugger,
        @Nullable StartupCaches caches) {
    /** A PE that waits for a debugger, on a loopback port. Its number is the one that it has in the job. */
    public record Debugger(int pe, int port) {}

    /** Makes a copy of this process's environment the PEs', and returns it. */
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
