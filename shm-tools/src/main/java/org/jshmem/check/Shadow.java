package org.jshmem.check;

import org.jshmem.heap.Shares;
import org.jshmem.internal.element.Element;
import org.jspecify.annotations.Nullable;

/**
 * The cells that hold the last accesses to an allocation, on all PEs. There is one for each <i>granule</i>: 8 bytes if
 * the elements have that size, and otherwise 4.
 *
 * @param address of PE 0's first cell
 * @param stride the bytes from one PE's cells to the next one's
 * @param shift a granule has {@code 1 << shift} bytes
 * @param bytes of each PE's copy
 * @param site the line that allocated it
 * @param shares null unless it is a global array's, whose shares then count as the PEs' copies
 */
record Shadow(
        long address,
        long stride,
        int shift,
        Element element,
        long bytes,
        String site,
        @Nullable Shares shares) {
    static final int CELL_SHIFT = 4;

    static Shadow at(long address, Element element, long bytes, String site) {
        return new Shadow(address, bytesFor(element, bytes), shiftFor(element), element, bytes, site, null);
    }

    Shadow with(@Nullable Shares shares) {
        return new Shadow(address, stride, shift, element, bytes, site, shares);
    }

    /** The bytes of one PE's cells. They are whole cache lines. */
    static long bytesFor(Element element, long bytes) {
        return (Math.max(1, Math.ceilDiv(bytes, 4L << shiftFor(element))) * 4) << CELL_SHIFT;
    }

    /** The address of the cell for a byte of a PE's copy. */
    long cell(int pe, long at) {
        return address + pe * stride + (at >>> shift << CELL_SHIFT);
    }

    /** The bits in a stamp for some bytes within one granule. */
    long bytesAt(long at, int count) {
        return Stamp.bytes((int) at & ((1 << shift) - 1), count);
    }

    String describe(int pe, long at) {
        if (shares != null) {
            return "index " + (shares.start(pe) + (at >> element.shift)) + " of the global " + element + "["
                    + shares.length + "], in PE " + pe + "'s share, allocated at " + site;
        }
        return "index " + (at >> element.shift) + " of PE " + pe + "'s " + element + "[" + (bytes >> element.shift)
                + "], allocated at " + site;
    }

    private static int shiftFor(Element element) {
        return Math.max(2, element.shift);
    }
}
