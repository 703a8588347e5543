package org.jshmem.launcher;

import java.nio.file.Path;
import java.time.Duration;
import org.jshmem.launcher.program.JvmRequest;
import org.jshmem.launcher.program.ProgramSpec;
import org.jshmem.launcher.supervise.ProcessOptions;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link JobBuilder} held when a job started. Later calls on the builder do not reach the job.
 *
 * @param heapBytes the cap on each PE's heap; null leaves it to the environment
 */
record JobOptions(
        int pes,
        ProgramSpec program,
        JvmRequest jvm,
        ProcessOptions processes,
        @Nullable Long heapBytes,
        @Nullable Path shmDir,
        @Nullable Path profileDir,
        @Nullable Duration timeout,
        boolean verbose) {}
