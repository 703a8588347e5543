package org.jshmem.ucx;

import java.util.BitSet;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.PeBlock;

/**
 * The parts of this host's file that a message may touch: its own PEs' heaps, built-in store counters and task counters,
 * the global arrays' area, and its copies of other hosts' team slots and staging buffers. Each check throws {@link IllegalArgumentException}.
 */
final class Bounds {
    /** What {@link #check} returns for memory on which no PE waits: a copy, a global array or a task counter. */
    static final int NO_PE = -1;

    private static final int PAGE_SHIFT = 16;

    /** Puts memory behind a range of the file, and returns false if there is none. */
    interface Backing {
        boolean back(long offset, long bytes);
    }

    private final JobLayout layout;
    private final Backing backing;
    private final boolean[] near;
    private final long firstHeap;
    private final long globalArea;
    private final double perStride;
    private final BitSet backedPages = new BitSet();

    Bounds(JobLayout layout, HostMap hosts, int host, Backing backing) {
        this.layout = layout;
        this.backing = backing;
        near = new boolean[layout.pes()];
        for (int pe : hosts.pesOn(host)) {
            near[pe] = true;
        }
        firstHeap = layout.heapStart(0);
        globalArea = layout.globalAreaStart();
        perStride = 1.0 / layout.heapStride();
    }

    /** Returns the PE whose memory the range is, or {@link #NO_PE}. */
    int check(long offset, long bytes) {
        if (offset < firstHeap) {
            return checkControl(offset, bytes);
        }
        if (offset >= globalArea) {
            return checkGlobal(offset, bytes);
        }
        // A division would cost more than the put. The half keeps a heap's first byte from rounding down.
        int pe = (int) ((offset - firstHeap + 0.5) * perStride);
        if (pe >= near.length
                || !near[pe]
                || !isWithin(offset, bytes, firstHeap + pe * layout.heapStride(), layout.heapStride())) {
            throw outside(offset, bytes);
        }
        return pe;
    }

    /** Allows a team's futex word, or a lock's. */
    void checkFutex(long offset) {
        long slot = (offset - layout.controlBytes()) / JobLayout.TEAM_SLOT_BYTES;
        if (slot >= 0
                && offset == layout.teamSlotOffset(0, 0) + slot * JobLayout.TEAM_SLOT_BYTES
                && offset < layout.stagingOffset(0)) {
            back(offset, Long.BYTES);
            return;
        }
        if (offset % Long.BYTES != 0
                || !isWithin(offset, Long.BYTES, JobLayout.SYNC_AREA_OFFSET, JobLayout.LOCK_FUTEX_BYTES)) {
            throw outside(offset, Long.BYTES);
        }
    }

    /** The agent does not know the global arrays, and so neither which of their shares are this host's. */
    private int checkGlobal(long offset, long bytes) {
        if (!isWithin(offset, bytes, globalArea, layout.globalAreaBytes())) {
            throw outside(offset, bytes);
        }
        return NO_PE;
    }

    private int checkControl(long offset, long bytes) {
        if (offset < layout.controlBytes()) {
            long pe = (offset - JobLayout.peBlockOffset(0)) / (JobLayout.peBlockOffset(1) - JobLayout.peBlockOffset(0));
            if (pe < 0
                    || !near[(int) pe]
                    || !isWithin(
                            offset,
                            bytes,
                            JobLayout.peBlockOffset((int) pe) + PeBlock.STORE_COUNTER_OFFSET,
                            Long.BYTES)) {
                throw outside(offset, bytes);
            }
            return (int) pe;
        }
        boolean isSlot = offset < layout.stagingOffset(0);
        long first = isSlot ? layout.controlBytes() : layout.stagingOffset(0);
        long size = isSlot ? JobLayout.TEAM_SLOT_BYTES : JobLayout.STAGING_BYTES;
        long index = (offset - first) / size;
        boolean isTaskCounter =
                isSlot && isWithin(offset, bytes, first + index * size + JobLayout.TASK_COUNTER_OFFSET, Long.BYTES);
        if (offset >= layout.stagingOffset(near.length)
                || (near[(int) (index % near.length)] && !isTaskCounter)
                || !isWithin(offset, bytes, first + index * size, size)) {
            throw outside(offset, bytes);
        }
        back(offset, bytes);
        return NO_PE;
    }

    /** Copies get their memory on first use. Touching a hole that cannot be filled would raise SIGBUS. */
    private void back(long offset, long bytes) {
        int first = (int) (offset >> PAGE_SHIFT);
        int end = (int) ((offset + bytes - 1) >> PAGE_SHIFT) + 1;
        for (int page = first; page < end; page++) {
            if (!backedPages.get(page) && !backing.back((long) page << PAGE_SHIFT, 1 << PAGE_SHIFT)) {
                throw new IllegalArgumentException("the heap's file system has no room for another host's part in a"
                        + " collective: allocate less, or name a larger one with --shm-dir");
            }
            backedPages.set(page);
        }
    }

    private static boolean isWithin(long offset, long bytes, long start, long size) {
        return offset >= start && bytes >= 0 && bytes <= start + size - offset;
    }

    private static IllegalArgumentException outside(long offset, long bytes) {
        return new IllegalArgumentException(bytes + " bytes at offset " + offset + " are not this host's to serve");
    }
}
