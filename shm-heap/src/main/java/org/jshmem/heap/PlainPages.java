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
 * Pages for a JVM without native access. They are backed by writing to the file, are never huge, and stay for reuse
 * when freed.
 */
final class PlainPages implements Pages {
    private static final int ALIGNING_TRIES = 4;

    private final RandomAccessFile file;
    private final MemorySegment memory;

    /** How far into the file the job starts. */
    private final long padding;

    private PlainPages(RandomAccessFile file, MemorySegment memory, long padding) {
        this.file = file;
        this.memory = memory;
        this.padding = padding;
    }

    /** For a job of one PE. The JDK maps at any page, so the job starts at the first aligned address in the file. */
    static PlainPages unshared(Path path, long bytes) throws IOException {
        RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
        MemorySegment mapped = map(file, bytes + JobLayout.MAX_ALIGNMENT, Arena.global());
        long padding = Sizes.alignUp(mapped.address(), JobLayout.MAX_ALIGNMENT) - mapped.address();
        return new PlainPages(file, mapped.asSlice(padding, bytes), padding);
    }

    /**
     * For a joined job, which starts where its file does and ends {@link JobLayout#MAX_ALIGNMENT} before it. Linux puts
     * a mapping at the top of a gap, so its length decides its address: trial mappings find the length that aligns it.
     */
    static PlainPages shared(Path path) throws IOException {
        RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
        long bytes = file.length() - JobLayout.MAX_ALIGNMENT;
        long extra = 0;
        for (int tries = 0; tries < ALIGNING_TRIES; tries++) {
            try (Arena trial = Arena.ofConfined()) {
                extra = (extra + map(file, bytes + extra, trial).address()) % JobLayout.MAX_ALIGNMENT;
            }
        }
        return new PlainPages(file, map(file, bytes + extra, Arena.global()).asSlice(0, bytes), 0);
    }

    private static MemorySegment map(RandomAccessFile file, long bytes, Arena arena) throws IOException {
        return file.getChannel().map(MapMode.READ_WRITE, 0, bytes, arena);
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
