package org.jshmem.launcher;

import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.hosts.HostOptions;
import org.jshmem.launcher.output.OutputFiles;
import org.jshmem.launcher.program.JvmRequest;
import org.jshmem.launcher.program.StartupCaches;
import org.jshmem.launcher.program.WorkingFolder;
import org.jshmem.launcher.supervise.Placement;
import org.jshmem.launcher.supervise.ProcessOptions;
import org.jspecify.annotations.Nullable;

/**
 * The options of a job, which are those of {@code shmemrun}. A value that can never be right gives an
 * {@link IllegalArgumentException} at once. One builder can start several jobs, from one thread at a time. A job
 * keeps the options that it started with.
 */
public final class JobBuilder {
    private final List<Part> parts = new ArrayList<>();
    private @Nullable Placement placement;
    private int inputPe;
    private boolean reportBindings;
    private boolean tagOutput;
    private boolean verbose;
    private boolean check;
    private Redirect input = ProcessOptions.NO_INPUT;
    private OutputStream output = System.out;
    private OutputStream error = System.err;
    private @Nullable Long heapBytes;
    private JvmRequest.@Nullable Debugger debugger;
    private @Nullable Path shmDir;
    private @Nullable OutputFiles outputFiles;
    private @Nullable Path profileDir;
    private @Nullable Duration timeout;
    private @Nullable StartupCaches caches;
    private @Nullable List<String> remoteShell;
    private @Nullable String network;
    private boolean dealsToHosts;

    /** One program of the job, with what is its own. */
    private static final class Part {
        final Program program;
        final List<String> arguments = new ArrayList<>();
        final List<String> jvmOptions = new ArrayList<>();
        final Map<String, @Nullable String> variables = new HashMap<>();
        WorkingFolder folder = WorkingFolder.INHERITED;

        /** Null if it goes on filling those of the program before, or runs on this host. */
        @Nullable
        Hosts hosts;

        /** 0 until it is set. */
        int pes;

        Part(Program program) {
            this.program = program;
        }
    }

    JobBuilder(Program program) {
        parts.add(new Part(program));
    }

    /**
     * Adds another program to the job, as {@code :} does after {@code --mpmd}. Its PEs are numbered after those of the
     * earlier ones. From now on {@link #pes}, {@link #hosts(String)}, {@link #arguments}, {@link #jvmOptions} and {@link #environment} describe
     * this program. It starts with the first program's variables. Each of several programs has one PE by default.
     */
    public JobBuilder nextProgram(Program program) {
        parts.add(new Part(program));
        parts.getLast().variables.putAll(parts.getFirst().variables);
        return this;
    }

    /** Adds arguments for the program's {@code main}. */
    public JobBuilder arguments(String... arguments) {
        parts.getLast().arguments.addAll(List.of(arguments));
        return this;
    }

    /** Sets the number of PEs, from 1 to 1,024. The default is the number of CPUs that this process may use. */
    public JobBuilder pes(int pes) {
        require(pes >= 1 && pes <= JobLayout.MAX_PES, "a job has 1 to " + JobLayout.MAX_PES + " PEs", pes);
        parts.getLast().pes = pes;
        return this;
    }

    /**
     * Names the hosts and their slots, as in {@code a:4,b:4}. PEs fill each host in turn, and by default there is one for
     * each slot. A later program that names none goes on filling these. The network must be trusted.
     */
    public JobBuilder hosts(String list) {
        return hosts(Hosts.inList(list));
    }

    /** As {@link #hosts(String)}, from a host file of Open MPI, MPICH or PBS. It is read at once. */
    public JobBuilder hostfile(Path file) {
        return hosts(HostFile.read(file));
    }

    /**
     * Sets the command that starts JShmem on another host: {@code srun}, or one that is called as {@code ssh} is. The
     * default is {@code srun} for the hosts of this process's Slurm allocation, and otherwise {@code ssh}.
     */
    public JobBuilder remoteShell(String... command) {
        require(command.length > 0 && !command[0].isBlank(), "a remote shell is a command", String.join(" ", command));
        remoteShell = List.of(command);
        return this;
    }

    /** Names the only device that a job of several hosts uses. By default each takes the one that leads to the others. */
    public JobBuilder network(String device) {
        require(device.matches("\\w[\\w.:-]*"), "a network is one device's name, such as eth0", device);
        network = device;
        return this;
    }

    /** Adds options for each PE's JVM, such as {@code -ea}, {@code -Xmx1g} or {@code -Dkey=value}. */
    public JobBuilder jvmOptions(String... options) {
        parts.getLast().jvmOptions.addAll(List.of(options));
        return this;
    }

    /** Sets a variable for the PEs, or removes it if the value is null. They inherit all the others. */
    public JobBuilder environment(String name, @Nullable String value) {
        require(!name.isEmpty() && !name.contains("="), "a variable needs a name without '='", name);
        parts.getLast().variables.put(name, value);
        return this;
    }

    /** Caps each PE's symmetric heap, in place of {@code SHMEM_SYMMETRIC_SIZE}. */
    public JobBuilder heap(long bytes) {
        require(bytes >= 0, "the heap's cap is 0 bytes or more", bytes);
        heapBytes = bytes;
        return this;
    }

    /** Puts the heap file on this folder's file system, in place of {@code /dev/shm}. */
    public JobBuilder shmDir(Path folder) {
        shmDir = folder;
        return this;
    }

    /** Binds each PE to one of the CPUs that this process may use. This JVM needs {@code --enable-native-access}. */
    public JobBuilder bindToCores(boolean bind) {
        return placement(bind ? new Placement(Placement.Level.CORE, Placement.Level.CORE) : null);
    }

    /** Writes each PE's CPUs to the error stream. */
    public JobBuilder reportBindings(boolean report) {
        reportBindings = report;
        return this;
    }

    /** Sets PE 0's standard input, which is empty by default. {@link Redirect#PIPE} connects {@link Job#input}. */
    public JobBuilder input(Redirect source) {
        Redirect.Type type = source.type();
        require(type != Redirect.Type.WRITE && type != Redirect.Type.APPEND, "the input must be readable", source);
        input = source;
        return this;
    }

    /** Sends the PEs' standard output here, in whole lines, in place of {@code System.out}. It is never closed. */
    public JobBuilder output(OutputStream sink) {
        output = sink;
        return this;
    }

    /** Likewise for the PEs' standard error and the launcher's reports. It may be the same stream as the output. */
    public JobBuilder error(OutputStream sink) {
        error = sink;
        return this;
    }

    /** Puts the PE's number, as in {@code [3] }, before each line. */
    public JobBuilder tagOutput(boolean tag) {
        tagOutput = tag;
        return this;
    }

    /** Sends each PE's output to the files {@code pe-<n>.out} and {@code pe-<n>.err} of a folder, untagged. */
    public JobBuilder outputDir(Path folder) {
        outputFiles = new OutputFiles(folder, true);
        return this;
    }

    /** Writes {@code profile.json} and {@code profile.html} to a folder, however the job ends. */
    public JobBuilder profile(Path folder) {
        profileDir = folder;
        return this;
    }

    /**
     * Looks for data races. Each is reported on the error stream and in {@link JobResult#report}, and a job that would
     * have given 0 then gives 66.
     */
    public JobBuilder check() {
        check = true;
        return this;
    }

    /** After this long, reports who waits where and ends the job with status 124. */
    public JobBuilder timeout(Duration limit) {
        require(limit.isPositive(), "a timeout is longer than 0", limit);
        timeout = limit;
        return this;
    }

    /** Makes one PE wait for a debugger on a loopback port. */
    public JobBuilder debug(int pe, int port) {
        require(pe >= 0, "a PE's number is 0 or more", pe);
        require(port >= 1 && port <= 65_535, "a port is from 1 to 65535", port);
        debugger = new JvmRequest.Debugger(pe, port);
        return this;
    }

    /** Logs the decisions of the launcher and the PEs, as {@code SHMEM_DEBUG} does. */
    public JobBuilder verbose(boolean verbose) {
        this.verbose = verbose;
        return this;
    }

    /**
     * Starts the PEs. They outlive the calling thread, but not this JVM.
     *
     * @throws LaunchException if the program is missing or does not compile, or a host cannot be reached or has no room for the job
     */
    public Job start() {
        Job job = new Job(snapshot());
        job.start();
        return job;
    }

    JobBuilder caches(@Nullable StartupCaches caches) {
        this.caches = caches;
        return this;
    }

    JobBuilder placement(@Nullable Placement placement) {
        this.placement = placement;
        return this;
    }

    /** Sets the folder in which the PEs of the program that was added last run. */
    JobBuilder folder(WorkingFolder folder) {
        parts.getLast().folder = folder;
        return this;
    }

    JobBuilder hosts(Hosts hosts) {
        parts.getLast().hosts = hosts;
        return this;
    }

    /** Deals the PEs to the hosts one at a time, in place of filling each. */
    JobBuilder dealToHosts() {
        dealsToHosts = true;
        return this;
    }

    /** Gives the input to this PE, in place of PE 0. */
    JobBuilder inputPe(int pe) {
        require(pe >= 0, "a PE's number is 0 or more", pe);
        inputPe = pe;
        return this;
    }

    /** Sends both streams of each PE to a file whose name is this one, a dot and the PE's number. */
    JobBuilder outputFilename(Path name) {
        outputFiles = new OutputFiles(name, false);
        return this;
    }

    /** The JVM option that was added last; empty if there is none. */
    String lastJvmOption() {
        List<String> jvmOptions = parts.getLast().jvmOptions;
        return jvmOptions.isEmpty() ? "" : jvmOptions.getLast();
    }

    JobOptions snapshot() {
        int usualPes = parts.size() > 1 ? 1 : Math.min(Runtime.getRuntime().availableProcessors(), JobLayout.MAX_PES);
        List<JvmRequest> programs = new ArrayList<>();
        for (Part part : parts) {
            programs.add(new JvmRequest(
                    part.program.spec,
                    part.pes != 0 ? part.pes : part.hosts != null ? part.hosts.total() : usualPes,
                    List.copyOf(part.jvmOptions),
                    List.copyOf(part.arguments),
                    new HashMap<>(part.variables),
                    part.folder,
                    debugger,
                    caches,
                    null));
        }
        ProcessOptions processes =
                new ProcessOptions(input, inputPe, output, error, tagOutput, outputFiles, placement, reportBindings);
        return new JobOptions(
                programs, processes, hostOptions(programs), heapBytes, shmDir, profileDir, check, timeout, verbose);
    }

    /** Returns null if every PE runs on this host, or if there are too many to start. */
    private @Nullable HostOptions hostOptions(List<JvmRequest> programs) {
        long pes = 0;
        boolean named = false;
        for (int i = 0; i < parts.size(); i++) {
            pes += programs.get(i).pes();
            named |= parts.get(i).hosts != null;
        }
        if (!named || pes > JobLayout.MAX_PES) {
            return null;
        }
        try {
            HostMap map = HostMap.of(place(programs));
            String own = ThisHost.current().name();
            List<String> others = new ArrayList<>(map.names());
            others.remove(own);
            if (others.isEmpty()) {
                return null;
            }
            List<String> shell =
                    remoteShell != null ? remoteShell : new BatchAllocation(System.getenv()).remoteShell(others);
            return new HostOptions(map, own, shell, network);
        } catch (IllegalArgumentException e) {
            throw new LaunchException(StartException.usage(String.valueOf(e.getMessage())));
        }
    }

    /** Returns the host of each PE. */
    private List<String> place(List<JvmRequest> programs) {
        List<String> hostOfPe = new ArrayList<>();
        for (int first = 0, end; first < parts.size(); first = end) {
            int count = programs.get(first).pes();
            for (end = first + 1; end < parts.size() && parts.get(end).hosts == null; end++) {
                count += programs.get(end).pes();
            }
            Hosts hosts = Objects.requireNonNullElse(parts.get(first).hosts, Hosts.inList("localhost"));
            hostOfPe.addAll(hosts.place(count, dealsToHosts));
        }
        for (Part part : parts) {
            if (part.hosts != null) {
                part.hosts.requireWithinLimits(hostOfPe);
            }
        }
        return hostOfPe;
    }

    private static void require(boolean holds, String rule, Object value) {
        if (!holds) {
            throw new IllegalArgumentException(rule + ", not '" + value + "'");
        }
    }
}
