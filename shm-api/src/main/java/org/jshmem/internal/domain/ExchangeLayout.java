package org.jshmem.internal.domain;

import org.jshmem.internal.grid.Box;

/**
 * Where a domain's messages lie in each PE's heap. All zeroes is the initial state. Every axis that is cut and has a halo
 * has two <i>inboxes</i>, for the neighbours below and above. One more slot, the spare, ends the whole.
 *
 * <pre>
 * inbox | given up   long | slot 0 | slot 1 |      each starts on a pair of cache lines
 * slot  | header     long | one face of each of some fields, end to end |
 * </pre>
 */
final class ExchangeLayout {
    /** Two cache lines, because processors fetch them in pairs. */
    static final long SPACING = 128;

    static final long HEADER_BYTES = Long.BYTES;

    /** A slot holds one face of doubles. It holds up to this many if they are small, where each message's cost shows. */
    private static final int MOST_FIELDS = 16;

    private static final long SMALL_BYTES = 256 << 10;

    private final long[] inboxes;
    private final long[] slotBytes;

    /** From the start of the allocation, as are all places here. */
    final long spare;

    final long bytes;

    ExchangeLayout(Decomposition grid) {
        Box largest = grid.withHalos(0);
        inboxes = new long[largest.axes()];
        slotBytes = new long[largest.axes()];
        long end = 0;
        long largestSlot = SPACING;
        for (int axis = 0; axis < largest.axes(); axis++) {
            if (grid.parts(axis) > 1 && grid.halo(axis) > 0) {
                long face = largest.with(axis, 0, grid.halo(axis)).points() * Long.BYTES;
                long room = face * Math.clamp(SMALL_BYTES / face, 1, MOST_FIELDS);
                slotBytes[axis] = Math.ceilDiv(HEADER_BYTES + room, SPACING) * SPACING;
                inboxes[axis] = end;
                end += 2 * inboxBytes(axis);
                largestSlot = Math.max(largestSlot, slotBytes[axis]);
            }
        }
        spare = end;
        bytes = spare + largestSlot;
    }

    /** The inbox for the neighbour one step (-1 or 1) along an axis. */
    long inbox(int axis, int step) {
        return inboxes[axis] + (step < 0 ? 0 : inboxBytes(axis));
    }

    long slotBytes(int axis) {
        return slotBytes[axis];
    }

    private long inboxBytes(int axis) {
        return SPACING + 2 * slotBytes[axis];
    }
}
