package org.jshmem.launcher.program;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user has asked to have on the PEs' command lines.
 *
 * @param options for each JVM
 * @param arguments for the program's {@code main}
 * @param caches null if the job uses none
 */
public record JvmRequest(
        List<String> options,
        List<String> arguments,
        @Nullable Debugger debugger,
        @Nullable StartupCaches caches) {
    /** A PE that waits for a debugger, on a loopback port. */
    public record Debugger(int pe, int port) {}
}
