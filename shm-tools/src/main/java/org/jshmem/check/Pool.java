package org.jshmem.check;

import java.io.IOException;
import java.util.function.LongSupplier;
import org.jshmem.heap.job.Sizes;

/**
 * Small blocks of the checker's file. A block of size class c has {@code 32 << c} bytes. One PE often frees what
 * another took, so the free lists are shared: each PE's memory has a set, under a lock. Not thread-safe.
 */
final class Pool {
    static final long NO_ROOM = 0;

    private static final long CHUNK_BYTES = 256 * Sizes.KIB;
    private static final int CHUNKS_BETWEEN_LOOKS = 16;

    private final CheckFile file;
    private final LongSupplier headroom;
    private long next;
    private long end;
    private int chunks;

    /** The supplier says how many more bytes the machine can give the whole job. */
    Pool(CheckFile file, LongSupplier headroom) {
        this.file = file;
        this.headroom = headroom;
    }

    /** Returns the block's offset; or stops the check, and returns {@link #NO_ROOM}. */
    long take(int home, int sizeClass) {
        long list = file.ofPe(home, CheckLayout.FREE_LISTS) + sizeClass * (long) Long.BYTES;
        long block = NO_ROOM;
        if (Raw.get(list) != NO_ROOM) {
            file.lock(file.ofPe(home, CheckLayout.FREE_LOCK));
            block = Raw.get(list);
            if (block != NO_ROOM) {
                Raw.set(list, Raw.get(file.base + block));
            }
            Raw.setRelease(file.ofPe(home, CheckLayout.FREE_LOCK), 0);
        }
        return block != NO_ROOM ? block : carve(32L << sizeClass);
    }

    void give(int home, int sizeClass, long block) {
        long list = file.ofPe(home, CheckLayout.FREE_LISTS) + sizeClass * (long) Long.BYTES;
        file.lock(file.ofPe(home, CheckLayout.FREE_LOCK));
        Raw.set(file.base + block, Raw.get(list));
        Raw.set(list, block);
        Raw.setRelease(file.ofPe(home, CheckLayout.FREE_LOCK), 0);
    }

    /** As {@link #take}, for a block of any size that is never given back. */
    long carve(long bytes) {
        long size = Sizes.alignUp(bytes, 32);
        if (next + size > end && !refill(Math.max(size, CHUNK_BYTES))) {
            file.stop("there is no more memory for its records. Check a smaller problem or fewer PEs, or name a"
                    + " larger file system with --shm-dir");
            return NO_ROOM;
        }
        next += size;
        return next - size;
    }

    private boolean refill(long bytes) {
        // Past a memory limit the kernel kills, so ask in time, and allow for what the other PEs take meanwhile.
        if (file.isStopped()
                || (++chunks % CHUNKS_BETWEEN_LOOKS == 0
                        && headroom.getAsLong() < CHUNKS_BETWEEN_LOOKS * CHUNK_BYTES * file.layout.pes())) {
            return false;
        }
        long start = file.layout.fixedBytes() + Raw.getAndAdd(file.base + CheckLayout.POOL_USED, bytes);
        if (start + bytes > file.layout.shadows()) {
            return false;
        }
        try {
            file.back(file.base + start, bytes);
        } catch (IOException noRoom) {
            return false;
        }
        next = start;
        end = start + bytes;
        return true;
    }
}
