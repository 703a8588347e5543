package org.jshmem.launcher.supervise;

import java.io.File;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import org.jshmem.launcher.output.OutputFiles;
import org.jspecify.annotations.Nullable;

/**
 * The surroundings of the PEs' processes: their streams and CPUs.
 *
 * @param inputPe the PE that gets the input
 * @param outputFiles null if the PEs' output goes to the two streams
 * @param placement null if the PEs are not bound
 */
public record ProcessOptions(
        Redirect input,
        int inputPe,
        OutputStream output,
        OutputStream error,
        boolean tagOutput,
        @Nullable OutputFiles outputFiles,
        @Nullable Placement placement,
        boolean reportBindings) {
    public static final Redirect NO_INPUT = Redirect.from(new File("/dev/null"));
}
