package org.jshmem.heap.join;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.Sizes;
import org.jshmem.heap.linux.LinuxProcess;
import org.jspecify.annotations.Nullable;

/**
 * The file in which a joined job's PEs meet, and which then becomes the job's file. It has a name only until then.
 *
 * <p>Who is there is told by record locks, which the kernel drops when a process ends and never before, so that a PE
 * at a breakpoint counts as alive. Byte 0 is the <i>gate</i>: its holder alone may take a seat, change the file or
 * remove its name. Byte 1 + n is PE n's <i>seat</i>. A process loses all its locks on a file when it closes any
 * descriptor of it, so a PE never closes one.
 */
final class MeetingFile implements Closeable {
    /** The one place that all of a user's processes agree on: a service may have its own /tmp and variables. */
    static final Path FOLDER = Path.of("/dev/shm");

    /** A file's name has 255 bytes, and one byte of a job's name takes up to three. */
    private static final int LONGEST_NAME_BYTES = 72;

    private static final long GATE = 0;
    private static final long FIRST_SEAT = 1;

    /** The type and the permissions of others in {@code st_mode}, and their value for a private, regular file. */
    private static final int MODE_MASK = 0170077;

    private static final int PRIVATE_FILE = 0100000;

    private static final long USER = LinuxProcess.current().userId();
    private static final String PREFIX = JobFile.NAME_PREFIX + USER + "-";

    private final Path path;
    private final Object identity;
    private final FileChannel channel;
    private @Nullable FileLock seat;

    private MeetingFile(Path path) throws IOException {
        this.path = path;
        identity = identityOf(path);
        channel = FileChannel.open(path, READ, WRITE, NOFOLLOW_LINKS);
    }

    static void requireShort(String name) {
        int bytes = name.getBytes(UTF_8).length;
        if (bytes > LONGEST_NAME_BYTES) {
            throw new IllegalArgumentException(
                    "a job's name has at most " + LONGEST_NAME_BYTES + " bytes in UTF-8, not " + bytes);
        }
    }

    /** Opens or makes a job's file. The file is the job's only if {@link #hasName} holds under the gate. */
    static MeetingFile open(String job) throws IOException {
        Path path = FOLDER.resolve(PREFIX + URLEncoder.encode(job, UTF_8));
        while (true) {
            try {
                Files.createFile(
                        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            } catch (FileAlreadyExistsException e) {
                // Another PE was first.
            }
            try {
                return new MeetingFile(path);
            } catch (NoSuchFileException e) {
                // It has just been removed.
            }
        }
    }

    /** Removes this user's files in which nobody waits any more: some names, such as a launcher's, never come again. */
    static void removeAbandoned() throws IOException {
        try (DirectoryStream<Path> paths = Files.newDirectoryStream(FOLDER)) {
            for (Path path : paths) {
                if (path.getFileName().toString().startsWith(PREFIX)) {
                    removeIfAbandoned(path);
                }
            }
        }
    }

    private static void removeIfAbandoned(Path path) {
        try (MeetingFile file = new MeetingFile(path);
                FileLock gate = file.tryGate()) {
            if (gate != null && !file.isAnyonePresent()) {
                file.removeName();
            }
        } catch (IOException | HeapException e) {
            // It has gone, or is not ours to remove. Only the job of that name needs to know.
        }
    }

    /** Says which other users have a file for a job of this name, since PEs of two users never meet; or nothing. */
    String describeNamesakes() throws IOException {
        String job = path.getFileName().toString().substring(PREFIX.length());
        Pattern namesake = Pattern.compile(JobFile.NAME_PREFIX + "(\\d+)-" + Pattern.quote(job));
        StringJoiner users = new StringJoiner(" and user ");
        try (DirectoryStream<Path> paths = Files.newDirectoryStream(FOLDER)) {
            for (Path other : paths) {
                Matcher match = namesake.matcher(other.getFileName().toString());
                if (match.matches() && !other.equals(path)) {
                    users.add(match.group(1));
                }
            }
        }
        return users.length() == 0
                ? ""
                : ". PEs of user " + users + " have come under this name too, but this PE runs as user " + USER
                        + ": run all PEs of a job as one user";
    }

    /** Whether the job's name still leads to this file. */
    boolean hasName() throws IOException {
        try {
            return identity.equals(identityOf(path));
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    /** Frees the name for another job. The caller holds the gate. */
    void removeName() throws IOException {
        if (hasName()) {
            Files.deleteIfExists(path);
        }
    }

    /** Returns null if another process holds it. */
    @Nullable
    FileLock tryGate() throws IOException {
        return tryLock(GATE, 1, false);
    }

    /** Returns false if a PE has the seat, or if another is looking at it just now. The caller holds the gate. */
    boolean trySeat(int pe) throws IOException {
        seat = tryLock(FIRST_SEAT + pe, 1, false);
        return seat != null;
    }

    void leaveSeat() throws IOException {
        if (seat != null) {
            seat.release();
            seat = null;
        }
    }

    boolean isPresent(int pe) throws IOException {
        return isLocked(FIRST_SEAT + pe, 1);
    }

    boolean isAnyonePresent() throws IOException {
        return isLocked(FIRST_SEAT, JobLayout.MAX_PES);
    }

    boolean isEmpty() throws IOException {
        return channel.size() == 0;
    }

    /** Backs a range, so that a full file system gives an exception here and not SIGBUS later. */
    void writeZeroes(long offset, long bytes) throws IOException {
        ByteBuffer zeroes = ByteBuffer.allocate((int) Math.min(bytes, 64 * Sizes.KIB));
        for (long done = 0; done < bytes; ) {
            done += channel.write(zeroes.clear().limit((int) Math.min(bytes - done, zeroes.capacity())), offset + done);
        }
    }

    /** Maps the header and the PE blocks, as far as the file goes. */
    MemorySegment mapControlBlocks(Arena arena) throws IOException {
        long bytes = Math.min(channel.size(), JobLayout.peBlockOffset(JobLayout.MAX_PES));
        return channel.map(MapMode.READ_WRITE, 0, bytes, arena);
    }

    /** Where this process can open the file again, now that it has no name. */
    Path descriptor() throws IOException {
        return LinuxProcess.current().descriptorOf(path.getFileName() + " (deleted)");
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    /** By a shared lock, so that those who ask do not take each other for the holder. */
    private boolean isLocked(long first, long count) throws IOException {
        try (FileLock probe = tryLock(first, count, true)) {
            return probe == null;
        }
    }

    /** Never {@code lock}, which has no time limit, and closes the channel on an interrupt. */
    private @Nullable FileLock tryLock(long first, long count, boolean shared) throws IOException {
        try {
            return channel.tryLock(first, count, shared);
        } catch (OverlappingFileLockException heldByThisJvm) {
            return null;
        }
    }

    /** Anyone can make a file in the folder, but only its owner can then replace it. */
    private static Object identityOf(Path path) throws IOException {
        Map<String, Object> file = Files.readAttributes(path, "unix:uid,mode,ino", NOFOLLOW_LINKS);
        if (file.get("uid") instanceof Integer owner
                && Integer.toUnsignedLong(owner) == USER
                && file.get("mode") instanceof Integer mode
                && (mode & MODE_MASK) == PRIVATE_FILE
                && file.get("ino") instanceof Long inode) {
            return inode;
        }
        throw new HeapException(
                path + " is not a file that only this user can open: remove it, or choose another name for the job");
    }
}
