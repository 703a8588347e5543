package org.jshmem.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/**
 * A hidden file beside the one that it will replace. A rename replaces a file in one step, so a reader, or a crash,
 * finds either the old contents or the new. Closing a draft that was not committed deletes the draft.
 */
final class Draft {
    /** What follows the {@link #prefix} in a name. By the {@link #identity} a job knows the draft of a killed one. */
    private static final String MAKER_AND_NONCE = "((\\d{1,9})-\\d+)-\\p{XDigit}+\\.tmp";

    /** Linux's limit on the links in one path. */
    private static final int MOST_LINKS = 40;

    private static final Path MOUNTS = Path.of("/proc/self/mountinfo");

    private final Path target;
    private final Path path;

    private Draft(Path target, Path path) {
        this.target = target;
        this.path = path;
    }

    /** Makes an empty draft for an absolute path. */
    static Draft create(Path file) throws IOException {
        Path target = followLinks(file);
        boolean replaces = Files.exists(target);
        if (replaces && !Files.isRegularFile(target)) {
            throw new IOException("it is a folder, a device or a pipe, and only a regular file can be replaced");
        }
        if (replaces && isMountPoint(target)) {
            throw new IOException("it is mounted alone, as into a container, so a new file cannot take its place: mount"
                    + " the folder that holds it instead, or use another name");
        }
        if (replaces && !Files.isWritable(target)) {
            throw new AccessDeniedException(target.toString()); // A rename would ignore that it is read-only.
        }
        deleteAbandoned(target);
        Path path = target.resolveSibling(prefix(target) + identity(ProcessHandle.current()) + "-"
                + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
        // Private until it gets the old file's permissions. A new file's come from the umask.
        String permissions = replaces ? "rw-------" : "rw-rw-rw-";
        Files.createFile(path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions)));
        return new Draft(target, path);
    }

    String name() {
        return String.valueOf(path.getFileName());
    }

    /** Replaces the file. Every writer has already forced its bytes to disk. */
    void commit() throws IOException {
        if (Files.exists(target)) {
            Permissions.copy(target, path);
        }
        // The rename is on disk only once the folder is. Opening it first keeps that failure ahead of the change.
        try (FileChannel folder = FileChannel.open(target.resolveSibling(""), READ)) {
            Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
            folder.force(true);
        }
    }

    /** A failure to delete must not hide why the draft was given up, and a later job tries again. */
    void close() {
        path.toFile().delete();
    }

    /** Follows symbolic links as opening the file would, even if the last link points to a file that is yet to be made. */
    static Path followLinks(Path file) throws IOException {
        Path target = file;
        for (int links = 0; Files.isSymbolicLink(target); links++) {
            if (links == MOST_LINKS) {
                throw new IOException("it is a loop of symbolic links");
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        return target;
    }

    /** The fifth field of a line is the mount point, in which Linux writes four characters as octal escapes. */
    private static boolean isMountPoint(Path target) throws IOException {
        if (!Files.isReadable(MOUNTS)) {
            return false; // Then the rename fails, and the old file is whole all the same.
        }
        String escaped = target.toRealPath()
                .toString()
                .replace("\\", "\\134")
                .replace(" ", "\\040")
                .replace("\t", "\\011")
                .replace("\n", "\\012");
        return new String(Files.readAllBytes(MOUNTS), UTF_8)
                .lines()
                .map(line -> line.split(" ", -1))
                .anyMatch(fields -> fields.length > 4 && fields[4].equals(escaped));
    }

    /** A hash stands for the file's name, which may already be as long as a name can be. */
    private static String prefix(Path target) {
        byte[] name = String.valueOf(target.getFileName()).getBytes(UTF_8);
        CRC32 hash = new CRC32();
        hash.update(name);
        return ".jshmem-" + Long.toHexString(hash.getValue()) + "-";
    }

    /** The id alone is not enough: a restarted container gives its processes the same ids again. */
    private static String identity(ProcessHandle process) {
        return process.pid() + "-"
                + process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
    }

    /** A killed process counts as alive until its parent waits for it, but has no command any more. */
    private static boolean isRunning(long pid, String identity) {
        return ProcessHandle.of(pid)
                .filter(process -> process.info().command().isPresent()
                        && identity(process).equals(identity))
                .isPresent();
    }

    /** Only this file's: a job on another host, whose process cannot be seen from here, may be saving beside it. */
    private static void deleteAbandoned(Path target) throws IOException {
        Pattern drafts = Pattern.compile(Pattern.quote(prefix(target)) + MAKER_AND_NONCE);
        try (DirectoryStream<Path> files = Files.newDirectoryStream(target.resolveSibling(""))) {
            for (Path file : files) {
                Matcher name = drafts.matcher(String.valueOf(file.getFileName()));
                if (name.matches() && !isRunning(Long.parseLong(name.group(2)), name.group(1))) {
                    file.toFile().delete(); // Another user's may stay.
                }
            }
        } catch (DirectoryIteratorException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
