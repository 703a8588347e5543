package org.jshmem.heap;

import static org.jshmem.heap.Pages.HUGE_PAGE_BYTES;

import java.io.IOException;
import java.util.BitSet;
import org.jshmem.heap.Allocator.Range;
import org.jshmem.heap.job.Sizes;
import org.jshmem.heap.linux.Syscalls;

/** Which huge pages of this PE's heap have memory behind them. Ranges are of displacements. Not thread-safe. */
final class BackedPages {
    private final Attachment job;
    private final long heapStart;
    private final BitSet backed = new BitSet();

    BackedPages(Attachment job) {
        this.job = job;
        heapStart = job.control().layout().heapStart(job.pe());
    }

    /** The new memory that {@link #backZeroed} would take for a range. */
    long missingBytes(Range range) {
        if (range.start() == range.end()) {
            return 0;
        }
        int first = pageOf(range.start());
        int end = pageAfter(range.end());
        return (end - first - backed.get(first, end).cardinality()) * HUGE_PAGE_BYTES;
    }

    /** The memory of the backed pages that lie wholly inside a range. */
    long bytesWithin(Range range) {
        int first = pageAfter(range.start());
        int end = Math.min(pageOf(range.end()), backed.length());
        return first < end ? backed.get(first, end).cardinality() * HUGE_PAGE_BYTES : 0;
    }

    /** Backs the pages that a range touches, and zeroes the range. */
    void backZeroed(Range range) throws IOException {
        // Each turn takes a run of pages that are all backed, or all holes.
        for (long start = range.start(); start < range.end(); ) {
            int page = pageOf(start);
            boolean isBacked = backed.get(page);
            int nextRun = isBacked ? backed.nextClearBit(page) : backed.nextSetBit(page);
            int endPage = Math.min(nextRun < 0 ? Integer.MAX_VALUE : nextRun, pageAfter(range.end()));
            long end = Math.min(range.end(), endPage * HUGE_PAGE_BYTES);
            if (isBacked) {
                job.pages().memory().asSlice(heapStart + start, end - start).fill((byte) 0);
            } else {
                backPages(page, endPage);
            }
            start = end;
        }
    }

    /** Gives back the pages that lie wholly inside a gap, unless fewer bytes than the given least are backed. */
    void release(Range gap, long leastBytes) {
        if (bytesWithin(gap) < Math.max(1, leastBytes)) {
            return;
        }
        int first = pageAfter(gap.start());
        int end = Math.min(pageOf(gap.end()), backed.length());
        long bytes = (end - first) * HUGE_PAGE_BYTES;
        if (job.pages().release(heapStart + first * HUGE_PAGE_BYTES, bytes)) {
            backed.clear(first, end);
            if (job.control().settings().verbose()) {
                job.log("released " + Sizes.show(bytes) + " at heap offset " + first * HUGE_PAGE_BYTES);
            }
        }
    }

    private void backPages(int first, int end) throws IOException {
        long offset = heapStart + first * HUGE_PAGE_BYTES;
        long bytes = (end - first) * HUGE_PAGE_BYTES;
        try {
            job.pages().backHugeZeroed(offset, bytes);
        } catch (IOException e) {
            job.pages().release(offset, bytes); // Part of it may have been backed.
            throw e;
        }
        backed.set(first, end);
        if (job.control().settings().verbose()) {
            job.log("backed " + Sizes.show(bytes) + " at heap offset " + first * HUGE_PAGE_BYTES
                    + (Syscalls.AVAILABLE ? ", asking for huge pages" : ", in small pages"));
        }
    }

    private static int pageOf(long displacement) {
        return (int) (displacement / HUGE_PAGE_BYTES);
    }

    /** The first page that starts at or after a displacement. */
    private static int pageAfter(long displacement) {
        return pageOf(displacement + HUGE_PAGE_BYTES - 1);
    }
}
