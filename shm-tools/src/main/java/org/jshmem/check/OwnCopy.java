package org.jshmem.check;

import org.jshmem.internal.element.Element;
import org.jspecify.annotations.Nullable;

/**
 * What an allocation carries: its shadow, and what a local {@code get} or {@code set} needs of it, worked out once.
 *
 * @param offset of this PE's copy
 * @param whole the allocation's type, if an element is a whole granule
 * @param cells the address of the cell for such an element at position 0
 * @param bytes the bits in a stamp for a whole granule
 */
record OwnCopy(Shadow shadow, long offset, @Nullable Element whole, long cells, long bytes) {
    static OwnCopy of(Shadow shadow, int me, long offset) {
        return new OwnCopy(
                shadow,
                offset,
                shadow.element().shift == shadow.shift() ? shadow.element() : null,
                shadow.cell(me, 0) - (offset >> shadow.shift() << Shadow.CELL_SHIFT),
                Stamp.bytes(0, 1 << shadow.shift()));
    }
}
