package org.jshmem.heap.job;

import java.io.Serializable;
import org.jshmem.heap.linux.Machine;

/**
 * How far apart the heaps lie. The file is sparse, so they can be generous, but the holes too take addresses, and
 * {@code ulimit -v} and {@code ulimit -f} count them.
 *
 * @param heapStride the bytes from one PE's heap to the next
 * @param limit what set it
 */
public record AddressSpace(long heapStride, StrideLimit limit) implements Serializable {
    /** For all heaps together: half of the largest file that ext4 holds. */
    private static final long LARGEST_FILE = 1L << 43;

    /** What a JVM maps beside its Java heap: class space, code cache, stacks and malloc arenas. */
    private static final long JVM_OVERHEAD = 2560 * Sizes.MIB;

    /**
     * Chooses the largest stride that is of use and that every limit allows.
     *
     * @throws HeapException if a limit leaves no room
     */
    public static AddressSpace plan(int pes, long javaHeapBytes, Machine machine) {
        // Twice the alignment: the mapping is cut out of a larger reservation.
        long fixed = new JobLayout(pes, 0).fileBytes() + 2 * JobLayout.MAX_ALIGNMENT;
        // Several times the memory, so that gaps between allocations never matter.
        AddressSpace space = new AddressSpace(
                        Math.min(4 * machine.physicalBytes(), LARGEST_FILE / pes), StrideLimit.NONE)
                // A quarter, because the mapping needs one unbroken range, between the executable and the Java heap.
                .atMost(strideIn(machine.addressSpaceBytes() / 4 - fixed, pes), StrideLimit.ADDRESS_SPACE)
                .atMost(
                        strideIn(machine.processLimit("Max address space") - javaHeapBytes - JVM_OVERHEAD - fixed, pes),
                        StrideLimit.VIRTUAL_MEMORY)
                .atMost(strideIn(machine.processLimit("Max file size") - fixed, pes), StrideLimit.FILE_SIZE);
        long stride = Sizes.alignDown(space.heapStride, JobLayout.MAX_ALIGNMENT);
        if (stride <= 0) {
            throw new HeapException(space.limit.description() + " leaves no room for the heaps of " + pes + " PEs: "
                    + space.limit.cure());
        }
        return new AddressSpace(stride, space.limit);
    }

    /** The stride at which the heaps and the global arrays' area fill that many bytes. */
    private static long strideIn(long bytes, int pes) {
        return bytes / (JobLayout.HEAP_BYTES_PER_GLOBAL_BYTE + 1) * JobLayout.HEAP_BYTES_PER_GLOBAL_BYTE / pes;
    }

    private AddressSpace atMost(long stride, StrideLimit cause) {
        return stride < heapStride ? new AddressSpace(stride, cause) : this;
    }
}
