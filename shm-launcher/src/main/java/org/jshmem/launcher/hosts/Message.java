package org.jshmem.launcher.hosts;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jshmem.atomics.sync.PeState;
import org.jshmem.heap.job.AddressSpace;
import org.jshmem.heap.job.FailureRecord;
import org.jshmem.heap.job.HostMap;
import org.jshmem.launcher.program.JvmRequest;
import org.jshmem.launcher.supervise.Placement;
import org.jspecify.annotations.Nullable;

/**
 * What the job's launcher and a host's launcher tell each other.
 *
 * <pre>
 * job's launcher                        host's launcher
 * Plan                            --&gt;
 *                                 &lt;--   Prepared, or Refused
 * Start                           --&gt;
 *                                 &lt;--   Say, ..., Started; or Refused
 * Poll, End, Signal, Deadlock     &lt;-&gt;   Report, Exited; and both ways Data and Credit
 * Finish                          --&gt;
 *                                 &lt;--   CounterPage, ..., Finished
 * </pre>
 */
@SuppressWarnings("ArrayRecordComponent") // Messages are never compared.
sealed interface Message extends Serializable {
    /** The whole job. The input's PE is -1 if none has any. */
    record Plan(
            HostMap hosts,
            int host,
            List<JvmRequest> programs,
            long heapCap,
            boolean verbose,
            @Nullable String shmDir,
            @Nullable Placement placement,
            boolean reportBindings,
            boolean mergesStreams,
            int inputPe,
            boolean profiles,
            @Nullable String network,
            long token)
            implements Message {}

    /** The last two are empty if the job has only this host. */
    record Prepared(Map<String, Long> checksums, AddressSpace space, int cpus, String ucxVersion, byte[] address)
            implements Message {}

    record Refused(String reason) implements Message {}

    record Start(AddressSpace space, List<byte[]> addresses) implements Message {}

    record Started(Map<Integer, Long> pids) implements Message {}

    /** Asks for a report, and brings what has changed of other hosts' PEs. */
    record Poll(long round, boolean ending, Map<Integer, PeState> peers) implements Message {}

    /** A PE as its host sees it. The exit status is null while it runs. */
    record PeReport(
            PeState state,
            FailureRecord.@Nullable Cause cause,
            @Nullable Integer status,
            long cpuMillis) implements Serializable {}

    /**
     * The answer to a poll.
     *
     * @param pes those that have changed
     * @param settled whether all that this host's PEs had sent before has taken effect
     * @param silences for each host, the milliseconds since its agent was last heard
     */
    record Report(
            long round,
            Map<Integer, PeReport> pes,
            boolean settled,
            @Nullable Integer globalExit,
            long[] silences,
            @Nullable String agentFailure)
            implements Message {}

    /** A PE has exited, so the next poll should not wait. */
    record Exited() implements Message {}

    record Say(String text) implements Message {}

    record End(int pe, Duration grace) implements Message {}

    record Signal(int pe, int number) implements Message {}

    record Deadlock(String report, long[] stuckNumbers) implements Message {}

    /** Bytes of one of a PE's streams; none at its end. */
    record Data(int stream, byte[] bytes) implements Message {}

    /** That many bytes of a stream have been read. */
    record Credit(int stream, int bytes) implements Message {}

    record Finish() implements Message {}

    record CounterPage(byte[] bytes, long offset) implements Message {}

    record Finished(long nanoTime) implements Message {}

    /** Never sent. It is the last that a channel hands on. */
    record Closed() implements Message {}
}
