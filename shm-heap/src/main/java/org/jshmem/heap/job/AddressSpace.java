package org.jshmem.heap.job;

import org.jshmem.heap.linux.Machine;

/**
 * How far apart the heaps lie. The file is sparse, so they can be generous, but {@code ulimit -v} and {@code ulimit -f}
 * count the holes too.
 *
 * @param heapStride the bytes from one PE's heap to the next
 * @param reason what set it, for the message of an allocation that does not fit
 */
public record AddressSpace(long heapStride, String reason) {
    /** Fits the address space of every 64-bit Linux in use, and the largest file of ext4. */
    private static final long LARGEST_FILE = 1L << 43;

    /** What a JVM maps beside its Java heap: class space, code cache, stacks and malloc arenas. */
    private static final long JVM_OVERHEAD = 2560 * Sizes.MIB;

    public static AddressSpace plan(int pes, long javaHeapBytes, Machine machine) {
        // Twice the alignment: the mapping is cut out of a larger reservation.
        long fixed = new JobLayout(pes, 0).fileBytes() + 2 * JobLayout.MAX_ALIGNMENT;
        // Several times the memory, so that gaps between allocations never matter.
        AddressSpace space = new AddressSpace(
                        Math.min(4 * machine.physicalBytes(), LARGEST_FILE / pes), "the size of the job's mapping")
                .atMost(
                        (machine.processLimit("Max address space") - javaHeapBytes - JVM_OVERHEAD - fixed) / pes,
                        "the limit on virtual memory (ulimit -v)")
                .atMost((machine.processLimit("Max file size") - fixed) / pes, "the limit on file size (ulimit -f)");
        long stride = Sizes.alignDown(space.heapStride, JobLayout.MAX_ALIGNMENT);
        if (stride <= 0) {
            throw new HeapException(space.reason + " leaves no room for the heaps of " + pes
                    + " PEs: raise that limit, or run fewer PEs");
        }
        return new AddressSpace(stride, space.reason);
    }

    private AddressSpace atMost(long stride, String why) {
        return stride < heapStride ? new AddressSpace(stride, why) : this;
    }
}
