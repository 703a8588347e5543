package org.jshmem.heap.job;

/**
 * Where the parts of the job's file lie. All zeroes is the initial state of each part but the header.
 *
 * <pre>
 *       0 +------------+
 *         | header     |  see JobControl
 *   8 KiB +------------+
 *         | sync area  |  the job-wide words of shm-atomics, which lays it out
 *  64 KiB +------------+
 *         | PE blocks  |  64 KiB for each PE; see PeBlock
 *         +------------+  controlBytes(): everything before it is backed from the start
 *         | team slots |  slot 0 of every PE, then slot 1 of every PE, ...; backed when first used
 *         +------------+
 *         | staging    |  512 KiB for each PE, through which Java arrays pass; backed when first used
 *         +------------+  a multiple of 16 MiB
 *         | heaps      |  heapStride bytes for each PE; backed at allocation
 *         +------------+
 *         | global     |  a quarter as much as all heaps: one range for each global array; backed at allocation
 *         +------------+
 * </pre>
 *
 * @param pes the number of PEs
 * @param heapStride the bytes from one PE's heap to the next
 */
public record JobLayout(int pes, long heapStride) {
    public static final int MAX_PES = 1024;

    /** The mapping and every heap are aligned to this, so that no allocation can ask for more. */
    public static final long MAX_ALIGNMENT = 16 * Sizes.MIB;

    public static final int TEAM_SLOTS = 2048;

    /** An odd number of 128-byte units, so that the members' lines fall into different cache sets. */
    public static final long TEAM_SLOT_BYTES = 75 * 128;

    /** Where in a team's first slot all members count the tasks of a {@code forEach}. It has the last unit to itself. */
    public static final long TASK_COUNTER_OFFSET = TEAM_SLOT_BYTES - 128;

    /** The heaps are four times as large as the machine's memory, so even one PE's global arrays can fill that. */
    static final int HEAP_BYTES_PER_GLOBAL_BYTE = 4;

    public static final long STAGING_BYTES = 512 * Sizes.KIB;
    public static final long SYNC_AREA_OFFSET = 8 * Sizes.KIB;

    /** The sync area starts with the futex words that locks share. */
    public static final long LOCK_FUTEX_BYTES = 8 * Sizes.KIB;

    static final long HEADER_BYTES = SYNC_AREA_OFFSET;
    static final long PE_BLOCK_BYTES = 64 * Sizes.KIB;
    private static final long PE_BLOCKS_OFFSET = 64 * Sizes.KIB;

    public static long peBlockOffset(int pe) {
        return PE_BLOCKS_OFFSET + pe * PE_BLOCK_BYTES;
    }

    public long controlBytes() {
        return peBlockOffset(pes);
    }

    public long teamSlotOffset(int pe, int slot) {
        return controlBytes() + ((long) slot * pes + pe) * TEAM_SLOT_BYTES;
    }

    public long stagingOffset(int pe) {
        return teamSlotOffset(0, TEAM_SLOTS) + pe * STAGING_BYTES;
    }

    public long heapStart(int pe) {
        return Sizes.alignUp(stagingOffset(pes), MAX_ALIGNMENT) + pe * heapStride;
    }

    public long globalAreaStart() {
        return heapStart(pes);
    }

    public long globalAreaBytes() {
        return pes * heapStride / HEAP_BYTES_PER_GLOBAL_BYTE;
    }

    public long fileBytes() {
        return globalAreaStart() + globalAreaBytes();
    }
}
