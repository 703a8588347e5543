package org.jshmem.internal.file;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jshmem.internal.grid.Layout;

/** Copies a tile of numbers, which lie at any strides in one array, into another in C order and without gaps. */
final class Transposition {
    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.nativeOrder());
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    /** A loop over fewer numbers spends its time on starting. */
    private static final int LEAST_LOOP = 16;

    private final int shift;
    private final long[] counts;
    private final byte[] source;
    private final long[] sourceStrides;
    private final byte[] dest;
    private final Layout inDest;

    /** The axis of the innermost loop: the last that is long enough, or else the longest. */
    private final int inner;

    /** A number has {@code 1 << shift} bytes, and the strides count numbers. */
    Transposition(int shift, long[] counts, byte[] source, long[] sourceStrides, byte[] dest) {
        this.shift = shift;
        this.counts = counts;
        this.source = source;
        this.sourceStrides = sourceStrides;
        this.dest = dest;
        inDest = Layout.dense(counts);
        int best = 0;
        for (int axis = 1; axis < counts.length; axis++) {
            best = counts[axis] >= Math.min(LEAST_LOOP, counts[best]) ? axis : best;
        }
        inner = best;
    }

    void run() {
        copy(0, 0, 0);
    }

    /** From here on, places and steps count bytes. */
    private void copy(int axis, int from, int to) {
        if (axis == counts.length) {
            copyLine(from, (int) sourceStrides[inner] << shift, to, (int) inDest.stride(inner) << shift);
            return;
        }
        int fromStep = (int) sourceStrides[axis] << shift;
        int toStep = (int) inDest.stride(axis) << shift;
        for (int i = 0, count = axis == inner ? 1 : (int) counts[axis]; i < count; i++) {
            copy(axis + 1, from + i * fromStep, to + i * toStep);
        }
    }

    private void copyLine(int from, int fromStep, int to, int toStep) {
        int count = (int) counts[inner];
        if (fromStep == 1 << shift && toStep == fromStep) {
            System.arraycopy(source, from, dest, to, count << shift);
            return;
        }
        for (int i = 0, in = from, out = to; i < count; i++, in += fromStep, out += toStep) {
            switch (shift) {
                case 0 -> dest[out] = source[in];
                case 1 -> SHORT.set(dest, out, (short) SHORT.get(source, in));
                case 2 -> INT.set(dest, out, (int) INT.get(source, in));
                default -> LONG.set(dest, out, (long) LONG.get(source, in));
            }
        }
    }
}
