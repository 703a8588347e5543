package org.jshmem.bench.loops;

import static org.jshmem.bench.loops.LoopData.AXPY_LENGTH;
import static org.jshmem.bench.loops.LoopData.BINS;
import static org.jshmem.bench.loops.LoopData.DIMENSIONS;
import static org.jshmem.bench.loops.LoopData.FACTOR;
import static org.jshmem.bench.loops.LoopData.LENGTH;
import static org.jshmem.bench.loops.LoopData.SIDE;

import java.lang.foreign.MemorySegment;
import org.jshmem.DoubleArray;
import org.jshmem.IntArray;
import org.jshmem.LongArray;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** The loops on symmetric arrays, through {@code get} and {@code set}. {@link ArrayLoops} has the same lines. */
public final class SymmetricLoops {
    private SymmetricLoops() {}

    public static Workload stencil(Pe pe) {
        DoubleArray from = copy(pe, LoopData.grid());
        DoubleArray to = pe.doubles(SIDE * SIDE);
        int side = (int) Math.sqrt((double) from.length()); // Not a constant, which a program's sizes seldom are.
        return LoopData.stencil(pe, () -> relax(from, to, side), to::toArray);
    }

    private static void relax(DoubleArray from, DoubleArray to, int w) {
        for (int i = 1; i < w - 1; i++) {
            for (int j = 1; j < w - 1; j++) {
                double vertical = from.get((i - 1) * w + j) + from.get((i + 1) * w + j);
                double horizontal = from.get(i * w + j - 1) + from.get(i * w + j + 1);
                to.set(i * w + j, 0.25 * (vertical + horizontal));
            }
        }
    }

    public static Workload distance(Pe pe) {
        DoubleArray points = copy(pe, LoopData.values(LENGTH));
        double[] centre = LoopData.values(DIMENSIONS);
        return LoopData.distance(pe, () -> nearest(points, (int) points.length() / centre.length, centre));
    }

    private static double nearest(DoubleArray points, int count, double[] centre) {
        double least = Double.MAX_VALUE;
        for (int p = 0; p < count; p++) {
            double sum = 0;
            for (int d = 0; d < centre.length; d++) {
                double difference = points.get(p * centre.length + d) - centre[d];
                sum += difference * difference;
            }
            if (sum < least) {
                least = sum;
            }
        }
        return least;
    }

    public static Workload gather(Pe pe) {
        DoubleArray values = copy(pe, LoopData.values(LENGTH));
        IntArray indices = copy(pe, LoopData.indices(LENGTH));
        return LoopData.gather(pe, () -> sumAt(values, indices, (int) indices.length()));
    }

    private static double sumAt(DoubleArray values, IntArray indices, int count) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += values.get(indices.get(i));
        }
        return sum;
    }

    public static Workload histogram(Pe pe) {
        IntArray keys = copy(pe, LoopData.indices(BINS));
        LongArray counts = pe.longs(BINS);
        return LoopData.histogram(pe, () -> tally(keys, (int) keys.length(), counts), counts::toArray);
    }

    private static void tally(IntArray keys, int count, LongArray counts) {
        for (int i = 0; i < count; i++) {
            int key = keys.get(i);
            counts.set(key, counts.get(key) + 1);
        }
    }

    public static Workload axpy(Pe pe) {
        DoubleArray x = copy(pe, LoopData.values(AXPY_LENGTH));
        DoubleArray y = pe.doubles(AXPY_LENGTH);
        return LoopData.axpy(pe, () -> addMultiple(FACTOR, x, y, (int) x.length()), y::toArray);
    }

    private static void addMultiple(double a, DoubleArray x, DoubleArray y, int count) {
        for (int i = 0; i < count; i++) {
            y.set(i, y.get(i) + a * x.get(i));
        }
    }

    public static Workload axpyInVectors(Pe pe) {
        MemorySegment x = copy(pe, LoopData.values(AXPY_LENGTH)).segment();
        DoubleArray y = pe.doubles(AXPY_LENGTH);
        MemorySegment sums = y.segment();
        return LoopData.axpy(pe, () -> VectorLoops.addMultiple(FACTOR, x, sums), y::toArray);
    }

    private static DoubleArray copy(Pe pe, double[] values) {
        DoubleArray array = pe.doubles(values.length);
        array.set(0, values);
        return array;
    }

    private static IntArray copy(Pe pe, int[] values) {
        IntArray array = pe.ints(values.length);
        array.set(0, values);
        return array;
    }
}
