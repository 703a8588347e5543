package org.jshmem.heap;

import static org.jshmem.heap.Pages.HUGE_PAGE_BYTES;

import java.io.IOException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jshmem.heap.Allocator.Range;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.Sizes;

/**
 * The part of the file in which each global array has one unbroken range. A <i>place</i> counts bytes from the area's
 * start. Every PE keeps the same books, as for the heap. On each host, only the shares of that host's PEs have memory.
 * Not thread-safe.
 *
 * <p>Each PE backs its own share, so that the pages come from its NUMA node. A large array has huge pages to itself,
 * and a page that holds parts of several shares is left to the first of their owners on this host. Small arrays are
 * packed together, in small pages.
 */
final class GlobalArea {
    /** From this size on, a whole huge page wastes no more than the array uses. */
    private static final long LARGE_BYTES = HUGE_PAGE_BYTES / 2;

    private final Attachment job;
    private final Pages pages;
    private final long start;
    private final long capacity;

    /** The displacement that stands for place 0. It lies beyond every heap, as seen from the first. */
    private final long firstDisplacement;

    private final int[] nearPes;
    private final Allocator allocator;
    private final Set<Heap.Block> live = new HashSet<>();

    GlobalArea(Attachment job) {
        this.job = job;
        pages = job.pages();
        JobLayout layout = job.control().layout();
        start = layout.globalAreaStart();
        capacity = layout.globalAreaBytes();
        firstDisplacement = start - layout.heapStart(0);
        HostMap hosts = job.control().hosts().orElse(null);
        nearPes = hosts == null ? allOf(layout.pes()) : hosts.pesOn(hosts.hostOf(job.pe()));
        allocator = new Allocator(capacity);
    }

    long capacity() {
        return capacity;
    }

    long largestGap() {
        return allocator.largestGap();
    }

    /** Returns the displacement that such an array would get, or {@link Allocator#NO_ROOM}. Changes nothing. */
    long find(Shares shares) {
        long place = shares.bytes() > capacity
                ? Allocator.NO_ROOM
                : allocator.find(footprint(shares), isLarge(shares) ? HUGE_PAGE_BYTES : Allocator.GRAIN);
        return place == Allocator.NO_ROOM ? place : firstDisplacement + place;
    }

    /** The memory that this host's PEs take together for an array that fits the area. */
    long hostBytes(Shares shares) {
        if (!isLarge(shares)) {
            return shares.bytes();
        }
        long bytes = 0;
        long backedEnd = 0;
        for (int pe : nearPes) {
            Range range = pagesOf(pe, 0, shares, backedEnd);
            bytes += range.end() - range.start();
            backedEnd = range.end();
        }
        return bytes;
    }

    /** Backs and zeroes this PE's part of a planned block. */
    void back(Heap.Block block) throws IOException {
        Shares shares = sharesOf(block);
        if (isLarge(shares)) {
            Range own = ownPages(block);
            if (own.start() < own.end()) {
                pages.backHugeZeroed(start + own.start(), own.end() - own.start());
            }
        } else if (shares.count(job.pe()) > 0) {
            long offset = start + placeOf(block) + (shares.start(job.pe()) << shares.shift);
            if (!pages.backZeroed(offset, shares.count(job.pe()) << shares.shift)) {
                throw new IOException("No space left on device");
            }
        }
    }

    void take(Heap.Block block) {
        allocator.take(placeOf(block), placeOf(block) + footprint(sharesOf(block)));
        live.add(block);
    }

    /** Frees a block, and releases those of this PE's pages that no other array is using. */
    void give(Heap.Block block) {
        live.remove(block);
        Range gap = allocator.give(placeOf(block), placeOf(block) + footprint(sharesOf(block)));
        Range own = ownPages(block);
        release(
                Math.max(own.start(), Sizes.alignUp(gap.start(), HUGE_PAGE_BYTES)),
                Math.min(own.end(), Sizes.alignDown(gap.end(), HUGE_PAGE_BYTES)));
    }

    /** Releases this PE's pages of all arrays. The area must not be used afterwards. */
    void releaseAll() {
        for (Heap.Block block : live) {
            Range own = ownPages(block);
            release(own.start(), own.end());
        }
    }

    private void release(long from, long to) {
        if (from < to) {
            pages.release(start + from, to - from);
        }
    }

    private Range ownPages(Heap.Block block) {
        Range range = new Range(0, 0);
        for (int i = 0; i < nearPes.length && nearPes[i] <= job.pe(); i++) {
            range = pagesOf(nearPes[i], placeOf(block), sharesOf(block), range.end());
        }
        return range;
    }

    /** The huge pages that a PE's share touches, less those below {@code backedEnd}, which earlier PEs look after. */
    private static Range pagesOf(int pe, long place, Shares shares, long backedEnd) {
        if (shares.count(pe) == 0) {
            return new Range(backedEnd, backedEnd);
        }
        long first = Sizes.alignDown(place + (shares.start(pe) << shares.shift), HUGE_PAGE_BYTES);
        long end = Sizes.alignUp(place + (shares.start(pe + 1) << shares.shift), HUGE_PAGE_BYTES);
        return new Range(Math.max(first, backedEnd), end);
    }

    private long placeOf(Heap.Block block) {
        return block.displacement() - firstDisplacement;
    }

    private static Shares sharesOf(Heap.Block block) {
        return Objects.requireNonNull(block.shares());
    }

    private static boolean isLarge(Shares shares) {
        return shares.bytes() >= LARGE_BYTES;
    }

    private static long footprint(Shares shares) {
        return isLarge(shares) ? Sizes.alignUp(shares.bytes(), HUGE_PAGE_BYTES) : Allocator.footprint(shares.bytes());
    }

    private static int[] allOf(int pes) {
        int[] all = new int[pes];
        for (int pe = 0; pe < pes; pe++) {
            all[pe] = pe;
        }
        return all;
    }
}
