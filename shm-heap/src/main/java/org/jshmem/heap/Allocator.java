package org.jshmem.heap;

import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jshmem.heap.job.Sizes;

/**
 * Hands out the displacements of one heap, by best fit. Its free lists are private to the PE: every PE makes the same
 * calls in the same order, and so gets the same results.
 */
public final class Allocator {
    public static final long NO_ROOM = -1;

    /** Every block is a whole number of cache lines, so that two allocations never share one. */
    public static final long GRAIN = 64;

    /** The displacements from {@code start} up to {@code end}. Ranges sort by size. */
    public record Range(long start, long end) implements Comparable<Range> {
        @Override
        public int compareTo(Range other) {
            int bySize = Long.compare(end - start, other.end - other.start);
            return bySize != 0 ? bySize : Long.compare(start, other.start);
        }
    }

    /** How many gaps that may be too small once aligned are tried before one that is sure to fit. */
    private static final int TIGHT_FITS = 16;

    private final TreeMap<Long, Range> freeByStart = new TreeMap<>();
    private final TreeSet<Range> freeBySize = new TreeSet<>();

    public Allocator(long capacity) {
        add(0, capacity);
    }

    /** The bytes that a block takes. An empty one takes some too, so that it has a displacement of its own. */
    static long footprint(long bytes) {
        return Math.max(GRAIN, Sizes.alignUp(bytes, GRAIN));
    }

    /** Returns the displacement that such a block would get, or {@link #NO_ROOM}. Changes nothing. */
    public long find(long footprint, long alignment) {
        Range sureFit = freeBySize.ceiling(new Range(0, footprint + Math.max(alignment, GRAIN) - GRAIN));
        int tries = 0;
        for (Range gap : freeBySize.tailSet(new Range(0, footprint))) {
            long displacement = Sizes.alignUp(gap.start, alignment);
            if (displacement + footprint <= gap.end) {
                return displacement;
            }
            if (++tries >= TIGHT_FITS && sureFit != null) {
                return Sizes.alignUp(sureFit.start, alignment);
            }
        }
        return NO_ROOM;
    }

    boolean isFree(long start, long end) {
        Map.Entry<Long, Range> gap = freeByStart.floorEntry(start);
        return gap != null && gap.getValue().end >= end;
    }

    /** Takes a free range out of its gap. */
    public void take(long start, long end) {
        Map.Entry<Long, Range> entry = freeByStart.floorEntry(start);
        if (entry == null || entry.getValue().end < end) {
            throw new IllegalStateException("displacements " + start + " to " + end + " are not free");
        }
        Range gap = entry.getValue();
        remove(gap);
        add(gap.start, start);
        add(end, gap.end);
    }

    /** Frees a range, and returns the gap that it has become part of. */
    public Range give(long start, long end) {
        Map.Entry<Long, Range> before = freeByStart.lowerEntry(start);
        Range after = freeByStart.get(end);
        if (before != null && before.getValue().end == start) {
            remove(before.getValue());
            start = before.getKey();
        }
        if (after != null) {
            remove(after);
            end = after.end;
        }
        add(start, end);
        return new Range(start, end);
    }

    /** A view, from the smallest to the largest. */
    Iterable<Range> gapsOfAtLeast(long bytes) {
        return freeBySize.tailSet(new Range(0, bytes));
    }

    long largestGap() {
        return freeBySize.isEmpty() ? 0 : freeBySize.last().end - freeBySize.last().start;
    }

    private void add(long start, long end) {
        if (start < end) {
            Range gap = new Range(start, end);
            freeByStart.put(start, gap);
            freeBySize.add(gap);
        }
    }

    private void remove(Range gap) {
        freeByStart.remove(gap.start);
        freeBySize.remove(gap);
    }
}
