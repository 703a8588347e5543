package org.jshmem.bench;

import java.nio.file.Path;
import java.util.List;
import org.jshmem.launcher.JobBuilder;

/**
 * The two hosts of {@code scripts/test-hosts 2}. Each gets half of a job's PEs, as in {@code peers/hosts.sh}.
 *
 * @param remoteShell the command that enters them
 * @param ucx the folder of Open MPI's UCX, which JShmem is to use too
 */
record TestHosts(String remoteShell, Path ucx) {
    /** One PE on each host, then two. */
    static final List<Integer> JOB_SIZES = List.of(2, 4);

    static final List<Metric> METRICS = List.of(
            Metric.GET8,
            Metric.FETCH_ADD,
            Metric.BARRIER,
            Metric.ALLREDUCE_8,
            Metric.PUT_1M,
            Metric.GET_1M,
            Metric.ALLREDUCE_1M,
            Metric.BCAST_1M,
            Metric.PUT8_RATE,
            Metric.GUPS_BATCH,
            Metric.MAILBOX_HISTOGRAM);

    void place(JobBuilder job, int pes) {
        job.hosts("host1:" + pes / 2 + ",host2:" + pes / 2)
                .remoteShell(remoteShell)
                .network("eth0")
                .environment("JSHMEM_UCX", ucx.toString());
    }
}
