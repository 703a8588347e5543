package org.jshmem.launcher.hosts;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jshmem.atomics.sync.DeadlockProof;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.heap.linux.Syscalls;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.linux.Requirements;
import org.jshmem.launcher.pe.RelayedInput;
import org.jshmem.launcher.program.JobCommand;
import org.jshmem.launcher.program.JvmRequest;
import org.jshmem.launcher.supervise.HostSetUp;
import org.jshmem.launcher.supervise.PeProcess;
import org.jshmem.launcher.supervise.PeStarter;
import org.jshmem.launcher.supervise.ProcessOptions;
import org.jshmem.profile.Counters;
import org.jshmem.ucx.Outgoing;
import org.jspecify.annotations.Nullable;

/** One host's part of a job: its file, its PEs and its agent. All of it goes with this process. */
final class HostJob {
    /** For the shutdown hooks of PEs whose job's launcher has gone. */
    private static final Duration LAST_GRACE = Duration.ofSeconds(1);

    private final HostMessage.Plan plan;
    private final Channel channel;
    private final int[] numbers;
    private final JobSettings settings;
    private final HostSetUp setUp;
    private final JobCommand command;
    /** Null if the job has only this host. */
    private final @Nullable HostNetwork network;

    private final List<PeProcess> pes = new ArrayList<>();
    private final Map<Integer, PeOutput> outputs = new HashMap<>();
    private @Nullable JobControl control;
    private @Nullable Counters counters;

    /** Checks all that can be checked before any host starts a PE. */
    HostJob(HostMessage.Plan plan, Channel channel) {
        this.plan = plan;
        this.channel = channel;
        numbers = plan.hosts().pesOn(plan.host());
        int cpus = Runtime.getRuntime().availableProcessors();
        settings = new JobSettings(plan.hosts().pes(), numbers.length, cpus, plan.heapCap(), plan.verbose());
        List<JvmRequest> programs =
                plan.programs().stream().map(JvmRequest::onThisHost).toList();
        programs.forEach(HostJob::requireFolder);
        Syscalls.setUmask(plan.umask()); // The PEs inherit it.
        setUp = new HostSetUp(settings, plan.shmDir() == null ? null : Path.of(plan.shmDir()));
        command = setUp.prepare(programs, settings);
        Requirements.requireDescriptors(numbers.length);
        network = plan.hosts().size() == 1 ? null : new HostNetwork(plan);
    }

    HostMessage.Prepared prepared() {
        HostMessage.AgentReport agent = network == null
                ? null
                : new HostMessage.AgentReport(
                        network.agent.address(), network.agent.ucxVersion(), network.device.note());
        return new HostMessage.Prepared(command.checksums(), setUp.planSpace(settings), settings.cpus(), agent);
    }

    HostReporter start(HostMessage.Start start) throws IOException {
        JobControl job = setUp.format(settings, start.space(), Arena.global());
        job.setHosts(plan.hosts());
        control = job;
        if (plan.profiles()) {
            counters = new Counters(setUp.files().create("jshmem-profile-"), settings.pes());
            command.addTool(Counters.class, counters.jvmOptions());
        }
        if (network != null) {
            network.connect(start.agents(), setUp.files(), command);
        }
        setUp.log(job, numbers[0]);
        startPes(job);
        return new HostReporter(job, pes, network == null ? null : network.agent);
    }

    boolean isConnecting() {
        return network != null && network.isConnecting();
    }

    /** Tells the job's launcher of this host's connections, if the last PE has just made its own. */
    void reportConnections() throws IOException {
        List<Outgoing> connections = network == null ? null : network.takeConnections(pes);
        if (connections != null) {
            channel.send(new HostMessage.Connected(connections));
        }
    }

    void admit(List<String> expected) {
        Objects.requireNonNull(network).agent.admit(expected);
        channel.send(new HostMessage.Admitted());
    }

    void serve() {
        Objects.requireNonNull(network).agent.serve(setUp.jobFile());
    }

    void announce(HostMessage.Deadlock proof) {
        DeadlockProof.announce(Objects.requireNonNull(control), proof.report(), proof.stuckNumbers());
    }

    /** Notices exits, and kills the PEs whose grace is over. */
    void tend() {
        for (PeProcess pe : pes) {
            if (pe.noticeExit()) {
                if (pe.exitValue() == 0 && pe.block.failure().read().isEmpty()) {
                    pe.block.markExited();
                }
                PeOutput output = Objects.requireNonNull(outputs.get(pe.number));
                Thread.ofPlatform().name("jshmem-drain").daemon().start(() -> output.endWhenDrained(pe));
            } else if (pe.wasSignalled()) {
                pe.end(Duration.ZERO);
            }
        }
    }

    void end(int number, Duration grace) {
        Objects.requireNonNull(control).markEnding();
        pe(number).end(grace);
    }

    void signal(int number, int signal) {
        pe(number).signal(signal);
    }

    /** Hands over the profile's counters, if there are any. */
    void finish() throws IOException {
        long end = System.nanoTime();
        for (int i = 0; counters != null && i < numbers.length; i++) {
            counters.copyOut(numbers[i], (page, offset) -> channel.send(new HostMessage.CounterPage(page, offset)));
        }
        channel.send(new HostMessage.Finished(end));
    }

    void endAll() throws InterruptedException {
        long deadline = System.nanoTime() + LAST_GRACE.toNanos();
        tend();
        for (PeProcess pe : pes) {
            end(pe.number, LAST_GRACE);
        }
        for (PeProcess pe : pes) {
            pe.awaitExit(Math.max(0, deadline - System.nanoTime()) / 1_000_000);
            pe.kill();
        }
        pes.forEach(PeProcess::reap);
    }

    private void startPes(JobControl job) {
        PeStarter starter = new PeStarter(
                job,
                command,
                plan.placement(),
                plan.reportBindings() ? text -> channel.send(new HostMessage.Say(text)) : null);
        Map<Integer, Long> pids = new LinkedHashMap<>();
        for (int number : numbers) {
            PeOutput output = new PeOutput(channel, number, settings.pes(), plan.mergesStreams());
            Path inputEnding = number == plan.inputPe() ? setUp.files().create("jshmem-input-") : null;
            if (inputEnding != null) {
                command.addOption("-D" + RelayedInput.PROPERTY + number + "=" + inputEnding);
            }
            outputs.put(number, output);
            starter.start(number, inputEnding != null ? Redirect.PIPE : ProcessOptions.NO_INPUT, output.sinks, pes);
            PeProcess pe = pes.getLast();
            pids.put(number, pe.pid());
            Thread.ofVirtual().start(() -> announceExit(pe));
            if (inputEnding != null) {
                InputPump.deliver(channel.inlet(Channel.stream(number, 0)), pe.input(), inputEnding);
            }
        }
        channel.send(new HostMessage.Started(pids));
    }

    private void announceExit(PeProcess pe) {
        pe.reap();
        channel.send(new HostMessage.Exited());
    }

    private PeProcess pe(int number) {
        return pes.get(Arrays.binarySearch(numbers, number));
    }

    private static void requireFolder(JvmRequest program) {
        File folder = Objects.requireNonNull(program.folder().file());
        if (!folder.isDirectory()) {
            throw new StartException("there is no folder '" + folder + "' to run in. Paths are the same on every"
                    + " host: create it there, or name another with --wdir");
        }
    }
}
