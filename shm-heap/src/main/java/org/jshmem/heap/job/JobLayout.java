package org.jshmem.heap.job;

/**
 * Where the parts of the job's file lie. All zeroes is the initial state of each part but the header.
 *
 * <pre>
 *       0 +------------+
 *         | header     |  see JobControl
 *  60 KiB +------------+
 *         | bells      |  1,024 futex words, shared by all locks
 *  64 KiB +------------+
 *         | PE blocks  |  64 KiB for each PE; see PeBlock
 *         +------------+  controlBytes(): everything before it is backed from the start
 *         | team slots |  slot 0 of every PE, then slot 1 of every PE, ...; backed when first used
 *         +------------+  a multiple of 16 MiB
 *         | heaps      |  heapStride bytes for each PE; backed at allocation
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
    public static final long TEAM_SLOT_BYTES = 67 * 128;

    public static final int BELLS = 1024;
    public static final long BELLS_OFFSET = 60 * Sizes.KIB;

    static final long HEADER_BYTES = BELLS_OFFSET;
    static final long PE_BLOCK_BYTES = 64 * Sizes.KIB;
    private static final long PE_BLOCKS_OFFSET = BELLS_OFFSET + (long) BELLS * Integer.BYTES;

    public static long peBlockOffset(int pe) {
        return PE_BLOCKS_OFFSET + pe * PE_BLOCK_BYTES;
    }

    public long controlBytes() {
        return peBlockOffset(pes);
    }

    public long teamSlotOffset(int pe, int slot) {
        return controlBytes() + ((long) slot * pes + pe) * TEAM_SLOT_BYTES;
    }

    public long heapStart(int pe) {
        return Sizes.alignUp(teamSlotOffset(0, TEAM_SLOTS), MAX_ALIGNMENT) + pe * heapStride;
    }

    public long fileBytes() {
        return heapStart(pes);
    }
}
