package org.jshmem.launcher;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jshmem.heap.job.EnvironmentVariable;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.launcher.exit.ExitStatus;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.hosts.Cluster;
import org.jshmem.launcher.hosts.HostOptions;
import org.jshmem.launcher.linux.JobFiles;
import org.jshmem.launcher.linux.Requirements;
import org.jshmem.launcher.output.LineSink;
import org.jshmem.launcher.program.JobCommand;
import org.jshmem.launcher.program.JvmRequest;
import org.jshmem.launcher.supervise.HostSetUp;
import org.jshmem.launcher.supervise.PeGroup;
import org.jshmem.launcher.supervise.Supervisor;
import org.jshmem.launcher.supervise.Verdict;
import org.jshmem.profile.Counters;
import org.jshmem.profile.Profiling;
import org.jspecify.annotations.Nullable;

/** Starts one job and owns what it holds: the files and the processes. Confined to the job's thread. */
final class Launch implements AutoCloseable {
    private final JobOptions options;
    private final Arena arena = Arena.ofShared(); // Job.activity reads from any thread.
    private final PeGroup pes;
    private @Nullable HostSetUp setUp;
    private @Nullable Profiling profiling;
    private @Nullable RaceCheck check;
    private @Nullable Cluster cluster;

    Launch(JobOptions options) {
        this.options = options;
        pes = new PeGroup(options.processes());
    }

    Supervisor start(BooleanSupplier cancelled) throws InterruptedException {
        JvmRequest first = options.programs().getFirst();
        JvmRequest.Debugger debugger = first.debugger();
        if (options.pes() > JobLayout.MAX_PES) {
            throw StartException.usage("a job has 1 to " + JobLayout.MAX_PES + " PEs, not " + options.pes());
        }
        requirePe(debugger == null ? 0 : debugger.pe(), "debug");
        requirePe(options.processes().inputPe(), "send the input to");
        JobSettings settings = settings(first.applyVariables(new HashMap<>(System.getenv())));
        setUp = new HostSetUp(settings, options.hosts() == null ? options.shmDir() : null);
        Supervisor supervisor = options.hosts() == null
                ? startHere(settings, setUp, cancelled)
                : startOnHosts(options.hosts(), settings, setUp, cancelled);
        if (debugger != null) {
            HostOptions hosts = options.hosts();
            pes.say("PE " + debugger.pe() + " waits for a debugger on 127.0.0.1:" + debugger.port()
                    + (hosts == null
                            ? ""
                            : " of host " + hosts.map().names().get(hosts.map().hostOf(debugger.pe()))));
        }
        return supervisor;
    }

    private Supervisor startHere(JobSettings settings, HostSetUp setUp, BooleanSupplier cancelled) {
        JobCommand command = setUp.prepare(options.programs(), settings);
        JobControl control = setUp.format(settings, setUp.planSpace(settings), arena);
        JobFiles files = setUp.files();
        if (options.profileDir() != null) {
            command.addTool(
                    Profiling.class,
                    startProfile(options.profileDir(), files, control).jvmOptions());
        }
        if (options.check()) {
            check = new RaceCheck(command, files, control, arena, pes);
        }
        setUp.log(control, 0);
        Requirements.requireDescriptors(options.pes());
        return pes.start(control, command, options.timeout(), cancelled);
    }

    /** This launcher's own file then has no heaps in use, only copies of the PEs' blocks. */
    private Supervisor startOnHosts(HostOptions hosts, JobSettings settings, HostSetUp setUp, BooleanSupplier cancelled)
            throws InterruptedException {
        if (options.check()) {
            throw StartException.usage(
                    "--check needs all PEs on this host, since they share its shadow memory: leave out"
                            + " --host. It applies the standard's rules, so it also finds what would go wrong across hosts");
        }
        JobCommand command = setUp.prepare(
                options.programs().stream().map(JvmRequest::portable).toList(), settings);
        Cluster started = new Cluster(hosts, options.processes(), options.timeout(), cancelled);
        cluster = started;
        started.prepare(command, settings, options.shmDir(), options.profileDir() != null, pes);
        JobSettings ofAll = new JobSettings(settings.pes(), started.cpus(), settings.heapCap(), settings.verbose());
        JobControl control = setUp.format(ofAll, started.space(), arena);
        if (options.profileDir() != null) {
            startProfile(options.profileDir(), setUp.files(), control);
        }
        Supervisor supervisor =
                pes.adopt(control, started.attach(control), options.timeout(), cancelled, started::trouble);
        supervisor.countTimeoutFrom(started.startedAt());
        started.start();
        return supervisor;
    }

    PeGroup pes() {
        return pes;
    }

    /** Writes the profile, if one was asked for. A job whose profile is lost has not succeeded. */
    JobResult finish(Verdict verdict) throws InterruptedException {
        JobResult result = new JobResult(verdict.status(), verdict.report());
        if (check != null) {
            result = check.finish(result);
        }
        if (profiling == null) {
            return result;
        }
        try {
            List<String> missing = cluster == null ? List.of() : cluster.gather(profiling);
            profiling.write(options.programs().getFirst().program().name(), laterWords(), result.status());
            return missing.isEmpty()
                    ? result
                    : failed(result, "the profile lacks the PEs of " + String.join(", ", missing));
        } catch (IOException e) {
            return failed(result, cannotProfile(e));
        }
    }

    private JobResult failed(JobResult result, String message) {
        pes.say(message);
        return new JobResult(
                result.status() == 0 ? ExitStatus.FAILURE : result.status(),
                result.report() + LineSink.PREFIX + message + "\n");
    }

    /** What follows the first program's name on a command line, without options. */
    private List<String> laterWords() {
        List<String> words = new ArrayList<>();
        for (JvmRequest request : options.programs()) {
            words.addAll(List.of(":", request.program().name()));
            words.addAll(request.arguments());
        }
        return words.subList(2, words.size());
    }

    private void requirePe(int pe, String action) {
        if (pe >= options.pes()) {
            throw StartException.usage(
                    "cannot " + action + " PE " + pe + ": the job's PEs are 0 to " + (options.pes() - 1));
        }
    }

    private Counters startProfile(Path folder, JobFiles files, JobControl control) {
        try {
            profiling = new Profiling(folder, files.create("jshmem-profile-"), control);
            return profiling.counters();
        } catch (IOException e) {
            throw new StartException(cannotProfile(e), e);
        }
    }

    private String cannotProfile(IOException cause) {
        if (cause instanceof Profiling.IncompleteException) {
            return String.valueOf(cause.getMessage());
        }
        return "cannot write the profile to " + options.profileDir() + " (" + cause + "): name a writable folder";
    }

    private JobSettings settings(Map<String, String> environment) {
        try {
            return new JobSettings(
                    options.pes(),
                    Runtime.getRuntime().availableProcessors(), // It heeds the affinity and the cgroup's quota.
                    options.heapBytes() == null ? EnvironmentVariable.heapCap(environment) : options.heapBytes(),
                    options.verbose()
                            || EnvironmentVariable.DEBUG.in(environment).isPresent());
        } catch (HeapException e) {
            throw StartException.usage(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void close() {
        if (cluster != null) {
            cluster.close();
        }
        pes.close();
        if (check != null) {
            check.close();
        }
        arena.close();
        if (setUp != null) {
            setUp.close();
        }
    }
}
