package org.jshmem.internal.file;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import org.jshmem.internal.grid.Box;
import org.jshmem.internal.grid.Layout;

/**
 * Copies a tile of numbers between two layouts. The innermost loop copies a <i>line</i>. Where the two layouts are dense
 * along different axes, numbers narrower than a long go as <i>squares</i> instead: 8 by 8 bytes, 4 by 4 shorts or 2 by 2
 * ints, which are transposed in registers. Places and steps count bytes.
 */
final class Transposition {
    /** A loop over fewer numbers spends its time on starting. */
    private static final int LEAST_LOOP = 16;

    private static final int NO_AXIS = -1;

    private static final long EVEN_BYTES = 0x00ff00ff00ff00ffL;
    private static final long EVEN_SHORTS = 0x0000ffff0000ffffL;
    private static final long EVEN_INTS = 0x00000000ffffffffL;

    private final MemorySegment source;
    private final MemorySegment dest;
    private final int[] counts;
    private final long[] fromSteps;
    private final long[] toSteps;

    /** The bytes that are copied as one. */
    private final int width;

    /** The axis of a line: the last that is long enough, or else the longest. */
    private final int along;

    /** The other axis of a square, if squares can be used. */
    private final int across;

    private Transposition(int shift, Box tile, MemorySegment source, Layout from, MemorySegment dest, Layout to) {
        this.source = source;
        this.dest = dest;
        int axes = tile.axes();
        boolean pairs = axes > 1 && shift < 3 && tile.count(axes - 1) == 2 && from.stride(axes - 1) == 1;
        width = (pairs ? 2 : 1) << shift;
        counts = new int[pairs ? axes - 1 : axes];
        fromSteps = new long[counts.length];
        toSteps = new long[counts.length];
        int line = 0;
        int dense = NO_AXIS;
        for (int axis = 0; axis < counts.length; axis++) {
            counts[axis] = (int) tile.count(axis);
            fromSteps[axis] = from.stride(axis) << shift;
            toSteps[axis] = to.stride(axis) << shift;
            line = counts[axis] >= Math.min(LEAST_LOOP, counts[line]) ? axis : line;
            dense = fromSteps[axis] == width && counts[axis] > 1 ? axis : dense;
        }
        along = line;
        across = width < Long.BYTES && toSteps[along] == width && dense != along ? dense : NO_AXIS;
    }

    /** A number has {@code 1 << shift} bytes. The tile starts the source, and the dest's last axis is dense. */
    static void copy(int shift, Box tile, MemorySegment source, Layout from, MemorySegment dest, Layout to) {
        new Transposition(shift, tile, source, from, dest, to).copy(0, 0, to.indexOf(tile) << shift);
    }

    private void copy(int axis, long from, long to) {
        if (axis < counts.length) {
            for (int i = 0, count = axis == along || axis == across ? 1 : counts[axis]; i < count; i++) {
                copy(axis + 1, from + i * fromSteps[axis], to + i * toSteps[axis]);
            }
        } else if (across == NO_AXIS) {
            copyLine(from, to, counts[along]);
        } else {
            copyPlane(from, to);
        }
    }

    private void copyPlane(long from, long to) {
        int side = Long.BYTES / width;
        int squares = counts[along] / side;
        for (int line = 0; line < counts[across]; line++) {
            long in = from + (long) line * width;
            long out = to + line * toSteps[across];
            int done = line < counts[across] / side * side ? squares * side : 0;
            if (done > 0 && line % side == 0) {
                switch (width) {
                    case Byte.BYTES -> copyByteSquares(in, out, squares);
                    case Short.BYTES -> copyShortSquares(in, out, squares);
                    default -> copyIntSquares(in, out, squares);
                }
            }
            copyLine(in + done * fromSteps[along], out + (long) done * width, counts[along] - done);
        }
    }

    private void copyLine(long from, long to, int count) {
        long fromStep = fromSteps[along];
        long toStep = toSteps[along];
        if (fromStep == width && toStep == width) {
            MemorySegment.copy(source, from, dest, to, (long) count * width);
            return;
        }
        long in = from;
        long out = to;
        for (int i = 0; i < count; i++, in += fromStep, out += toStep) {
            switch (width) {
                case Byte.BYTES -> dest.set(JAVA_BYTE, out, source.get(JAVA_BYTE, in));
                case Short.BYTES -> dest.set(JAVA_SHORT_UNALIGNED, out, source.get(JAVA_SHORT_UNALIGNED, in));
                case Integer.BYTES -> dest.set(JAVA_INT_UNALIGNED, out, source.get(JAVA_INT_UNALIGNED, in));
                default -> store(out, load(in));
            }
        }
    }

    private void copyIntSquares(long from, long to, int squares) {
        long step = fromSteps[along];
        for (int i = 0; i < squares; i++) {
            long in = from + 2L * i * step;
            storeInts(to + (long) i * Long.BYTES, toSteps[across], load(in), load(in + step));
        }
    }

    private void copyShortSquares(long from, long to, int squares) {
        long step = fromSteps[along];
        for (int i = 0; i < squares; i++) {
            long in = from + 4L * i * step;
            long out = to + (long) i * Long.BYTES;
            storeShorts(out, toSteps[across], load(in), load(in + step), load(in + 2 * step), load(in + 3 * step));
        }
    }

    /** The even lines and the odd ones go in two passes, so that the JIT inlines every access of a pass. */
    private void copyByteSquares(long from, long to, int squares) {
        long step = fromSteps[along];
        for (int odd = 0; odd < 2; odd++) {
            int bits = odd * Byte.SIZE;
            for (int i = 0; i < squares; i++) {
                long in = from + 8L * i * step;
                storeShorts(
                        to + odd * toSteps[across] + (long) i * Long.BYTES,
                        2 * toSteps[across],
                        loadBytePairs(in, step, bits),
                        loadBytePairs(in + 2 * step, step, bits),
                        loadBytePairs(in + 4 * step, step, bits),
                        loadBytePairs(in + 6 * step, step, bits));
            }
        }
    }

    private long loadBytePairs(long from, long step, int bits) {
        return interleave(load(from) >>> bits, load(from + step) >>> bits, EVEN_BYTES, Byte.SIZE);
    }

    /** Stores the first short of each long as one line, the second of each as the next line, and so on. */
    private void storeShorts(long to, long step, long a, long b, long c, long d) {
        int bits = Short.SIZE;
        storeInts(to, 2 * step, interleave(a, b, EVEN_SHORTS, bits), interleave(c, d, EVEN_SHORTS, bits));
        storeInts(
                to + step,
                2 * step,
                interleave(a >>> bits, b >>> bits, EVEN_SHORTS, bits),
                interleave(c >>> bits, d >>> bits, EVEN_SHORTS, bits));
    }

    private void storeInts(long to, long step, long a, long b) {
        store(to, interleave(a, b, EVEN_INTS, Integer.SIZE));
        store(to + step, interleave(a >>> Integer.SIZE, b >>> Integer.SIZE, EVEN_INTS, Integer.SIZE));
    }

    /** The even-numbered fields of two longs, in turns. Both processors that JShmem runs on are little-endian. */
    private static long interleave(long a, long b, long evenFields, int bits) {
        return (a & evenFields) | (b & evenFields) << bits;
    }

    private long load(long from) {
        return source.get(JAVA_LONG_UNALIGNED, from);
    }

    private void store(long to, long bits) {
        dest.set(JAVA_LONG_UNALIGNED, to, bits);
    }
}
