package org.jshmem.launcher.supervise;

import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jshmem.heap.job.AddressSpace;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.heap.job.Log;
import org.jshmem.heap.linux.Machine;
import org.jshmem.launcher.linux.JobFiles;
import org.jshmem.launcher.linux.Storage;
import org.jshmem.launcher.program.JobCommand;
import org.jshmem.launcher.program.JvmRequest;
import org.jspecify.annotations.Nullable;

/**
 * What a launcher makes on its own host before any PE starts: the job's nameless files, and the PEs' commands. Call
 * {@link #prepare}, then {@link #format}. Closing it frees the files.
 */
public final class HostSetUp implements AutoCloseable {
    private final Storage storage;
    private final JobFiles files;
    private @Nullable JobCommand command;
    private @Nullable Path jobFile;

    /**
     * Chooses where the files live.
     *
     * @param shmDir null unless the user has named a folder for the files
     */
    public HostSetUp(JobSettings settings, @Nullable Path shmDir) {
        storage = Storage.choose(shmDir, settings);
        files = new JobFiles(storage);
    }

    public JobFiles files() {
        return files;
    }

    /** Checks the programs, compiles those that are source, and returns the PEs' commands. */
    public JobCommand prepare(List<JvmRequest> programs, JobSettings settings) {
        command = new JobCommand(programs, settings, files);
        return command;
    }

    /** The distance between heaps that suits this host. */
    public AddressSpace planSpace(JobSettings settings) {
        return AddressSpace.plan(settings.pes(), Objects.requireNonNull(command).javaHeapBytes(), Machine.current());
    }

    /**
     * Makes the job's file, and names it in the PEs' commands.
     *
     * @param arena decides how long the returned view of the file lasts
     */
    public JobControl format(JobSettings settings, AddressSpace space, Arena arena) {
        jobFile = files.create(JobFile.NAME_PREFIX);
        JobControl control = JobFile.format(jobFile, storage.folder(), settings, space, arena);
        Objects.requireNonNull(command).setJobFile(jobFile);
        return control;
    }

    public Path jobFile() {
        return Objects.requireNonNull(jobFile);
    }

    /** Logs what has been decided, if the job is verbose. Call it once the tools have been added to the commands. */
    public void log(JobControl control, int firstPe) {
        JobSettings settings = control.settings();
        if (settings.verbose()) {
            List<String> words =
                    Objects.requireNonNull(command).builder(firstPe).command();
            Log.decision("launcher", settings.hostPes() + " PEs on " + settings.cpus() + " CPUs");
            Log.decision("launcher", "heap file " + jobFile + ": " + control.describeLayout());
            Log.decision("launcher", "PE " + firstPe + " runs " + String.join(" ", words));
        }
    }

    @Override
    public void close() {
        files.close();
    }
}
