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
import java.util.concurrent.ConcurrentHashMap;
import org.jshmem.heap.job.AddressSpace;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.heap.job.Log;
import org.jshmem.heap.linux.Machine;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.linux.JobFiles;
import org.jshmem.launcher.linux.Requirements;
import org.jshmem.launcher.linux.Storage;
import org.jshmem.launcher.output.JobOutput;
import org.jshmem.launcher.output.LineSink;
import org.jshmem.launcher.program.JobCommand;
import org.jshmem.launcher.program.JvmRequest;
import org.jshmem.launcher.supervise.PeProcess;
import org.jshmem.launcher.supervise.PeStarter;
import org.jshmem.launcher.supervise.ProcessOptions;
import org.jshmem.profile.Counters;
import org.jshmem.ucx.Agent;
import org.jshmem.ucx.Directory;
import org.jspecify.annotations.Nullable;

/** One host's part of a job: its file, its PEs and its agent. All of it goes with this process. */
final class HostJob {
    /** For the shutdown hooks of PEs whose job's launcher has gone. */
    private static final Duration LAST_GRACE = Duration.ofSeconds(1);

    private final HostMessage.Plan plan;
    private final Channel channel;
    private final int[] numbers;
    private final JobSettings settings;
    private final Storage storage;
    private final JobFiles files;
    private final JobCommand command;
    private final Map<String, String> ucxVariables;
    private final String device;
    private final @Nullable Agent agent;
    private final List<PeProcess> pes = new ArrayList<>();
    private final Map<Integer, JobOutput> outputs = new ConcurrentHashMap<>();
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
        storage = Storage.choose(plan.shmDir() == null ? null : Path.of(plan.shmDir()), settings);
        files = new JobFiles(storage);
        command = new JobCommand(programs, settings, files);
        Requirements.requireDescriptors(numbers.length);
        ucxVariables = Directory.variablesIn(programs.getFirst().applyVariables(new HashMap<>()));
        List<String> others = new ArrayList<>(plan.hosts().names());
        others.remove(plan.host());
        device = others.isEmpty() ? "" : NetworkDevice.choose(plan.network(), others);
        agent = others.isEmpty() ? null : new Agent(plan.token(), ucxVariables, device);
    }

    HostMessage.Prepared prepared() {
        return new HostMessage.Prepared(
                command.checksums(),
                AddressSpace.plan(settings.pes(), command.javaHeapBytes(), Machine.current()),
                settings.cpus(),
                agent == null ? "" : agent.ucxVersion(),
                agent == null ? new byte[0] : agent.address());
    }

    HostReporter start(HostMessage.Start start) throws IOException {
        Path file = files.create(JobFile.NAME_PREFIX);
        JobControl job = JobFile.format(file, storage.folder(), settings, start.space(), Arena.global());
        job.setHosts(plan.hosts());
        control = job;
        command.setJobFile(file);
        if (plan.profiles()) {
            counters = new Counters(files.create("jshmem-profile-"), settings.pes());
            command.addTool(Counters.class, counters.jvmOptions());
        }
        if (agent != null) {
            Directory directory = new Directory(plan.token(), device, ucxVariables, start.addresses());
            Path path = files.write("jshmem-directory-", directory::writeTo);
            command.addTool(Agent.class, Directory.jvmOptions(path.toString()));
            // This process maps the file as a PE does, and so uses the very same atomics.
            System.setProperty(JobFile.PATH_PROPERTY, file.toString());
            System.setProperty(JobFile.PE_PROPERTY, Integer.toString(numbers[0]));
            agent.start(start.addresses());
        }
        if (settings.verbose()) {
            Log.decision(
                    "launcher",
                    numbers.length + " PEs on " + settings.cpus() + " CPUs; " + job.describeLayout()
                            + (agent == null ? "" : "; UCX " + agent.ucxVersion() + " on " + device));
        }
        startPes(job);
        return new HostReporter(job, pes, agent, plan.hosts().size());
    }

    /** Notices exits, and kills the PEs whose grace is over. */
    void tend() {
        for (PeProcess pe : pes) {
            if (pe.noticeExit()) {
                if (pe.exitValue() == 0 && pe.block.failure().read().isEmpty()) {
                    pe.block.markExited();
                }
                Thread.ofPlatform().name("jshmem-drain").daemon().start(() -> endStreams(pe));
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
            Outlet output = channel.outlet(Channel.stream(number, 1));
            Outlet error = plan.mergesStreams() ? output : channel.outlet(Channel.stream(number, 2));
            boolean reads = number == plan.inputPe();
            outputs.put(number, new JobOutput(output, error, false, null));
            starter.start(
                    number,
                    reads ? Redirect.PIPE : ProcessOptions.NO_INPUT,
                    outputOf(number).sinksFor(number, settings.pes()),
                    pes);
            PeProcess pe = pes.getLast();
            pids.put(number, pe.pid());
            Thread.ofVirtual().start(() -> announceExit(pe));
            if (reads) {
                InputPump.start(channel.inlet(Channel.stream(number, 0)), pe.input());
            }
        }
        channel.send(new HostMessage.Started(pids));
    }

    private void announceExit(PeProcess pe) {
        pe.reap();
        channel.send(new HostMessage.Exited());
    }

    /** The pipes may never end, if a child of the PE holds them. */
    private void endStreams(PeProcess pe) {
        try {
            while (!pe.isDrained()) {
                Thread.yield();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        LineSink failed = outputOf(pe.number).failedSink();
        if (failed != null) {
            channel.send(new HostMessage.Refused(failed.describeFailure())); // The streams must not seem whole.
            return;
        }
        channel.outlet(Channel.stream(pe.number, 1)).close();
        channel.outlet(Channel.stream(pe.number, 2)).close();
    }

    private JobOutput outputOf(int number) {
        return Objects.requireNonNull(outputs.get(number));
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
