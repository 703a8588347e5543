package org.jshmem.launcher.supervise;

import java.io.File;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The surroundings of the PEs' processes: their streams, variables and CPUs.
 *
 * @param input PE 0's
 * @param variables changes only, so that the other variables reach the PEs byte for byte. Null removes one
 */
public record ProcessOptions(
        Redirect input,
        OutputStream output,
        OutputStream error,
        boolean tagOutput,
        @Nullable Path outputDir,
        Map<String, @Nullable String> variables,
        boolean bindToCores,
        boolean reportBindings) {
    public static final Redirect NO_INPUT = Redirect.from(new File("/dev/null"));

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
