package org.jshmem.launcher.hosts;

import java.util.List;
import org.jshmem.heap.job.HostMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a job's PEs run, and how those hosts are reached.
 *
 * @param thisHost the name that stands for the launcher's own host, which needs no remote shell
 * @param network null if each host is to choose its device
 */
public record HostOptions(
        HostMap map,
        String thisHost,
        List<String> remoteShell,
        @Nullable String network) {}
