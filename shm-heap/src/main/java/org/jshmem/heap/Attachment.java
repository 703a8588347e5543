package org.jshmem.heap;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.jshmem.heap.job.AddressSpace;
import org.jshmem.heap.job.EnvironmentVariable;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.heap.job.Log;
import org.jshmem.heap.linux.Machine;
import org.jshmem.heap.linux.NamelessFile;
import org.jshmem.heap.linux.Syscalls;
import org.jspecify.annotations.Nullable;

/**
 * This process's membership of a job: the launcher's, or else one of its own. It lasts as long as the JVM.
 *
 * @param pe this PE's number
 * @param pages the mapping of the job's file
 * @param control the file's header
 */
public record Attachment(int pe, Pages pages, JobControl control) {
    private static @Nullable Attachment current;

    /**
     * Joins the job on the first call.
     *
     * @throws HeapException if its file cannot be opened, or made
     */
    public static synchronized Attachment get() {
        if (current == null) {
            String path = JobFile.launcherProperty(JobFile.PATH_PROPERTY);
            current = path == null ? createJobOfOne() : join(path);
        }
        return current;
    }

    /** Logs a decision of this PE's. Callers check {@link JobSettings#verbose} before they build the message. */
    public void log(String message) {
        Log.decision("PE " + pe, message);
    }

    private static Attachment join(String path) {
        if (!Syscalls.AVAILABLE) {
            throw new HeapException("a PE of shmemrun needs Linux on x86-64 or AArch64, and native access for the"
                    + " library: keep it on the class path, or add -J--enable-native-access=org.jshmem.heap");
        }
        Pages pages = new NativePages(path);
        return new Attachment(Integer.getInteger(JobFile.PE_PROPERTY, 0), pages, new JobControl(pages.memory()));
    }

    private static Attachment createJobOfOne() {
        Runtime runtime = Runtime.getRuntime();
        JobSettings settings = new JobSettings(
                1,
                runtime.availableProcessors(),
                EnvironmentVariable.heapCap(System.getenv()),
                EnvironmentVariable.DEBUG.in(System.getenv()).isPresent());
        AddressSpace space = AddressSpace.plan(1, runtime.maxMemory(), Machine.current());
        JobLayout layout = new JobLayout(1, space.heapStride());
        File folder = JobFile.folderWithoutMemfd();
        boolean interrupted = Thread.interrupted(); // A pending interrupt would close the channel.
        try (NamelessFile file = NamelessFile.createIn(folder.toPath(), JobFile.NAME_PREFIX)) {
            Pages pages = map(file.path(), layout.fileBytes());
            if (!pages.backZeroed(0, JobFile.bytesBackedAtStart(layout))) {
                throw new IOException("no space left");
            }
            long pid = ProcessHandle.current().pid();
            return new Attachment(0, pages, JobControl.format(pages.memory(), settings, space, folder, pid));
        } catch (IOException e) {
            throw JobFile.cannotCreate(folder, e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static Pages map(Path file, long bytes) throws IOException {
        if (!Syscalls.AVAILABLE) {
            return new PlainPages(file, bytes);
        }
        try (RandomAccessFile access = new RandomAccessFile(file.toFile(), "rw")) {
            access.setLength(bytes);
        }
        return new NativePages(file.toString());
    }
}
