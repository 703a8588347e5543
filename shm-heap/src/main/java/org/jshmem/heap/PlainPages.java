package org.jshmem.heap;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.Sizes;

/**
 * Pages for a job of one PE in a JVM without native access. They are backed by writing to the file, are never huge,
 * and stay for reuse when freed.
 */
final class PlainPages implements Pages {
    private final RandomAccessFile file;
    private final MemorySegment memory;

    /** The JDK maps at any page, so the job starts this far into the file. No other process has to agree. */
    private final long padding;

    PlainPages(Path path, long bytes) throws IOException {
        file = new RandomAccessFile(path.toFile(), "rw");
        long padded = bytes + JobLayout.MAX_ALIGNMENT;
        MemorySegment mapped = file.getChannel().map(MapMode.READ_WRITE, 0, padded, Arena.global());
        padding = Sizes.alignUp(mapped.address(), JobLayout.MAX_ALIGNMENT) - mapped.address();
        memory = mapped.asSlice(padding, bytes);
    }

    @Override
    public MemorySegment memory() {
        return memory;
    }

    @Override
    public synchronized boolean backZeroed(long offset, long bytes) {
        try {
            JobFile.writeZeroes(file, padding + offset, bytes);
            return true;
        } catch (IOException noRoom) {
            return false;
        }
    }

    @Override
    public synchronized void backHugeZeroed(long offset, long bytes) throws IOException {
        JobFile.writeZeroes(file, padding + offset, bytes);
    }

    @Override
    public boolean canRelease() {
        return false;
    }

    @Override
    public boolean release(long offset, long bytes) {
        return false;
    }
}
