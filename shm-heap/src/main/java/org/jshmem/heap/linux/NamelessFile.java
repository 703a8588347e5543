package org.jshmem.heap.linux;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * An open file in no folder. The file goes when the last process that uses it ends, in whatever way.
 *
 * @param path where its owner's other processes can open it: {@code /proc/<pid>/fd/<n>}
 * @param handle what keeps it open
 */
public record NamelessFile(Path path, Closeable handle) implements Closeable {
    /** Makes one on the file system of a folder. Its descriptor's link in {@code /proc} shows the prefix. */
    public static NamelessFile createIn(Path folder, String prefix) throws IOException {
        String name = prefix + Long.toHexString(ThreadLocalRandom.current().nextLong());
        // On Linux DELETE_ON_CLOSE unlinks straight after opening.
        FileChannel channel = FileChannel.open(
                folder.resolve(name),
                Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE),
                PosixFilePermissions.asFileAttribute(
                        Set.of(PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_WRITE)));
        try {
            return new NamelessFile(find(Path.of("/proc/self").toRealPath(), name), channel);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** Finds the descriptor, among those of a {@code /proc/<pid>} folder, whose file had the text in its name. */
    public static Path find(Path process, String text) throws IOException {
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(process.resolve("fd"))) {
            for (Path descriptor : descriptors) {
                try {
                    if (Files.readSymbolicLink(descriptor).toString().contains(text)) {
                        return descriptor;
                    }
                } catch (NoSuchFileException e) {
                    // Another thread has closed it.
                }
            }
        }
        throw new NoSuchFileException(process + "/fd", null, "no descriptor of " + text);
    }

    @Override
    public void close() throws IOException {
        handle.close();
    }
}
