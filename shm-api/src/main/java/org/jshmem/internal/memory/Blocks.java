package org.jshmem.internal.memory;

import org.jshmem.internal.element.Element;

/** Equal blocks at equal distances, as the strided calls move them. Strides and lengths count elements. */
public final class Blocks {
    private Blocks() {}

    /** Checks one side of a transfer against the length of its array. */
    public static void check(
            String call, String what, long from, long stride, long blockLength, long blocks, long length) {
        if (stride < Math.max(1, blockLength)) {
            throw new IllegalArgumentException(call + ": the stride of " + what + " is " + stride
                    + ", but must be at least " + Math.max(1, blockLength));
        }
        boolean empty = blocks == 0 || blockLength == 0;
        // By division, so that nothing overflows.
        if ((from | blockLength | blocks) < 0
                || from > length
                || (!empty && (blockLength > length - from || blocks - 1 > (length - from - blockLength) / stride))) {
            throw new IndexOutOfBoundsException(call + ": " + blocks
                    + (blockLength == 1 ? " elements" : " blocks of " + blockLength + " elements") + " from index "
                    + from + " with stride " + stride + " do not fit " + what + " of length " + length);
        }
    }

    /** Refuses two checked sides, given by their first elements' positions, that share an element. They may interleave. */
    public static void checkDisjoint(
            String call, Element element, long a, long aStride, long b, long bStride, long blockLength, long blocks) {
        if (blocks == 0
                || !Checks.overlap(a, (blocks - 1) * aStride + blockLength, b, (blocks - 1) * bStride + blockLength)) {
            return;
        }
        for (long i = 0, j = 0; blockLength > 0 && i < blocks && j < blocks; ) {
            long distance = (a + i * aStride) - (b + j * bStride);
            if (Math.abs(distance) < blockLength) {
                throw Checks.overlapping(call, Math.abs(a - b) << element.shift);
            }
            if (distance < 0) {
                i++;
            } else {
                j++;
            }
        }
    }
}
