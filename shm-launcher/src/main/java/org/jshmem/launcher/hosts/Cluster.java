package org.jshmem.launcher.hosts;

import java.io.FileInputStream;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jshmem.heap.job.AddressSpace;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.heap.linux.Machine;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.program.JobCommand;
import org.jshmem.launcher.supervise.CallerDescriptors;
import org.jshmem.launcher.supervise.PeGroup;
import org.jshmem.launcher.supervise.PeProcess;
import org.jshmem.launcher.supervise.ProcessOptions;
import org.jshmem.launcher.supervise.Supervisor;
import org.jshmem.profile.Profiling;
import org.jspecify.annotations.Nullable;

/**
 * The hosts of a job that does not run on its launcher's host alone. Each gets a {@link HostLauncher}, this one too. The
 * job's launcher itself then runs no PE, and needs neither UCX nor a route to the hosts. Confined to the job's thread.
 */
public final class Cluster implements AutoCloseable {
    /** A host's launcher gives its PEs a second to end. */
    private static final Duration TIME_TO_EXIT = Duration.ofSeconds(3);

    private final HostOptions options;
    private final HostMap map;
    private final ProcessOptions processes;
    private final BooleanSupplier cancelled;
    private final @Nullable Duration timeout;
    private final long startedAt = System.nanoTime();
    private final List<RemoteHost> hosts = new ArrayList<>();
    private final List<HostMessage.Prepared> prepared = new ArrayList<>();
    private final List<RemotePe> pes = new ArrayList<>();
    private volatile @Nullable HostWatch watch;

    /** The job's timeout counts from now. It is null if there is none. */
    public Cluster(
            HostOptions options, ProcessOptions processes, @Nullable Duration timeout, BooleanSupplier cancelled) {
        this.timeout = timeout;
        this.options = options;
        this.processes = processes;
        this.cancelled = cancelled;
        map = options.map();
    }

    /** Starts every host's launcher, and checks that all have the same JShmem, program and UCX. */
    public void prepare(
            JobCommand command, JobSettings settings, @Nullable Path shmDir, boolean profiles, PeGroup group)
            throws InterruptedException {
        for (int pe = 0; pe < map.pes(); pe++) {
            CallerDescriptors.refuseIn(command.builder(pe));
        }
        String build = HostCommand.build();
        long token = new SecureRandom().nextLong();
        for (String name : map.names()) {
            List<String> shell = name.equals(options.thisHost()) ? List.of() : options.remoteShell();
            hosts.add(new RemoteHost(hosts.size(), name, shell, build, group::say, this::tellWatch));
        }
        boolean hostsChooseDevice = map.size() > 1 && options.network() == null;
        List<String> addresses = hostsChooseDevice ? NetworkDevice.lookUp(map.names()) : List.of();
        int umask = Machine.current().umask();
        for (RemoteHost host : hosts) {
            host.channel.send(new HostMessage.Plan(
                    map,
                    host.number,
                    addresses,
                    command.requests(),
                    settings.heapCap(),
                    settings.verbose(),
                    shmDir == null ? null : shmDir.toAbsolutePath().toString(),
                    processes.placement(),
                    processes.reportBindings(),
                    group.mergesStreams(),
                    processes.input().equals(ProcessOptions.NO_INPUT) ? -1 : processes.inputPe(),
                    profiles,
                    options.network(),
                    umask,
                    token));
        }
        Map<String, Long> checksums = command.checksums();
        for (RemoteHost host : hosts) {
            prepared.add((HostMessage.Prepared) await(host));
            requireSameProgram(host, checksums, prepared.getLast().checksums());
            requireSameUcx(host);
        }
        agents().stream()
                .map(HostMessage.AgentReport::note)
                .filter(Objects::nonNull)
                .distinct()
                .forEach(group::say);
    }

    /** When the hosts began to start, as {@link System#nanoTime}. */
    public long startedAt() {
        return startedAt;
    }

    /** The distance between heaps that suits every host. */
    public AddressSpace space() {
        return prepared.stream()
                .map(HostMessage.Prepared::space)
                .min(Comparator.comparingLong(AddressSpace::heapStride))
                .orElseThrow();
    }

    /** Of all hosts together. */
    public int cpus() {
        return prepared.stream().mapToInt(HostMessage.Prepared::cpus).sum();
    }

    /** Makes the PEs' stand-ins, which keep their blocks in the launcher's own file. */
    public List<? extends PeProcess> attach(JobControl control) {
        control.setHosts(map);
        for (int pe = 0; pe < map.pes(); pe++) {
            pes.add(new RemotePe(pe, control.pe(pe), hosts.get(map.hostOf(pe)).channel));
        }
        watch = new HostWatch(control, map, hosts, pes);
        return pes;
    }

    /** Starts the PEs. They connect before their program runs, and the {@link HostWatch} sees to their admission. */
    public void start() throws InterruptedException {
        connectInput();
        HostMessage start = new HostMessage.Start(
                space(), agents().stream().map(HostMessage.AgentReport::address).toList());
        hosts.forEach(host -> host.channel.send(start));
        Objects.requireNonNull(watch).start();
        for (RemoteHost host : hosts) {
            ((HostMessage.Started) await(host))
                    .pids()
                    .forEach((pe, pid) -> pes.get(pe).started(pid));
            host.showErrors();
        }
    }

    /** What has gone wrong with a host or a link; null if nothing has. */
    public @Nullable String trouble() {
        return Objects.requireNonNull(watch).trouble();
    }

    /** Fetches every host's counters, once the PEs are gone. Returns the hosts that could not give theirs. */
    public List<String> gather(Profiling profiling) throws IOException, InterruptedException {
        List<String> missing = new ArrayList<>();
        hosts.forEach(host -> host.channel.send(new HostMessage.Finish()));
        for (RemoteHost host : hosts) {
            try {
                HostMessage message = host.await(() -> {});
                for (; message instanceof HostMessage.CounterPage page; message = host.await(() -> {})) {
                    profiling.counters().copyIn(page.bytes(), page.offset());
                }
                for (int pe : map.pesOn(host.number)) {
                    profiling.setEnd(pe, ((HostMessage.Finished) message).nanoTime());
                }
            } catch (StartException lost) {
                missing.add(host.name);
            }
        }
        return missing;
    }

    @Override
    public void close() {
        HostWatch running = watch;
        try {
            if (running != null) {
                running.interrupt();
                running.join();
            }
            hosts.forEach(host -> host.channel.close());
            long deadline = System.nanoTime() + TIME_TO_EXIT.toNanos();
            for (RemoteHost host : hosts) {
                host.reap(deadline);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt(); // They end by themselves, since this JVM no longer polls them.
        } finally {
            hosts.forEach(host -> host.channel.breakStreams());
        }
    }

    private HostMessage await(RemoteHost host) throws InterruptedException {
        return host.await(() -> {
            if (cancelled.getAsBoolean()) {
                throw StartException.cancelled();
            }
            if (timeout != null
                    && Duration.ofNanos(System.nanoTime() - startedAt).compareTo(timeout) >= 0) {
                throw StartException.timedOut("timeout: the job has not started after " + Supervisor.inSeconds(timeout)
                        + " s, and still waits for host " + host.name);
            }
        });
    }

    /** Of the hosts that are prepared so far; none if the job has only one host. */
    private List<HostMessage.AgentReport> agents() {
        return prepared.stream()
                .map(HostMessage.Prepared::agent)
                .filter(Objects::nonNull)
                .toList();
    }

    private void tellWatch(RemoteHost host, HostMessage message) {
        HostWatch running = watch;
        if (running != null) {
            running.accept(host, message);
        }
    }

    private void connectInput() {
        Redirect input = processes.input();
        Outlet to = pes.get(processes.inputPe()).input();
        Consumer<String> failJob = Objects.requireNonNull(watch)::noteTrouble;
        if (input.type() == Redirect.Type.INHERIT) {
            InputPump.sendOwn(to, failJob);
        } else if (input.type() == Redirect.Type.READ && !input.equals(ProcessOptions.NO_INPUT)) {
            try {
                InputPump.send(new FileInputStream(input.file()).getChannel(), to, failJob);
            } catch (IOException e) {
                throw new StartException("cannot read the input, " + e.getMessage(), e);
            }
        }
    }

    private static void requireSameProgram(RemoteHost host, Map<String, Long> ours, Map<String, Long> theirs) {
        Set<String> files = new TreeSet<>(ours.keySet());
        files.addAll(theirs.keySet());
        for (String file : files) {
            if (!Objects.equals(ours.get(file), theirs.get(file))) {
                String fault = !theirs.containsKey(file)
                        ? "is missing"
                        : ours.containsKey(file) ? "differs from the one here" : "is only there";
                throw new StartException("host " + host.name + ": " + file + " " + fault + ". Every host needs the same"
                        + " program at the same path: copy it, or use a shared file system");
            }
        }
    }

    /** Releases of UCX do not always understand each other. */
    private void requireSameUcx(RemoteHost host) {
        if (map.size() == 1) {
            return;
        }
        String first = agents().getFirst().ucxVersion();
        String version = agents().getLast().ucxVersion();
        if (!version.equals(first)) {
            throw new StartException("host " + host.name + " has UCX " + version + ", but host " + hosts.getFirst().name
                    + " has " + first + ": install one release on every host, or name its folder in JSHMEM_UCX");
        }
    }
}
