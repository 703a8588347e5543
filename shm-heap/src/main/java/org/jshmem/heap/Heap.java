package org.jshmem.heap;

import static org.jshmem.heap.Pages.HUGE_PAGE_BYTES;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.heap.Allocator.Range;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.heap.job.PeBlock;
import org.jshmem.heap.job.Sizes;
import org.jshmem.heap.job.StrideLimit;
import org.jshmem.heap.linux.Machine;
import org.jspecify.annotations.Nullable;

/**
 * One PE's symmetric heap. A <i>displacement</i> counts bytes from its start.
 *
 * <p>An allocation takes three steps, so that the PEs can meet between them and all fail if one does: {@link #plan}
 * checks the limits and neither takes nor gives back memory, {@link #back} gets the memory, and {@link #commit} or
 * {@link #abandon} records the outcome.
 */
public final class Heap {
    /*
     * Spare pages are those that are free but still backed. When memory is short, a plan counts on them, but only
     * back() releases them. Were plan() to release them, a PE that measures later would see its peers' pages as free
     * memory and count on them a second time. No further meeting is needed: each PE releases its own pages before it
     * takes new ones, so at no moment does it hold more than its plan allowed.
     */

    /** A gap keeps less than this backed, so that a loop that allocates and frees makes no system call. */
    private static final long RELEASE_BYTES = 8 * Sizes.MIB;

    /**
     * A block of the heap, or a global array's range in the {@link GlobalArea}.
     *
     * @param displacement where it starts; for a global array, counted from the first PE's heap
     * @param bytes the block's size; for a global array, the size of the largest share
     * @param charged whether it counts against the cap; the library's own blocks do not
     * @param shares null unless it is a global array's
     */
    public record Block(
            long displacement,
            long bytes,
            boolean charged,
            @Nullable Shares shares) {
        public Block(long displacement, long bytes, boolean charged) {
            this(displacement, bytes, charged, null);
        }

        long end() {
            return displacement + Allocator.footprint(bytes);
        }

        long chargedBytes() {
            return charged ? bytes : 0;
        }
    }

    private final Attachment job;
    private final JobControl control;
    private final JobSettings settings;
    private final PeBlock status;
    private final long capacity;
    private final BackedPages pages;
    private final boolean canRelease;
    private final long mappingAlignment;
    private Allocator allocator;
    private long used;

    /** Null until the session's first global array. */
    private @Nullable GlobalArea globalArea;

    /** Whether the last plan fits only once the spare pages are released. */
    private boolean planNeedsSparePages;

    public Heap(Attachment job) {
        this.job = job;
        control = job.control();
        settings = control.settings();
        status = control.pe(job.pe());
        capacity = control.layout().heapStride();
        pages = new BackedPages(job);
        canRelease = job.pages().canRelease();
        mappingAlignment = Long.lowestOneBit(job.pages().memory().address());
        allocator = new Allocator(capacity);
    }

    /** The bytes that count against the cap. */
    public synchronized long used() {
        return used;
    }

    /** Estimates the largest allocation that would succeed now. */
    public synchronized long available() {
        long spare = 0;
        for (Range gap : allocator.gapsOfAtLeast(HUGE_PAGE_BYTES)) {
            // Pages that cannot be released are of use only to a block in their own gap.
            spare = canRelease ? spare + pages.bytesWithin(gap) : Math.max(spare, pages.bytesWithin(gap));
        }
        long memory = Sizes.alignDown(headroom().bytes() / settings.hostPes(), HUGE_PAGE_BYTES) + spare;
        return Math.min(Math.min(settings.heapCap() - used, allocator.largestGap()), memory);
    }

    /**
     * Chooses the displacement of a new block.
     *
     * @throws HeapException naming the limit that is in the way
     */
    public synchronized Block plan(long bytes, long alignment, boolean charged) {
        if (alignment > mappingAlignment) {
            throw new HeapException("this JVM's mapping is aligned only to " + Sizes.show(mappingAlignment)
                    + ": ask for less, or start it with --enable-native-access=ALL-UNNAMED");
        }
        requireUnderCap(charged ? bytes : 0, 0);
        return requireMemory(new Block(findDisplacement(bytes, alignment), bytes, charged));
    }

    /** As {@link #plan}, for a global array. */
    public synchronized Block planGlobal(Shares shares) {
        requireUnderCap(shares.largestShareBytes(), 0);
        GlobalArea area = globalArea();
        long displacement = area.find(shares);
        Headroom room = headroom();
        boolean placed = displacement != Allocator.NO_ROOM;
        long bytesPerPe = placed ? area.hostBytes(shares) / settings.hostPes() : shares.largestShareBytes();
        if (bytesPerPe > room.bytes() / settings.hostPes() && (placed || control.strideLimit() == StrideLimit.NONE)) {
            throw tooLittleMemory(bytesPerPe, room);
        }
        if (!placed) {
            StrideLimit limit = control.strideLimit();
            throw new HeapException(limit.description() + " leaves " + Sizes.show(area.capacity())
                    + " for all global arrays together, with a largest gap of " + Sizes.show(area.largestGap())
                    + ": free some arrays, " + limit.cure());
        }
        return new Block(displacement, shares.largestShareBytes(), true, shares);
    }

    /** As {@link #plan}, for the block that replaces another. The displacement stays if there is room. */
    public synchronized Block planResize(Block old, long bytes) {
        requireUnderCap(bytes, old.bytes);
        Block inPlace = new Block(old.displacement, bytes, true);
        if (bytes <= capacity && (inPlace.end() <= old.end() || allocator.isFree(old.end(), inPlace.end()))) {
            return requireMemory(inPlace);
        }
        return requireMemory(new Block(findDisplacement(bytes, Allocator.GRAIN), bytes, true));
    }

    /**
     * Backs the block that was planned last, and zeroes all of it but its first {@code keptBytes}.
     *
     * @throws HeapException if the memory has gone since the plan was made
     */
    public synchronized void back(Block block, long keptBytes) {
        try {
            if (block.shares != null) {
                globalArea().back(block);
                return;
            }
            if (planNeedsSparePages) {
                for (Range gap : gapsBeside(block)) {
                    pages.release(gap, 0);
                }
            }
            pages.backZeroed(new Range(block.displacement + keptBytes, block.displacement + block.bytes));
        } catch (IOException e) {
            Headroom room = headroom();
            throw new HeapException(
                    "the system could not supply the memory: " + e.getMessage() + ". The tightest limit is "
                            + room.limit() + ", with " + Sizes.show(room.bytes()) + " free: allocate less, or "
                            + room.cure(),
                    e);
        }
    }

    /** Marks a planned block as taken. */
    public synchronized void commit(Block block) {
        if (block.shares != null) {
            globalArea().take(block);
        } else {
            allocator.take(block.displacement, block.end());
        }
        addUsed(block.chargedBytes());
    }

    /** Replaces a block by the one that {@link #planResize} gave for it. */
    public synchronized void commitResize(Block old, Block block) {
        if (block.displacement != old.displacement) {
            commit(block);
            free(old);
            return;
        }
        addUsed(block.chargedBytes() - old.chargedBytes());
        if (block.end() > old.end()) {
            allocator.take(old.end(), block.end());
        } else if (block.end() < old.end()) {
            pages.release(allocator.give(block.end(), old.end()), RELEASE_BYTES);
        }
    }

    /** Gives back what {@link #back} got for a plan that is not carried out. A resize's old block stays as it is. */
    public synchronized void abandon(Block block, @Nullable Block old) {
        if (block.shares != null) {
            globalArea().take(block);
            globalArea().give(block);
            return;
        }
        long start = old != null && old.displacement == block.displacement ? old.end() : block.displacement;
        if (start < block.end() && allocator.isFree(start, block.end())) {
            allocator.take(start, block.end());
            pages.release(allocator.give(start, block.end()), 0);
        }
    }

    public synchronized void free(Block block) {
        addUsed(-block.chargedBytes());
        if (block.shares != null) {
            globalArea().give(block);
        } else {
            pages.release(allocator.give(block.displacement, block.end()), RELEASE_BYTES);
        }
    }

    /** Frees every block. */
    public synchronized void reset() {
        allocator = new Allocator(capacity);
        addUsed(-used);
        pages.release(new Range(0, capacity), RELEASE_BYTES);
        if (globalArea != null) {
            globalArea.releaseAll();
            globalArea = null;
        }
    }

    private GlobalArea globalArea() {
        if (globalArea == null) {
            globalArea = new GlobalArea(job);
        }
        return globalArea;
    }

    private void requireUnderCap(long bytes, long replacedBytes) {
        if (bytes > settings.heapCap() - (used - replacedBytes)) {
            throw new HeapException("the heap's cap is " + Sizes.show(settings.heapCap()) + " for each PE, of which "
                    + Sizes.show(used) + " are in use: raise it with --heap or SHMEM_SYMMETRIC_SIZE");
        }
    }

    private long findDisplacement(long bytes, long alignment) {
        long found = bytes > capacity ? Allocator.NO_ROOM : allocator.find(Allocator.footprint(bytes), alignment);
        if (found != Allocator.NO_ROOM) {
            return found;
        }
        StrideLimit limit = control.strideLimit();
        if (limit == StrideLimit.NONE) {
            Headroom room = headroom(); // The heaps are larger than the memory, so that is the limit to name.
            if (bytes > room.bytes() / settings.hostPes()) {
                throw tooLittleMemory(bytes, room);
            }
        }
        throw new HeapException(limit.description() + " leaves each PE a heap of " + Sizes.show(capacity)
                + ", whose largest gap is " + Sizes.show(allocator.largestGap()) + ": free some arrays, "
                + limit.cure());
    }

    private Block requireMemory(Block block) {
        planNeedsSparePages = false;
        long missing = pages.missingBytes(new Range(block.displacement, block.displacement + block.bytes));
        if (missing == 0) {
            return block;
        }
        Headroom room = headroom();
        long share = room.bytes() / settings.hostPes();
        if (missing > share && canRelease) {
            planNeedsSparePages = true;
            for (Range gap : gapsBeside(block)) {
                missing -= pages.bytesWithin(gap);
            }
        }
        if (missing > share) {
            throw tooLittleMemory(missing, room);
        }
        return block;
    }

    /** The gaps that may hold a whole page, less what a planned block will take of them. */
    private List<Range> gapsBeside(Block block) {
        List<Range> gaps = new ArrayList<>();
        for (Range gap : allocator.gapsOfAtLeast(HUGE_PAGE_BYTES)) {
            if (gap.start() < block.displacement) {
                gaps.add(new Range(gap.start(), Math.min(gap.end(), block.displacement)));
            }
            if (gap.end() > block.end()) {
                gaps.add(new Range(Math.max(gap.start(), block.end()), gap.end()));
            }
        }
        return gaps;
    }

    private HeapException tooLittleMemory(long bytesPerPe, Headroom room) {
        return new HeapException(settings.hostPes() + " x " + Sizes.show(bytesPerPe) + " of new memory are wanted, but "
                + room.limit() + " leaves " + Sizes.show(room.bytes()) + " free: allocate less, or " + room.cure());
    }

    private Headroom headroom() {
        return Headroom.measure(Machine.current(), control.folder().orElse(null), settings.hostPes());
    }

    private void addUsed(long bytes) {
        used += bytes;
        status.setHeapUsed(used);
    }
}
