package org.jshmem.internal.file;

import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;
import org.jshmem.internal.grid.Box;
import org.jshmem.internal.grid.Cursor;
import org.jshmem.internal.grid.Layout;
import org.jshmem.internal.grid.Tiling;

/**
 * A file that is to be written, cut at every multiple of 2 MiB. One member writes a stripe, whole, in one call.
 *
 * <p>That is what makes a file right on NFS. A Linux client that believes a cached page to be current sends all of it,
 * however little was written ({@code nfs_can_extend_write}), and it believes so of the zeros with which it fills a page
 * beyond the size that it knows ({@code nfs_write_end}). Two clients that write to one page therefore undo each other.
 * Forcing each write to disk would stop that, but would leave the stale page in the cache for a later {@code load}.
 *
 * <p>A stripe is a multiple of every page size. With pages of 4 KiB it is also the largest folio, the group of pages
 * that newer kernels treat as one. A larger folio would lie within one write, unless something read the hidden draft.
 */
final class Stripes {
    private static final int BYTES = 2 << 20;
    private static final int NOBODY = -1;

    private final Tiling tiling;
    private final long[] shape;
    private final int shift;
    private final int headerBytes;
    private final long fileBytes;

    /** The header's size is a multiple of an element's, which is {@code 1 << shift}, so no stripe ends within one. */
    Stripes(Tiling tiling, int shift, int headerBytes) {
        this.tiling = tiling;
        this.shift = shift;
        this.headerBytes = headerBytes;
        shape = tiling.shape();
        fileBytes = headerBytes + (Box.whole(shape).points() << shift);
    }

    /** The stripes that hold nothing but one member's points. */
    long[] ownedBy(int member) {
        LongStream.Builder stripes = LongStream.builder();
        for (long stripe = 0; start(stripe) < fileBytes; stripe++) {
            if (soleOwner(stripe) == member) {
                stripes.add(stripe);
            }
        }
        return stripes.build().toArray();
    }

    /** The stripes that hold the header, or the points of several members. */
    long[] mixed() {
        return ownedBy(NOBODY);
    }

    /** The byte of the file at which a stripe starts. */
    long start(long stripe) {
        return stripe * BYTES;
    }

    int bytes(long stripe) {
        return (int) Math.min(BYTES, fileBytes - start(stripe));
    }

    /** Where the points lie in a buffer that holds a stripe. */
    Layout layoutOf(long stripe) {
        return Layout.dense(shape).movedBy((headerBytes - start(stripe)) >> shift);
    }

    /** A member's points of a stripe, in some memory that holds them. */
    Cursor points(long stripe, int member, MemorySegment memory, Layout layout) {
        Box box = tiling.box(member);
        long from = box.pointsBefore(shape, firstPosition(stripe));
        return new Cursor(memory, shift, layout, box, from, box.pointsBefore(shape, firstPosition(stripe + 1)));
    }

    private int soleOwner(long stripe) {
        if (start(stripe) < headerBytes) {
            return NOBODY;
        }
        long from = firstPosition(stripe);
        long to = firstPosition(stripe + 1);
        int owner = tiling.ownerAt(from);
        Box box = tiling.box(owner);
        return box.pointsBefore(shape, to) - box.pointsBefore(shape, from) == to - from ? owner : NOBODY;
    }

    private long firstPosition(long stripe) {
        return Math.clamp(start(stripe) - headerBytes, 0, fileBytes - headerBytes) >> shift;
    }
}
