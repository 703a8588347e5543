package org.jshmem.launcher.hosts;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jshmem.atomics.sync.PeState;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.MailState;
import org.jshmem.launcher.supervise.PeProcess;
import org.jshmem.ucx.Agent;
import org.jspecify.annotations.Nullable;

/** Answers the polls of the job's launcher with what has become of this host's PEs. */
final class HostReporter {
    /*
     * News of a PE must not overtake the messages that came before it. Or a PE elsewhere could learn that it has closed,
     * and give up on an arrival that is still on its way, which any PE of this host may have sent. So the PEs' states
     * are held back until all that this host's PEs had sent when the states were read has taken effect. Later traffic
     * does not delay them. A report proves a deadlock only if nothing sent before the report itself is pending.
     */

    /** A few times what a PE takes to find that its messages have taken effect. */
    private static final Duration TIME_TO_SETTLE = Duration.ofMillis(60);

    private static final long CPU_TIME_NANOS = 1_000_000_000;

    private final JobControl control;
    private final List<PeProcess> pes;
    private final @Nullable Agent agent;
    private final int hosts;
    private final String hostName;
    private final Map<Integer, HostMessage.PeReport> reported = new HashMap<>();
    private final Map<Integer, PeState> passedOn = new HashMap<>();
    private final long[] cpuMillis;
    private long cpuReadAt = System.nanoTime();

    /** The oldest states that have not been passed on; null if there are none. */
    private @Nullable Snapshot heldBack;

    /** The PEs' states, and for each PE the count of what it had issued just afterwards. */
    private record Snapshot(Map<Integer, PeState> states, List<Long> issued) {}

    HostReporter(JobControl control, List<PeProcess> pes, @Nullable Agent agent) {
        this.control = control;
        this.pes = pes;
        this.agent = agent;
        HostMap map = control.hosts().orElseThrow();
        hosts = map.size();
        hostName = map.names().get(map.hostOf(pes.getFirst().number));
        cpuMillis = new long[pes.size()];
    }

    HostMessage.Report answer(HostMessage.Poll poll) throws InterruptedException {
        if (poll.ending()) {
            control.markEnding(); // First, so that no PE reports the leaving of those that are being ended.
        }
        poll.peers().forEach((pe, state) -> state.copyTo(control.pe(pe)));
        readCpuTimes();
        Map<Integer, HostMessage.PeReport> changed = new HashMap<>();
        Map<Integer, PeState> states = new HashMap<>();
        boolean urgent = false;
        for (int i = 0; i < pes.size(); i++) {
            PeProcess pe = pes.get(i);
            PeState state = PeState.of(pe.block);
            HostMessage.PeReport report = new HostMessage.PeReport(
                    MailState.of(control, pe.number),
                    state,
                    pe.block.failure().read().orElse(null),
                    pe.isGone() ? pe.exitValue() : null,
                    cpuMillis[i]);
            if (!report.equals(reported.put(pe.number, report))) {
                changed.put(pe.number, report);
            }
            states.put(pe.number, state.forPeers());
            urgent |= state.stuck() % 2 == 1 || !state.forPeers().equals(passedOn.get(pe.number));
        }
        Snapshot now =
                new Snapshot(states, pes.stream().map(pe -> pe.block.issued()).toList());
        boolean settled = awaitSettled(now, urgent ? TIME_TO_SETTLE : Duration.ZERO);
        long[] silences = new long[hosts];
        for (int host = 0; agent != null && host < hosts; host++) {
            silences[host] = agent.silenceOf(host).toMillis();
        }
        OptionalInt globalExit = control.globalExit();
        return new HostMessage.Report(
                poll.round(),
                changed,
                takeNews(now, settled),
                settled,
                globalExit.isPresent() ? globalExit.getAsInt() : null,
                silences,
                trouble());
    }

    /** Returns the changes in the newest snapshot that may be passed on. */
    private Map<Integer, PeState> takeNews(Snapshot now, boolean settled) {
        Snapshot ready = settled ? now : heldBack != null && isSettled(heldBack) ? heldBack : null;
        if (ready != null || heldBack == null) {
            heldBack = settled ? null : now;
        }
        Map<Integer, PeState> news = new HashMap<>();
        if (ready != null) {
            ready.states.forEach((pe, state) -> {
                if (!state.equals(passedOn.put(pe, state))) {
                    news.put(pe, state);
                }
            });
        }
        return news;
    }

    private @Nullable String trouble() {
        String failure = agent == null ? null : agent.failure();
        if (failure != null) {
            return "the agent of host " + hostName + " has stopped: " + failure;
        }
        for (PeProcess pe : pes) {
            if (pe.isGone()
                    && pe.exitValue() == 0
                    && pe.block.hasWritesPending()
                    && !control.isEnding()
                    && pe.block.failure().read().isEmpty()) {
                return "PE " + pe.number + control.where(pe.number)
                        + " has halted while its writes to another host were"
                        + " pending, and they may be lost: call quiet or close before Runtime.halt";
            }
        }
        return null;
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

    private boolean awaitSettled(Snapshot snapshot, Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!isSettled(snapshot)) {
            if (System.nanoTime() - deadline >= 0) {
                return false;
            }
            Thread.sleep(5);
        }
        return true;
    }

    /** A PE that has exited can confirm nothing any more, and is not waited for. */
    private boolean isSettled(Snapshot snapshot) {
        for (int i = 0; i < pes.size(); i++) {
            if (!pes.get(i).isGone() && pes.get(i).block.settled() < snapshot.issued.get(i)) {
                return false;
            }
        }
        return true;
    }
}
