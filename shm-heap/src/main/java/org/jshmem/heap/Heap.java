package org.jshmem.heap;

import static org.jshmem.heap.Pages.HUGE_PAGE_BYTES;

import java.util.BitSet;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.heap.job.PeBlock;
import org.jshmem.heap.job.Sizes;
import org.jshmem.heap.linux.Machine;
import org.jshmem.heap.linux.Syscalls;

/**
 * One PE's symmetric heap: which displacements are taken, and which pages are backed. A <i>displacement</i> counts bytes from the
 * start of the heap.
 *
 * <p>Growing takes three steps, so that the PEs can agree between them and fail together: {@link #plan} changes
 * nothing, {@link #back} gets the memory, and {@link #commit} or {@link #abandon} settles the books.
 */
public final class Heap {
    /** A gap keeps less than this backed, so that a loop that allocates and frees does not go to the kernel. */
    private static final long RELEASE_BYTES = 8 * Sizes.MIB;

    /**
     * A block of the heap.
     *
     * @param displacement where it starts
     * @param bytes its size
     * @param charged whether it counts against the cap; the library's own blocks do not
     */
    public record Block(long displacement, long bytes, boolean charged) {
        long end() {
            return displacement + Allocator.footprint(bytes);
        }

        long charge() {
            return charged ? bytes : 0;
        }
    }

    private final Attachment job;
    private final JobSettings settings;
    private final PeBlock status;
    private final long offset;
    private final long capacity;
    private final BitSet backed = new BitSet();
    private Allocator allocator;
    private long used;

    public Heap(Attachment job) {
        this.job = job;
        settings = job.control().settings();
        status = job.control().pe(job.pe());
        offset = job.control().layout().heapStart(job.pe());
        capacity = job.control().layout().heapStride();
        allocator = new Allocator(capacity);
    }

    public synchronized long used() {
        return used;
    }

    /** Estimates the largest allocation that would succeed now. */
    public synchronized long available() {
        long spare = Math.max(0, backed.cardinality() * HUGE_PAGE_BYTES - used);
        long memory = Sizes.alignDown(headroom().bytes() / settings.pes(), HUGE_PAGE_BYTES) + spare;
        return Math.min(Math.min(settings.heapCap() - used, allocator.largestGap()), memory);
    }

    /**
     * Chooses the displacement of a new block.
     *
     * @throws HeapException naming the limit that is in the way
     */
    public synchronized Block plan(long bytes, long alignment, boolean charged) {
        requireUnderCap(charged ? bytes : 0, 0);
        return requireMemory(new Block(findDisplacement(bytes, alignment), bytes, charged));
    }

    /** As {@link #plan}, for a block's successor. That has the same displacement if it can. */
    public synchronized Block planResize(Block old, long bytes) {
        requireUnderCap(bytes, old.bytes);
        Block inPlace = new Block(old.displacement, bytes, true);
        if (bytes <= capacity && (inPlace.end() <= old.end() || allocator.isFree(old.end(), inPlace.end()))) {
            return requireMemory(inPlace);
        }
        return requireMemory(new Block(findDisplacement(bytes, Allocator.GRAIN), bytes, true));
    }

    /**
     * Backs a planned block, and zeroes all of it but its first bytes.
     *
     * @throws HeapException if the memory has gone since the plan was made
     */
    public synchronized void back(Block block, long keptBytes) {
        long end = block.displacement + block.bytes;
        for (long displacement = block.displacement + keptBytes; displacement < end; ) {
            int page = pageOf(displacement);
            boolean isBacked = backed.get(page);
            int next = isBacked ? backed.nextClearBit(page) : backed.nextSetBit(page);
            int endPage = Math.min(next < 0 ? Integer.MAX_VALUE : next, pageOf(end - 1) + 1);
            long stop = Math.min(end, endPage * HUGE_PAGE_BYTES);
            if (isBacked) {
                job.pages()
                        .memory()
                        .asSlice(offset + displacement, stop - displacement)
                        .fill((byte) 0);
            } else {
                backPages(page, endPage);
            }
            displacement = stop;
        }
    }

    public synchronized void commit(Block block) {
        allocator.take(block.displacement, block.end());
        charge(block.charge());
    }

    /** Replaces a block by its planned successor. */
    public synchronized void commitResize(Block old, Block block) {
        if (block.displacement != old.displacement) {
            commit(block);
            free(old);
            return;
        }
        charge(block.charge() - old.charge());
        if (block.end() > old.end()) {
            allocator.take(old.end(), block.end());
        } else if (block.end() < old.end()) {
            trim(allocator.give(block.end(), old.end()), RELEASE_BYTES);
        }
    }

    /** Gives back what {@link #back} got for a plan that is not carried out. */
    public synchronized void abandon(Block block, long keptBytes) {
        long start = keptBytes == 0 ? block.displacement : block.displacement + Allocator.footprint(keptBytes);
        if (start < block.end() && allocator.isFree(start, block.end())) {
            allocator.take(start, block.end());
            trim(allocator.give(start, block.end()), 0);
        }
    }

    public synchronized void free(Block block) {
        charge(-block.charge());
        trim(allocator.give(block.displacement, block.end()), RELEASE_BYTES);
    }

    /** Frees every block. */
    public synchronized void reset() {
        allocator = new Allocator(capacity);
        charge(-used);
        trim(new Allocator.Range(0, capacity), RELEASE_BYTES);
    }

    private void requireUnderCap(long bytes, long replacedBytes) {
        if (bytes > settings.heapCap() - (used - replacedBytes)) {
            throw new HeapException("the heap's cap is " + Sizes.show(settings.heapCap()) + " for each PE, of which "
                    + Sizes.show(used) + " are in use: raise it with --heap or SHMEM_SYMMETRIC_SIZE");
        }
    }

    private long findDisplacement(long bytes, long alignment) {
        long displacement =
                bytes > capacity ? Allocator.NO_ROOM : allocator.find(Allocator.footprint(bytes), alignment);
        if (displacement != Allocator.NO_ROOM) {
            return displacement;
        }
        String reason = job.control().strideReason();
        if (!reason.contains("ulimit")) {
            requireHeadroom(bytes); // The mapping is larger than the memory, so that is the limit to name.
        }
        throw new HeapException(reason + " leaves each PE a heap of " + Sizes.show(capacity)
                + ", whose largest gap is " + Sizes.show(allocator.largestGap())
                + ": free some arrays, run fewer PEs, or raise that limit");
    }

    private Block requireMemory(Block block) {
        if (block.bytes > 0) {
            int first = pageOf(block.displacement);
            int end = pageOf(block.displacement + block.bytes - 1) + 1;
            int missing = end - first - backed.get(first, end).cardinality();
            if (missing > 0) {
                requireHeadroom(missing * HUGE_PAGE_BYTES);
            }
        }
        return block;
    }

    private void requireHeadroom(long bytesPerPe) {
        Headroom room = headroom();
        if (bytesPerPe > room.bytes() / settings.pes()) {
            throw new HeapException(settings.pes() + " x " + Sizes.show(bytesPerPe) + " of new memory are wanted, but "
                    + room.limit() + " leaves " + Sizes.show(room.bytes()) + " free: allocate less, or " + room.cure());
        }
    }

    private Headroom headroom() {
        return Headroom.measure(Machine.current(), job.control().folder(), settings.pes());
    }

    private void backPages(int first, int end) {
        long start = offset + first * HUGE_PAGE_BYTES;
        long bytes = (end - first) * HUGE_PAGE_BYTES;
        if (!job.pages().backHugeZeroed(start, bytes)) {
            job.pages().release(start, bytes);
            Headroom room = headroom();
            throw new HeapException("the system could not supply " + Sizes.show(bytes) + "; the tightest limit is "
                    + room.limit() + ", with " + Sizes.show(room.bytes()) + " free: allocate less, or " + room.cure());
        }
        backed.set(first, end);
        if (settings.verbose()) {
            job.log("backed " + Sizes.show(bytes) + " at heap offset " + first * HUGE_PAGE_BYTES
                    + (Syscalls.AVAILABLE ? ", asking for huge pages" : ", in small pages"));
        }
    }

    /** Releases a gap's pages if enough are backed. */
    private void trim(Allocator.Range gap, long leastBytes) {
        int first = pageOf(Sizes.alignUp(gap.start(), HUGE_PAGE_BYTES));
        int end = Math.min(pageOf(gap.end()), backed.length());
        if (first < end && backed.get(first, end).cardinality() * HUGE_PAGE_BYTES >= leastBytes) {
            long bytes = (end - first) * HUGE_PAGE_BYTES;
            if (job.pages().release(offset + first * HUGE_PAGE_BYTES, bytes)) {
                backed.clear(first, end);
                if (settings.verbose()) {
                    job.log("released " + Sizes.show(bytes) + " at heap offset " + first * HUGE_PAGE_BYTES);
                }
            }
        }
    }

    private void charge(long bytes) {
        used += bytes;
        status.setHeapUsed(used);
    }

    private static int pageOf(long displacement) {
        return (int) (displacement / HUGE_PAGE_BYTES);
    }
}
