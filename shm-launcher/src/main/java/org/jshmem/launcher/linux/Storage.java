package org.jshmem.launcher.linux;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.heap.job.Sizes;
import org.jshmem.heap.linux.Machine;
import org.jshmem.heap.linux.NamelessFile;
import org.jshmem.launcher.exit.StartException;
import org.jspecify.annotations.Nullable;

/**
 * Where a job's nameless files live.
 *
 * @param folder the folder whose file system holds them; null for memfds
 */
public record Storage(@Nullable File folder) {
    /** The control blocks and team slots, with room to spare. */
    private static final long BOOKKEEPING_PER_PE = Sizes.MIB;

    public static Storage choose(@Nullable Path wanted, JobSettings settings) {
        if (wanted != null) {
            if (!Files.isDirectory(wanted)) {
                throw StartException.usage("there is no folder '" + wanted + "' to hold the heap file");
            }
            return new Storage(wanted.toAbsolutePath().toFile());
        }
        File shm = new File(System.getProperty(Machine.ROOT_PROPERTY, "/"), "dev/shm");
        long memory = Machine.current().totalBytes();
        // Linux gives /dev/shm half of the memory. Far less is a container's default, which nobody chose.
        long needed = settings.heapCap() == JobSettings.NO_CAP
                ? memory / 4
                : (Math.min(settings.heapCap(), memory / settings.hostPes()) + BOOKKEEPING_PER_PE) * settings.hostPes();
        if (shm.canWrite() && shm.getUsableSpace() >= needed) {
            return new Storage(shm);
        }
        return new Storage(Posix.hasMemfd() ? null : JobFile.folderWithoutMemfd());
    }

    /** Makes an empty file, adds it to those that the caller will close, and returns where PEs can open it. */
    Path create(String prefix, List<Closeable> files) {
        try {
            NamelessFile file = folder == null ? Posix.memfd(prefix) : NamelessFile.createIn(folder.toPath(), prefix);
            files.add(file);
            return file.path();
        } catch (IOException e) {
            throw JobFile.cannotCreate(folder, e);
        }
    }
}
