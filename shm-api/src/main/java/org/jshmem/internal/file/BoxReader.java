package org.jshmem.internal.file;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.Comparator;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.grid.Box;
import org.jshmem.internal.grid.Cursor;
import org.jshmem.internal.grid.Layout;

/**
 * Reads boxes of a {@code .npy} file into a part, whatever the file's axis order, byte order and type. A box is halved
 * until a <i>tile</i> fits the processor's cache. The tile's numbers are then read, put into C order, converted and
 * stored, so the memory that a load needs does not grow with the array.
 */
final class BoxReader implements AutoCloseable {
    private static final int TILE_BYTES = 4 << 20;

    /** A tile stays this wide in the part's memory for as long as it can be cut elsewhere, so stores fill cache lines. */
    private static final int KEPT_ROW_BYTES = 512;

    /** In Fortran order each element of a row takes a read, and more would make the reads too short. */
    private static final int MOST_KEPT_ELEMENTS = 256;

    /** Reading over a gap of this size costs less than another system call. */
    private static final int LONGEST_GAP_BYTES = 2048;

    /** Runs whose sizes are a power of two would otherwise all fall into one set of the cache. */
    private static final int PADDING_BYTES = 64;

    private final FileChannel file;
    private final NpyHeader header;
    private final Layout inFile;
    private final Element element;
    private final MemorySegment memory;
    private final Layout inMemory;

    /** A number of the file has {@code 1 << shift} bytes. */
    private final int shift;

    private final Arena arena = Arena.ofConfined();
    private MemorySegment asRead = MemorySegment.NULL;
    private MemorySegment inOrder = MemorySegment.NULL;
    private MemorySegment converted = MemorySegment.NULL;

    BoxReader(FileChannel file, NpyHeader header, Layout inFile, Part part, Layout inMemory) {
        this.file = file;
        this.header = header;
        this.inFile = inFile;
        this.inMemory = inMemory;
        element = part.element();
        memory = part.memory();
        shift = header.type().shift;
    }

    void read(Box box) throws IOException {
        if (box.points() == 0) {
            return;
        }
        Integer[] axes = new Integer[box.axes()];
        Arrays.setAll(axes, axis -> axis);
        Arrays.sort(axes, Comparator.comparingLong(inFile::stride));
        read(box, Arrays.stream(axes).mapToInt(axis -> axis).toArray());
    }

    /** The axes are in the order of their strides in the file, from the shortest. */
    private void read(Box box, int[] axes) throws IOException {
        Runs runs = new Runs(box, axes);
        if (runs.length << shift <= TILE_BYTES && box.points() << element.shift <= TILE_BYTES) {
            readTile(box, runs);
            return;
        }
        int axis = axisToCut(box, axes);
        long half = box.count(axis) / 2;
        read(box.with(axis, box.start(axis), half), axes);
        read(box.with(axis, box.start(axis) + half, box.count(axis) - half), axes);
    }

    /** The axis with the longest stride in the file, so that reads stay long, unless the stores would become short. */
    private int axisToCut(Box box, int[] axes) {
        long[] kept = new long[axes.length];
        long wanted = Math.min(KEPT_ROW_BYTES >> element.shift, MOST_KEPT_ELEMENTS);
        for (int axis = axes.length - 1; axis >= 0; axis--) {
            kept[axis] = wanted;
            wanted = Math.ceilDiv(wanted, box.count(axis));
        }
        int longest = 0;
        for (int i = axes.length - 1; i >= 0; i--) {
            if (box.count(axes[i]) > kept[axes[i]]) {
                return axes[i];
            }
            longest = box.count(axes[i]) > box.count(longest) ? axes[i] : longest;
        }
        return longest;
    }

    private void readTile(Box tile, Runs runs) throws IOException {
        boolean sameBits = header.type().isStoredAs(element, header.order());
        Cursor dest = new Cursor(memory, element.shift, inMemory, tile);
        if (sameBits && tile.axes() == 1 && memory.isNative()) {
            SharedFile.read(file, dest.nextRun().asByteBuffer(), startOf(inFile.indexOf(tile)));
            return;
        }
        asRead = atLeast(asRead, runs.length << shift);
        runs.read(runs.axes.length - 1, inFile.indexOf(tile), 0);
        Layout inBuffer = new Layout(0, runs.strides);
        if (sameBits) {
            Transposition.copy(shift, tile, asRead, inBuffer, memory, inMemory);
            return;
        }
        inOrder = atLeast(inOrder, tile.points() << shift);
        converted = atLeast(converted, tile.points() << element.shift);
        Transposition.copy(shift, Box.whole(tile.counts()), asRead, inBuffer, inOrder, Layout.dense(tile.counts()));
        header.type().convert(inOrder, header.order(), element, converted, (int) tile.points());
        Cursor.of(converted).copyTo(dest);
    }

    @Override
    public void close() {
        arena.close();
    }

    private long startOf(long index) {
        return header.bytes() + (index << shift);
    }

    /** A buffer at least doubles when it grows, since the arena keeps the old one. */
    private MemorySegment atLeast(MemorySegment buffer, long bytes) {
        return buffer.byteSize() >= bytes
                ? buffer
                : arena.allocate(Math.max(bytes, 2 * buffer.byteSize()), PADDING_BYTES);
    }

    /** The runs of the file that hold a box, and their places in a buffer. A run takes one read. All counts numbers. */
    private final class Runs {
        final Box box;
        final int[] axes;

        /** By axis, in the buffer. */
        final long[] strides;

        /** A run covers this many of the axes. */
        final int covered;

        final long runLength;

        /** Of the buffer. */
        final long length;

        Runs(Box box, int[] axes) {
            this.box = box;
            this.axes = axes;
            strides = new long[axes.length];
            long span = 1;
            int next = 0;
            for (; next < axes.length && isNear(axes[next], span); next++) {
                strides[axes[next]] = inFile.stride(axes[next]);
                span += (box.count(axes[next]) - 1) * strides[axes[next]];
            }
            covered = next;
            runLength = span;
            span += next < axes.length ? PADDING_BYTES >> shift : 0;
            for (; next < axes.length; next++) {
                strides[axes[next]] = span;
                span *= box.count(axes[next]);
            }
            length = span;
        }

        private boolean isNear(int axis, long span) {
            return box.count(axis) == 1 || (inFile.stride(axis) - span) << shift <= LONGEST_GAP_BYTES;
        }

        /** Reads the runs along {@code axes[level]} and the axes before it. */
        void read(int level, long from, long to) throws IOException {
            if (level < covered) {
                SharedFile.read(
                        file, asRead.asSlice(to << shift, runLength << shift).asByteBuffer(), startOf(from));
                return;
            }
            int axis = axes[level];
            for (long step = 0; step < box.count(axis); step++) {
                read(level - 1, from + step * inFile.stride(axis), to + step * strides[axis]);
            }
        }
    }
}
