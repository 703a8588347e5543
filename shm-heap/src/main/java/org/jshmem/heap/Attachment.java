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
import org.jshmem.heap.join.JoinRequest;
import org.jshmem.heap.join.JoinVariable;
import org.jshmem.heap.join.Meeting;
import org.jshmem.heap.join.Membership;
import org.jshmem.heap.linux.Machine;
import org.jshmem.heap.linux.NamelessFile;
import org.jshmem.heap.linux.Syscalls;
import org.jspecify.annotations.Nullable;

/**
 * This process's membership of a job: the launcher's, one that it has joined, or else one of its own. It lasts as long as the JVM.
 *
 * @param pe this PE's number
 * @param pages the mapping of the job's file
 * @param control the file's header
 */
public record Attachment(int pe, Pages pages, JobControl control) {
    private static @Nullable Attachment current;
    private static @Nullable JoinRequest joined;

    /**
     * Joins the job on the first call.
     *
     * @throws HeapException if its file cannot be opened, or made
     */
    public static synchronized Attachment get() {
        if (current == null) {
            String path = JobFile.launcherProperty(JobFile.PATH_PROPERTY);
            current = path == null ? withoutLauncher() : underLauncher(path);
        }
        return current;
    }

    /**
     * Makes this JVM a PE of the named job, unless it is that PE already.
     *
     * @throws IllegalArgumentException if there can be no such PE
     * @throws IllegalStateException if this JVM is another
     * @throws HeapException if the PEs disagree, the time runs out, or the job's file cannot be made
     */
    public static synchronized void join(String name, int pe, int pes, long timeoutNanos) {
        JoinRequest request;
        try {
            request = new JoinRequest(name, pe, pes, true);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("join: " + e.getMessage());
        }
        if (JobFile.launcherProperty(JobFile.PATH_PROPERTY) != null) {
            throw new IllegalStateException(
                    cannotJoin(request) + "this JVM is a PE of shmemrun. Call init, or start it with plain java");
        }
        if (current == null) {
            current = meet(request, timeoutNanos);
        } else if (joined == null || !joined.isSamePe(request)) {
            throw new IllegalStateException(cannotJoin(request) + "this JVM is "
                    + (joined == null ? "a job of one PE since its first init" : joined)
                    + ", and stays in its first job until it ends. Join from a new JVM");
        }
    }

    /** Logs a decision of this PE's. Callers check {@link JobSettings#verbose} before they build the message. */
    public void log(String message) {
        Log.decision("PE " + pe, message);
    }

    private static Attachment underLauncher(String path) {
        if (!Syscalls.AVAILABLE) {
            throw new HeapException("a PE of shmemrun needs Linux on x86-64 or AArch64, and native access for the"
                    + " library: keep it on the class path, or add -J--enable-native-access=org.jshmem.heap");
        }
        Pages pages = new NativePages(path);
        return new Attachment(Integer.getInteger(JobFile.PE_PROPERTY, 0), pages, new JobControl(pages.memory()));
    }

    private static Attachment withoutLauncher() {
        JoinRequest request = JoinVariable.read().orElse(null);
        return request == null ? createJobOfOne() : meet(request, Meeting.FOREVER);
    }

    private static Attachment meet(JoinRequest request, long timeoutNanos) {
        try {
            Attachment job = takeUp(Meeting.attend(request, timeoutNanos), request.pe());
            joined = request;
            return job;
        } catch (HeapException e) {
            throw new HeapException(cannotJoin(request) + e.getMessage(), e);
        } catch (IOException e) {
            throw new HeapException(
                    cannotJoin(request) + "the job's file in /dev/shm cannot be used (" + e
                            + "): make that folder writable and roomy, or start the job with shmemrun",
                    e);
        }
    }

    private static Attachment takeUp(Membership membership, int pe) throws IOException {
        boolean watching = false;
        boolean interrupted = Thread.interrupted(); // A pending interrupt would close the channel.
        try {
            Path file = membership.path();
            Pages pages = Syscalls.AVAILABLE ? new NativePages(file.toString()) : PlainPages.shared(file);
            JobControl control = new JobControl(pages.memory());
            membership.watchPeers(control);
            watching = true;
            return new Attachment(pe, pages, control);
        } finally {
            if (!watching) {
                membership.abandon();
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static String cannotJoin(JoinRequest request) {
        return "cannot join as " + request + ": ";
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
            return PlainPages.unshared(file, bytes);
        }
        try (RandomAccessFile access = new RandomAccessFile(file.toFile(), "rw")) {
            access.setLength(bytes);
        }
        return new NativePages(file.toString());
    }
}
