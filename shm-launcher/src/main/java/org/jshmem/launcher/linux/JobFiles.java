package org.jshmem.launcher.linux;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.launcher.exit.StartException;

/** The nameless files of one job, which last until it is closed. PEs open them through {@code /proc}. */
public final class JobFiles implements AutoCloseable {
    /** What goes into a file. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private final List<Closeable> files = new ArrayList<>();
    private final Storage storage;

    public JobFiles(Storage storage) {
        this.storage = storage;
    }

    /** Makes an empty file. Its descriptor's link in {@code /proc} shows the prefix. */
    public Path create(String prefix) {
        return storage.create(prefix, files);
    }

    public Path write(String prefix, Content content) {
        Path file = create(prefix);
        try (OutputStream out = new BufferedOutputStream(new FileOutputStream(file.toFile()))) {
            content.writeTo(out);
            return file;
        } catch (IOException e) {
            throw new StartException(
                    "cannot write the PEs' classes beside the heap file (" + e + "): make room there, raise the limit"
                            + " on file size (ulimit -f), or name another folder with shmemrun --shm-dir",
                    e);
        }
    }

    @Override
    public void close() {
        for (Closeable file : files) {
            try {
                file.close();
            } catch (IOException e) {
                // The file has no name and no reader, and Linux frees a descriptor even when closing it fails.
            }
        }
    }
}
