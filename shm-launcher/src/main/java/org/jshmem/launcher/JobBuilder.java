package org.jshmem.launcher;

import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.launcher.program.JvmRequest;
import org.jshmem.launcher.program.StartupCaches;
import org.jshmem.launcher.supervise.ProcessOptions;
import org.jspecify.annotations.Nullable;

/**
 * The options of a job, which are those of {@code shmemrun}. A value that can never be right gives an
 * {@link IllegalArgumentException} at once. One builder can start several jobs, from one thread at a time. A job
 * keeps the options that it started with.
 */
public final class JobBuilder {
    private final Program program;
    private final List<String> arguments = new ArrayList<>();
    private final List<String> jvmOptions = new ArrayList<>();
    private final Map<String, @Nullable String> variables = new HashMap<>();
    private int pes = Math.min(Runtime.getRuntime().availableProcessors(), JobLayout.MAX_PES);
    private boolean bindToCores;
    private boolean reportBindings;
    private boolean tagOutput;
    private boolean verbose;
    private Redirect input = ProcessOptions.NO_INPUT;
    private OutputStream output = System.out;
    private OutputStream error = System.err;
    private @Nullable Long heapBytes;
    private JvmRequest.@Nullable Debugger debugger;
    private @Nullable Path shmDir;
    private @Nullable Path outputDir;
    private @Nullable Path profileDir;
    private @Nullable Duration timeout;
    private @Nullable StartupCaches caches;

    JobBuilder(Program program) {
        this.program = program;
    }

    /** Adds arguments for the program's {@code main}. */
    public JobBuilder arguments(String... arguments) {
        this.arguments.addAll(List.of(arguments));
        return this;
    }

    /** Sets the number of PEs, from 1 to 1,024. The default is the number of CPUs that this process may use. */
    public JobBuilder pes(int pes) {
        require(pes >= 1 && pes <= JobLayout.MAX_PES, "a job has 1 to " + JobLayout.MAX_PES + " PEs", pes);
        this.pes = pes;
        return this;
    }

    /** Adds options for each PE's JVM, such as {@code -ea}, {@code -Xmx1g} or {@code -Dkey=value}. */
    public JobBuilder jvmOptions(String... options) {
        jvmOptions.addAll(List.of(options));
        return this;
    }

    /** Sets a variable for the PEs, or removes it if the value is null. They inherit all the others. */
    public JobBuilder environment(String name, @Nullable String value) {
        require(!name.isEmpty() && !name.contains("="), "a variable needs a name without '='", name);
        variables.put(name, value);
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
        bindToCores = bind;
        return this;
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
        outputDir = folder;
        return this;
    }

    /** Writes {@code profile.json} and {@code profile.html} to a folder, however the job ends. */
    public JobBuilder profile(Path folder) {
        profileDir = folder;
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
     * @throws LaunchException if the program is missing or does not compile, or the machine has no room for the job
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

    /** The JVM option that was added last; empty if there is none. */
    String lastJvmOption() {
        return jvmOptions.isEmpty() ? "" : jvmOptions.getLast();
    }

    JobOptions snapshot() {
        JvmRequest jvm = new JvmRequest(List.copyOf(jvmOptions), List.copyOf(arguments), debugger, caches);
        ProcessOptions processes = new ProcessOptions(
                input, output, error, tagOutput, outputDir, new HashMap<>(variables), bindToCores, reportBindings);
        return new JobOptions(pes, program.spec, jvm, processes, heapBytes, shmDir, profileDir, timeout, verbose);
    }

    private static void require(boolean holds, String rule, Object value) {
        if (!holds) {
            throw new IllegalArgumentException(rule + ", not '" + value + "'");
        }
    }
}
