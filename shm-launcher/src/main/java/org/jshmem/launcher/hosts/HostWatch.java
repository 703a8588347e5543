package org.jshmem.launcher.hosts;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jshmem.atomics.sync.DeadlockProof;
import org.jshmem.atomics.sync.PeState;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.JobControl;
import org.jspecify.annotations.Nullable;

/**
 * Polls every host while the job runs. It keeps the launcher's copies of the PEs' blocks up to date, passes what has
 * changed to the other hosts, looks for a deadlock, and notices a host or a link that is lost.
 */
final class HostWatch extends Thread {
    private static final long POLL_NANOS = 100_000_000;

    /** A host that is slow to answer is polled again after this many turns, so that it goes on hearing from here. */
    private static final int TURNS_TO_REPEAT = 10;

    private record Event(RemoteHost host, HostMessage message) {}

    private static final class Watched {
        final RemoteHost host;

        /** What this host has not been told yet of the other hosts' PEs. */
        final Map<Integer, PeState> untold = new HashMap<>();

        boolean started;
        boolean lost;
        int turnsUnanswered;

        /** The round of the host's last report, if that report was settled. */
        long settledRound = -1;

        Watched(RemoteHost host) {
            this.host = host;
        }
    }

    private final JobControl control;
    private final HostMap map;
    private final List<RemotePe> pes;
    private final List<Watched> hosts = new ArrayList<>();
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final Admission admission;
    private final DeadlockProof proof;
    private final CutLinks links;
    private long round;
    private final AtomicReference<@Nullable String> trouble = new AtomicReference<>();

    HostWatch(JobControl control, HostMap map, List<RemoteHost> remoteHosts, List<RemotePe> pes) {
        super("jshmem-hosts");
        setDaemon(true);
        this.control = control;
        this.map = map;
        this.pes = pes;
        remoteHosts.forEach(host -> hosts.add(new Watched(host)));
        admission = new Admission(remoteHosts.stream().map(host -> host.channel).toList());
        proof = new DeadlockProof(control);
        links = new CutLinks(map.names());
    }

    /** Any thread may call it. */
    void accept(RemoteHost host, HostMessage message) {
        events.add(new Event(host, message));
    }

    /** The first thing that has gone wrong with a host or a link; null if nothing has. */
    @Nullable
    String trouble() {
        return trouble.get();
    }

    @Override
    public void run() {
        try {
            for (long next = System.nanoTime(); ; ) {
                Event event = events.poll(next - System.nanoTime(), TimeUnit.NANOSECONDS);
                if (event != null) {
                    handle(hosts.get(event.host.number), event.message);
                }
                if (System.nanoTime() - next >= 0) {
                    hosts.forEach(this::takeTurn);
                    next = System.nanoTime() + POLL_NANOS;
                }
            }
        } catch (InterruptedException e) {
            // The job is over.
        } catch (RuntimeException | Error e) {
            hosts.forEach(watched -> lose(watched, "shmemrun cannot watch it: " + e));
        }
    }

    private void handle(Watched watched, HostMessage message) throws InterruptedException {
        if (watched.lost) {
            return;
        }
        switch (message) {
            case HostMessage.Started _ -> watched.started = true;
            case HostMessage.Report report -> take(watched, report);
            case HostMessage.Connected connected -> admission.noteConnected(connected.connections());
            case HostMessage.Admitted _ -> admission.noteAdmitted();
            case HostMessage.Exited _ -> poll(watched);
            case HostMessage.Refused refused -> {
                noteTrouble("host " + watched.host.name + ": " + refused.reason());
                lose(watched, refused.reason());
            }
            case HostMessage.Closed _ -> lose(watched, watched.host.ending());
            default -> {} // An answer to the job's thread.
        }
    }

    private void takeTurn(Watched watched) {
        Duration limit = watched.started ? Channel.SILENCE_LIMIT : RemoteHost.TIME_TO_ANSWER.multipliedBy(2);
        if (watched.lost) {
            return;
        }
        if (watched.host.channel.silence().compareTo(limit) > 0) {
            lose(watched, "it has not answered for " + limit.toSeconds() + " s. It may be down, or its link cut");
        } else if (watched.turnsUnanswered++ % TURNS_TO_REPEAT == 0) {
            poll(watched);
        }
    }

    private void poll(Watched watched) {
        watched.host.channel.send(new HostMessage.Poll(round, control.isEnding(), Map.copyOf(watched.untold)));
        watched.untold.clear();
    }

    @SuppressWarnings("ReferenceEquality")
    private void take(Watched watched, HostMessage.Report report) {
        watched.turnsUnanswered = 0;
        // Trouble and a global exit come first, so that whoever sees a PE's exit sees its reason.
        noteTrouble(report.trouble());
        if (report.globalExit() != null) {
            control.requestGlobalExit(report.globalExit());
        }
        report.pes().forEach((pe, its) -> pes.get(pe).update(its));
        hosts.stream().filter(other -> other != watched).forEach(other -> other.untold.putAll(report.news()));
        noteTrouble(links.update(watched.host.number, report.silences()));
        watched.settledRound = report.settled() ? report.round() : -1;
        if (report.settled() && map.size() > 1) {
            lookForDeadlock();
        }
    }

    /** The proof takes a step when every host has answered a poll that was sent after the last step. */
    private void lookForDeadlock() {
        if (hosts.stream().allMatch(watched -> watched.settledRound == round)) {
            control.setSurveys(++round);
            long[] stuckNumbers = proof.advanceOnCopies();
            if (stuckNumbers.length > 0) {
                HostMessage verdict = new HostMessage.Deadlock(proof.report(), stuckNumbers);
                hosts.forEach(watched -> watched.host.channel.send(verdict));
            }
        }
    }

    /** The trouble is noted first, so that the supervisor knows of it once it sees these PEs gone. */
    private void lose(Watched watched, String cause) {
        watched.lost = true;
        noteTrouble("host " + watched.host.name + " is lost: " + cause);
        watched.host.lose();
        for (int pe : map.pesOn(watched.host.number)) {
            pes.get(pe).lose();
        }
    }

    /** Ends the job with a report, unless that is null. Any thread may call it. */
    void noteTrouble(@Nullable String report) {
        trouble.compareAndSet(null, report);
    }
}
