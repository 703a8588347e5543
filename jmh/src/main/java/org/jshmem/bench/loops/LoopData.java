package org.jshmem.bench.loops;

import static org.jshmem.bench.harness.Workload.Shape.ALONE;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/**
 * The inputs that both forms of each loop share, and the checks of their results. One operation is one pass, on PE 0.
 * All data fits the L2 cache, and all values are whole numbers, so every result is exact.
 */
final class LoopData {
    static final int SIDE = 128;
    static final int LENGTH = 4096;
    static final int DIMENSIONS = 16;
    static final int BINS = 1024;
    static final double FACTOR = 2;

    /** In the L1 cache, where memory hides nothing of what vector instructions gain. */
    static final int AXPY_LENGTH = 1024;

    private LoopData() {}

    /** x² + y², whose mean over a point's neighbours is the point plus 1. */
    static double[] grid() {
        return IntStream.range(0, SIDE * SIDE)
                .mapToDouble(i -> Math.powExact(i / SIDE, 2) + Math.powExact(i % SIDE, 2))
                .toArray();
    }

    static double[] values(int length) {
        return new SplittableRandom(length)
                .ints(length, 1, 100)
                .asDoubleStream()
                .toArray();
    }

    static int[] indices(int bound) {
        return new SplittableRandom(1).ints(LENGTH, 0, bound).toArray();
    }

    static Workload stencil(Pe pe, Runnable pass, Supplier<double[]> result) {
        return new Workload(ALONE, repeat(pass), _ -> {
            double[] from = grid();
            double[] to = result.get();
            return pe.me != 0
                    || IntStream.range(SIDE, SIDE * (SIDE - 1))
                            .filter(i -> i % SIDE != 0 && i % SIDE != SIDE - 1)
                            .allMatch(i -> to[i] == from[i] + 1);
        });
    }

    /** A pass gives the least squared distance from a centre to any point. */
    static Workload distance(Pe pe, DoubleSupplier pass) {
        double[] points = values(LENGTH);
        double[] centre = values(DIMENSIONS);
        double least = IntStream.range(0, LENGTH / DIMENSIONS)
                .mapToDouble(p -> IntStream.range(0, DIMENSIONS)
                        .mapToDouble(d -> Math.pow(points[p * DIMENSIONS + d] - centre[d], 2))
                        .sum())
                .min()
                .orElseThrow();
        return eachGives(pe, pass, least);
    }

    static Workload gather(Pe pe, DoubleSupplier pass) {
        double[] values = values(LENGTH);
        return eachGives(
                pe,
                pass,
                Arrays.stream(indices(LENGTH)).mapToDouble(i -> values[i]).sum());
    }

    static Workload histogram(Pe pe, Runnable pass, Supplier<long[]> counts) {
        return new Workload(ALONE, repeat(pass), done -> {
            long[] expected = new long[BINS];
            Arrays.stream(indices(BINS)).forEach(key -> expected[key] += done);
            return pe.me != 0 || Arrays.equals(counts.get(), expected);
        });
    }

    static Workload axpy(Pe pe, Runnable pass, Supplier<double[]> y) {
        return new Workload(ALONE, repeat(pass), done -> {
            double[] expected = Arrays.stream(values(AXPY_LENGTH))
                    .map(x -> FACTOR * x * (double) done)
                    .toArray();
            return pe.me != 0 || Arrays.equals(y.get(), expected);
        });
    }

    private static Workload eachGives(Pe pe, DoubleSupplier pass, double expected) {
        double[] total = new double[1];
        return new Workload(
                ALONE,
                repeat(() -> total[0] += pass.getAsDouble()),
                done -> pe.me != 0 || total[0] == expected * (double) done);
    }

    private static Workload.Batch repeat(Runnable pass) {
        return (_, n) -> {
            for (int k = 0; k < n; k++) {
                pass.run();
            }
        };
    }
}
