package org.jshmem.heap;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.Sizes;

/**
 * A mapping of the job's file, and the means to put memory behind its holes. Touching a hole that the file system
 * cannot fill raises SIGBUS, so every range is backed before it is handed out.
 */
public sealed interface Pages permits NativePages, PlainPages {
    long HUGE_PAGE_BYTES = 2 * Sizes.MIB;

    /**
     * The whole file, which is never unmapped. It starts at a multiple of {@link JobLayout#MAX_ALIGNMENT}; only a joined
     * PE without native access can fail to get that.
     */
    MemorySegment memory();

    /** Backs a range that only this PE writes, and zeroes it. Returns false if there is no room. */
    boolean backZeroed(long offset, long bytes);

    /**
     * Backs whole huge pages and zeroes them.
     *
     * @throws IOException with the system's reason, usually that there is no room
     */
    void backHugeZeroed(long offset, long bytes) throws IOException;

    /** Whether {@link #release} can be expected to work. */
    boolean canRelease();

    /** Gives whole huge pages back to the system. Returns false if they stay backed. */
    boolean release(long offset, long bytes);
}
