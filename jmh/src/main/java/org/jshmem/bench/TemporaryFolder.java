package org.jshmem.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A new folder, which is deleted with all that it holds. */
final class TemporaryFolder implements AutoCloseable {
    final Path path;

    TemporaryFolder() throws IOException {
        path = Files.createTempDirectory("shmembench");
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(path)) {
            for (Path file : files.toList().reversed()) {
                Files.delete(file);
            }
        }
    }
}
