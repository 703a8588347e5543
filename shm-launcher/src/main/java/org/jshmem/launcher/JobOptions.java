package org.jshmem.launcher;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jshmem.launcher.hosts.HostOptions;
import org.jshmem.launcher.program.JvmRequest;
import org.jshmem.launcher.supervise.ProcessOptions;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link JobBuilder} held when a job started. Later calls on the builder do not reach the job.
 *
 * @param programs in the order of their PEs
 * @param hosts null if every PE runs on this host
 * @param heapBytes the cap on each PE's heap; null leaves it to the environment
 */
record JobOptions(
        List<JvmRequest> programs,
        ProcessOptions processes,
        @Nullable HostOptions hosts,
        @Nullable Long heapBytes,
        @Nullable Path shmDir,
        @Nullable Path profileDir,
        boolean check,
        @Nullable Duration timeout,
        boolean verbose) {
    int pes() {
        long pes = 0;
        for (JvmRequest program : programs) {
            pes += program.pes();
        }
        return (int) Math.min(pes, Integer.MAX_VALUE);
    }
}
