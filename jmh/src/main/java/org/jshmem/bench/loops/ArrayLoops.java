package org.jshmem.bench.loops;

import static org.jshmem.bench.loops.LoopData.AXPY_LENGTH;
import static org.jshmem.bench.loops.LoopData.BINS;
import static org.jshmem.bench.loops.LoopData.DIMENSIONS;
import static org.jshmem.bench.loops.LoopData.FACTOR;
import static org.jshmem.bench.loops.LoopData.LENGTH;
import static org.jshmem.bench.loops.LoopData.SIDE;

import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** The loops of {@link SymmetricLoops}, line for line, on Java arrays. */
public final class ArrayLoops {
    private ArrayLoops() {}

    public static Workload stencil(Pe pe) {
        double[] from = LoopData.grid();
        double[] to = new double[SIDE * SIDE];
        int side = (int) Math.sqrt(from.length); // Not a constant, which a program's sizes seldom are.
        return LoopData.stencil(pe, () -> relax(from, to, side), () -> to);
    }

    private static void relax(double[] from, double[] to, int w) {
        for (int i = 1; i < w - 1; i++) {
            for (int j = 1; j < w - 1; j++) {
                double vertical = from[(i - 1) * w + j] + from[(i + 1) * w + j];
                double horizontal = from[i * w + j - 1] + from[i * w + j + 1];
                to[i * w + j] = 0.25 * (vertical + horizontal);
            }
        }
    }

    public static Workload distance(Pe pe) {
        double[] points = LoopData.values(LENGTH);
        double[] centre = LoopData.values(DIMENSIONS);
        return LoopData.distance(pe, () -> nearest(points, points.length / centre.length, centre));
    }

    private static double nearest(double[] points, int count, double[] centre) {
        double least = Double.MAX_VALUE;
        for (int p = 0; p < count; p++) {
            double sum = 0;
            for (int d = 0; d < centre.length; d++) {
                double difference = points[p * centre.length + d] - centre[d];
                sum += difference * difference;
            }
            if (sum < least) {
                least = sum;
            }
        }
        return least;
    }

    public static Workload gather(Pe pe) {
        double[] values = LoopData.values(LENGTH);
        int[] indices = LoopData.indices(LENGTH);
        return LoopData.gather(pe, () -> sumAt(values, indices, indices.length));
    }

    private static double sumAt(double[] values, int[] indices, int count) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += values[indices[i]];
        }
        return sum;
    }

    public static Workload histogram(Pe pe) {
        int[] keys = LoopData.indices(BINS);
        long[] counts = new long[BINS];
        return LoopData.histogram(pe, () -> tally(keys, keys.length, counts), () -> counts);
    }

    private static void tally(int[] keys, int count, long[] counts) {
        for (int i = 0; i < count; i++) {
            int key = keys[i];
            counts[key]++;
        }
    }

    public static Workload axpy(Pe pe) {
        double[] x = LoopData.values(AXPY_LENGTH);
        double[] y = new double[AXPY_LENGTH];
        return LoopData.axpy(pe, () -> addMultiple(FACTOR, x, y, x.length), () -> y);
    }

    private static void addMultiple(double a, double[] x, double[] y, int count) {
        for (int i = 0; i < count; i++) {
            y[i] += a * x[i];
        }
    }
}
