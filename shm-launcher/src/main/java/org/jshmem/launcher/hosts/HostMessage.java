package org.jshmem.launcher.hosts;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jshmem.atomics.sync.PeState;
import org.jshmem.heap.job.AddressSpace;
import org.jshmem.heap.job.FailureRecord;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.MailState;
import org.jshmem.launcher.program.JvmRequest;
import org.jshmem.launcher.supervise.Placement;
import org.jshmem.ucx.AgentAddress;
import org.jshmem.ucx.Outgoing;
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
 *                                 &lt;--   Connected             these four are the {@link Admission}
 * Admit                           --&gt;
 *                                 &lt;--   Admitted, or Refused
 * Serve                           --&gt;
 * Poll, End, Signal, Deadlock     &lt;-&gt;   Report, Exited; and both ways Data and Credit
 * Finish                          --&gt;
 *                                 &lt;--   CounterPage, ..., Finished
 * </pre>
 */
@SuppressWarnings("ArrayRecordComponent") // Messages are never compared.
sealed interface HostMessage extends Serializable {
    /**
     * The whole job.
     *
     * @param host the number of the host that gets this message
     * @param addresses each host's, as the job's launcher knows it; an empty text if it knows none. The list is empty
     *     if no host has to choose a device
     * @param inputPe -1 if no PE gets any input
     * @param umask the caller's
     */
    record Plan(
            HostMap hosts,
            int host,
            List<String> addresses,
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
            int umask,
            long token)
            implements HostMessage {}

    /** The agent is null if the job has only this host. */
    record Prepared(
            Map<String, Long> checksums,
            AddressSpace space,
            int cpus,
            @Nullable AgentReport agent) implements HostMessage {}

    /** The note is as {@link NetworkDevice#note}. */
    record AgentReport(
            AgentAddress address,
            String ucxVersion,
            @Nullable String note) implements Serializable {}

    record Refused(String reason) implements HostMessage {}

    record Start(AddressSpace space, List<AgentAddress> agents) implements HostMessage {}

    record Started(Map<Integer, Long> pids) implements HostMessage {}

    /** Every process of a host has connected. */
    record Connected(List<Outgoing> connections) implements HostMessage {}

    /** The address and port from which each of the job's connections to this host's agent comes. */
    record Admit(List<String> expected) implements HostMessage {}

    record Admitted() implements HostMessage {}

    record Serve() implements HostMessage {}

    /** Asks for a report, and brings what has changed of other hosts' PEs. */
    record Poll(long round, boolean ending, Map<Integer, PeState> peers) implements HostMessage {}

    /** A PE as its host sees it. The exit status is null while it runs. */
    record PeReport(
            MailState mail,
            PeState state,
            FailureRecord.@Nullable Cause cause,
            @Nullable Integer status,
            long cpuMillis)
            implements Serializable {}

    /**
     * The answer to a poll.
     *
     * @param pes those that have changed
     * @param news the changes that the other hosts' PEs may now learn of
     * @param settled whether all that this host's PEs had sent before this report has taken effect
     * @param silences for each host, the milliseconds since its agent was last heard
     * @param trouble a report that ends the job; null if all is well
     */
    record Report(
            long round,
            Map<Integer, PeReport> pes,
            Map<Integer, PeState> news,
            boolean settled,
            @Nullable Integer globalExit,
            long[] silences,
            @Nullable String trouble)
            implements HostMessage {}

    /** A PE has exited, so the next poll should not wait. */
    record Exited() implements HostMessage {}

    record Say(String text) implements HostMessage {}

    record End(int pe, Duration grace) implements HostMessage {}

    record Signal(int pe, int number) implements HostMessage {}

    record Deadlock(String report, long[] stuckNumbers) implements HostMessage {}

    /** Bytes of one of a PE's streams; none at its end. */
    record Data(int stream, byte[] bytes) implements HostMessage {}

    /** Ends a stream whose source has failed. */
    record StreamFailed(int stream, String reason) implements HostMessage {}

    /** That many bytes of a stream have been read. */
    record Credit(int stream, int bytes) implements HostMessage {}

    record Finish() implements HostMessage {}

    record CounterPage(byte[] bytes, long offset) implements HostMessage {}

    record Finished(long nanoTime) implements HostMessage {}

    /** Never sent. It is the last that a channel hands on. */
    record Closed() implements HostMessage {}
}
