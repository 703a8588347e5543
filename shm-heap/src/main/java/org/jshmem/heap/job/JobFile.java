package org.jshmem.heap.job;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.Arrays;
import org.jshmem.heap.linux.Syscalls;
import org.jspecify.annotations.Nullable;

/** The job's file as a launcher sees it: it writes the header, and maps only the control blocks. */
public final class JobFile {
    /** The start of the name that the file's descriptor shows in {@code /proc}. */
    public static final String NAME_PREFIX = "jshmem-heap-";

    /** The system property that tells a PE where to open the file. */
    public static final String PATH_PROPERTY = "jshmem.file";

    /** The system property that tells a PE its number. */
    public static final String PE_PROPERTY = "jshmem.pe";

    /** The system property that holds the process id of the PEs' parent. See {@link #launcherProperty}. */
    public static final String PARENT_PROPERTY = "jshmem.parent";

    /** The system property that names a listener of the launcher's own, which no service file announces. */
    public static final String LISTENER_PROPERTY = "jshmem.internal.listener";

    /** The system property that names the class of a tool that sees every access, such as the race checker. */
    public static final String OBSERVER_PROPERTY = "jshmem.internal.observer";

    /** The name of the thread with which a joined PE watches the others. It never ends a wait. */
    public static final String PEER_WATCH_THREAD = "jshmem-peer-watch";

    /** The system property that names the class through which a PE reaches other hosts. */
    public static final String TRANSPORT_PROPERTY = "jshmem.internal.transport";

    /** The name of the thread that sends what a PE has left pending. What it sends is known to the deadlock proof. */
    public static final String FLUSHER_THREAD = "jshmem-flusher";

    /** The slots of the start-up team, the world and the shared team, which no PE can do without. */
    public static final int PREDEFINED_TEAMS = 3;

    private JobFile() {}

    /**
     * Reads a system property that the launcher sets for its PEs; null if this JVM is not one of them. A JVM that a PE
     * starts with its own options, as JMH does, has the properties too, but it has another parent.
     */
    public static @Nullable String launcherProperty(String name) {
        String value = System.getProperty(name);
        Long parent = Long.getLong(PARENT_PROPERTY);
        return value == null || parent == null || parent == parentPid() ? value : null;
    }

    private static long parentPid() {
        return Syscalls.AVAILABLE
                ? Syscalls.parentPid()
                : ProcessHandle.current().parent().map(ProcessHandle::pid).orElse(0L);
    }

    /**
     * Makes an empty file a job's.
     *
     * @param folder the folder whose file system holds it; null for a memfd
     * @param arena decides how long the view lasts; the file's memory is held for as long
     * @throws HeapException if the file system has no room
     */
    public static JobControl format(
            Path file, @Nullable File folder, JobSettings settings, AddressSpace space, Arena arena) {
        JobLayout layout = new JobLayout(settings.pes(), space.heapStride());
        try (RandomAccessFile access = new RandomAccessFile(file.toFile(), "rw")) {
            access.setLength(layout.fileBytes());
            writeZeroes(access, 0, bytesBackedAtStart(layout));
            return JobControl.format(
                            access.getChannel().map(MapMode.READ_WRITE, 0, layout.controlBytes(), arena),
                            settings,
                            space,
                            folder,
                            ProcessHandle.current().pid())
                    .readingHeapsFrom(file);
        } catch (IOException e) {
            throw cannotCreate(folder, e);
        }
    }

    /**
     * Opens a running job's control blocks for reading.
     *
     * @throws HeapException if the file is no job's, or another layout's
     */
    public static JobControl inspect(Path file, Arena arena) throws IOException {
        try (RandomAccessFile access = new RandomAccessFile(file.toFile(), "r")) {
            long bytes = Math.min(access.length(), JobLayout.peBlockOffset(JobLayout.MAX_PES));
            return new JobControl(access.getChannel().map(MapMode.READ_ONLY, 0, bytes, arena)).readingHeapsFrom(file);
        }
    }

    /** Reads some words. Unlike a mapping, that backs no hole. They are zeroes if the job and its file are gone. */
    static MemorySegment copyOf(Path file, long offset, long bytes) {
        byte[] read = new byte[Math.toIntExact(bytes)];
        try (RandomAccessFile access = new RandomAccessFile(file.toFile(), "r")) {
            access.seek(offset);
            access.readFully(read);
        } catch (IOException _) {
            Arrays.fill(read, (byte) 0);
        }
        return MemorySegment.ofArray(new long[read.length / Long.BYTES]).copyFrom(MemorySegment.ofArray(read));
    }

    /** Where to put the file when a memfd, which takes native access, is no choice. A container's /dev/shm is tiny. */
    public static File folderWithoutMemfd() {
        File shm = new File("/dev/shm");
        File temporary = new File(System.getProperty("java.io.tmpdir", "/tmp"));
        boolean roomy = shm.canWrite() && shm.getUsableSpace() >= Sizes.GIB;
        return roomy || !temporary.canWrite() ? shm : temporary;
    }

    /** How much of the file's start every job needs: the control blocks, and the predefined teams' slots. */
    public static long bytesBackedAtStart(JobLayout layout) {
        return layout.teamSlotOffset(0, PREDEFINED_TEAMS);
    }

    /** Backs pages without a system call of our own. A full file system gives an exception here, not SIGBUS later. */
    public static void writeZeroes(RandomAccessFile file, long offset, long bytes) throws IOException {
        byte[] zeroes = new byte[(int) Math.min(bytes, 64 * Sizes.KIB)];
        file.seek(offset);
        for (long left = bytes; left > 0; left -= zeroes.length) {
            file.write(zeroes, 0, (int) Math.min(left, zeroes.length));
        }
    }

    /** The refusal for a folder that cannot hold the file. */
    public static HeapException cannotCreate(@Nullable File folder, IOException cause) {
        return new HeapException(
                "cannot create the heap file in " + (folder == null ? "memory" : folder) + " (" + cause
                        + "): make room there, or name a writable folder with shmemrun --shm-dir",
                cause);
    }
}
