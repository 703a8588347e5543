package org.jshmem.launcher.hosts;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jshmem.atomics.sync.PeState;
import org.jshmem.heap.job.JobControl;
import org.jshmem.launcher.supervise.PeProcess;
import org.jshmem.ucx.Agent;
import org.jspecify.annotations.Nullable;

/** Answers the polls of the job's launcher with what has become of this host's PEs. */
final class HostReporter {
    /*
     * News of a PE must not overtake the messages that came before it. Or a PE elsewhere could learn that it has closed,
     * and give up on an arrival that is still on its way. So a report says whether all that this host's PEs had sent
     * when their blocks were read has taken effect, and only such reports are passed on or prove a deadlock.
     */

    /** A few times what a PE takes to find that its messages have taken effect. */
    private static final Duration TIME_TO_SETTLE = Duration.ofMillis(60);

    private static final long CPU_TIME_NANOS = 1_000_000_000;

    private final JobControl control;
    private final List<PeProcess> pes;
    private final @Nullable Agent agent;
    private final int hosts;
    private final Map<Integer, HostMessage.PeReport> reported = new HashMap<>();
    private final Map<Integer, PeState> passedOn = new HashMap<>();
    private final long[] cpuMillis;
    private long cpuReadAt = System.nanoTime();

    HostReporter(JobControl control, List<PeProcess> pes, @Nullable Agent agent, int hosts) {
        this.control = control;
        this.pes = pes;
        this.agent = agent;
        this.hosts = hosts;
        cpuMillis = new long[pes.size()];
    }

    HostMessage.Report answer(HostMessage.Poll poll) throws InterruptedException {
        if (poll.ending()) {
            control.markEnding(); // First, so that no PE reports the leaving of those that are being ended.
        }
        poll.peers().forEach((pe, state) -> state.copyTo(control.pe(pe)));
        readCpuTimes();
        Map<Integer, HostMessage.PeReport> changed = new HashMap<>();
        boolean urgent = false;
        for (int i = 0; i < pes.size(); i++) {
            PeProcess pe = pes.get(i);
            PeState state = PeState.of(pe.block);
            HostMessage.PeReport report = new HostMessage.PeReport(
                    state, pe.block.failure().read().orElse(null), pe.isGone() ? pe.exitValue() : null, cpuMillis[i]);
            if (!report.equals(reported.put(pe.number, report))) {
                changed.put(pe.number, report);
            }
            urgent |= state.stuck() % 2 == 1 || !state.forPeers().equals(passedOn.get(pe.number));
        }
        boolean settled = settle(urgent ? TIME_TO_SETTLE : Duration.ZERO);
        if (settled) {
            reported.forEach((pe, report) -> passedOn.put(pe, report.state().forPeers()));
        }
        long[] silences = new long[hosts];
        for (int host = 0; agent != null && host < hosts; host++) {
            silences[host] = agent.silenceOf(host).toMillis();
        }
        OptionalInt globalExit = control.globalExit();
        return new HostMessage.Report(
                poll.round(),
                changed,
                settled,
                globalExit.isPresent() ? globalExit.getAsInt() : null,
                silences,
                agent == null ? null : agent.failure());
    }

    /** Seldom, since it takes several files of {@code /proc} for each PE. */
    private void readCpuTimes() {
        if (System.nanoTime() - cpuReadAt > CPU_TIME_NANOS) {
            cpuReadAt = System.nanoTime();
            for (int i = 0; i < pes.size(); i++) {
                cpuMillis[i] = pes.get(i).isGone() ? 0 : pes.get(i).cpuMillis();
            }
        }
    }

    /** A PE that has halted can confirm nothing any more, and is not waited for. */
    private boolean settle(Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        long[] issued = pes.stream().mapToLong(pe -> pe.block.issued()).toArray();
        for (int i = 0; i < issued.length; i++) {
            while (!pes.get(i).isGone() && pes.get(i).block.settled() < issued[i]) {
                if (System.nanoTime() - deadline >= 0) {
                    return false;
                }
                Thread.sleep(5);
            }
        }
        return true;
    }
}
