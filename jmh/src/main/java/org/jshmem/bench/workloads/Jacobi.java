package org.jshmem.bench.workloads;

import static org.jshmem.bench.harness.Workload.Shape.TOGETHER;

import java.util.stream.IntStream;
import org.jshmem.DoubleArray;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;
import org.jshmem.bench.twins.Workers;

/**
 * A five-point Jacobi sweep over a square grid whose rows are shared out among PEs, or among threads.
 *
 * <p>The grid starts as x² + y². The mean of a point's neighbours is then the point plus 1, and the edges are raised
 * by 1 to match, so every point is known exactly after any number of sweeps.
 */
public final class Jacobi {
    /** Every worker needs one inner row of the smaller grid. */
    public static final int MOST_WORKERS = 254;

    private Jacobi() {}

    private static double expected(int y, int x, long sweeps) {
        return (double) (sweeps + (long) x * x + (long) y * y);
    }

    private static int firstRow(int side, int worker, int workers) {
        return 1 + (side - 2) * worker / workers;
    }

    /** Each PE holds its rows between two halo rows, into which its neighbours put theirs. */
    public static final class OnPes {
        private final Pe pe;
        private final int side;
        private final int rows;
        private final DoubleArray[] grids;

        private OnPes(Pe pe, int side) {
            this.pe = pe;
            this.side = side;
            this.rows = rowsOf(pe.me);
            long length = (Math.ceilDiv(side - 2, pe.count) + 2L) * side;
            this.grids = new DoubleArray[] {pe.doubles(length), pe.doubles(length)};
        }

        public static Workload workload(Pe pe, int side) {
            OnPes jacobi = new OnPes(pe, side);
            DoubleArray[] grids = jacobi.grids;
            int top = firstRow(side, pe.me, pe.count) - 1;
            int points = (jacobi.rows + 2) * side;
            IntStream.range(0, points).forEach(i -> grids[0].set(i, expected(top + i / side, i % side, 0)));
            return new Workload(
                    TOGETHER,
                    jacobi::sweeps,
                    done -> IntStream.range(0, points)
                            .allMatch(i -> grids[(int) (done & 1)].get(i) == expected(top + i / side, i % side, done)));
        }

        private void sweeps(long first, int n) {
            for (long sweep = first; sweep < first + n; sweep++) {
                DoubleArray from = grids[(int) (sweep & 1)];
                DoubleArray to = grids[(int) (~sweep & 1)];
                for (int row = 1; row <= rows; row++) {
                    relax(from, to, (long) row * side, side);
                }
                if (pe.me == 0) {
                    raise(from, to, 0);
                } else {
                    to.on(pe.me - 1).put((rowsOf(pe.me - 1) + 1L) * side, to, side, side);
                }
                if (pe.me == pe.count - 1) {
                    raise(from, to, (rows + 1) * side);
                } else {
                    to.on(pe.me + 1).put(0, to, (long) rows * side, side);
                }
                pe.shmem.barrierAll();
            }
        }

        private static void relax(DoubleArray from, DoubleArray to, long start, long side) {
            long last = start + side - 1;
            to.set(start, from.get(start) + 1);
            for (long i = start + 1; i < last; i++) {
                to.set(i, 0.25 * (from.get(i - side) + from.get(i - 1) + from.get(i + 1) + from.get(i + side)));
            }
            to.set(last, from.get(last) + 1);
        }

        private void raise(DoubleArray from, DoubleArray to, int start) {
            for (int i = start; i < start + side; i++) {
                to.set(i, from.get(i) + 1);
            }
        }

        private int rowsOf(int worker) {
            return firstRow(side, worker + 1, pe.count) - firstRow(side, worker, pe.count);
        }
    }

    /** The threads share two {@code double[]}. */
    public static final class OnThreads {
        private final int side;
        private final int threads;
        private final double[][] grids;
        private final Workers workers;

        /** The batch that thread 0 publishes through the barrier. No sweeps means stop. */
        private long firstSweep;

        private int sweepCount;

        private OnThreads(int side, int threads) {
            this.side = side;
            this.threads = threads;
            this.workers = new Workers(threads);
            this.grids = new double[2][side * side];
        }

        public static Workload workload(Pe pe, int side, int threads) {
            OnThreads jacobi = new OnThreads(side, threads);
            double[][] grids = jacobi.grids;
            IntStream.range(0, side * side).forEach(i -> grids[0][i] = expected(i / side, i % side, 0));
            IntStream.range(1, threads)
                    .forEach(thread -> Thread.ofPlatform().daemon().start(() -> jacobi.follow(thread)));
            pe.atEnd(() -> jacobi.lead(0, 0));
            return new Workload(
                    TOGETHER,
                    jacobi::lead,
                    done -> IntStream.range(0, side * side)
                            .allMatch(i -> grids[(int) (done & 1)][i] == expected(i / side, i % side, done)));
        }

        private void lead(long first, int n) {
            firstSweep = first;
            sweepCount = n;
            workers.barrier();
            sweeps(0, first, n);
        }

        private void follow(int thread) {
            for (workers.barrier(); sweepCount > 0; workers.barrier()) {
                sweeps(thread, firstSweep, sweepCount);
            }
        }

        private void sweeps(int thread, long first, int n) {
            int top = firstRow(side, thread, threads);
            int end = firstRow(side, thread + 1, threads);
            for (long sweep = first; sweep < first + n; sweep++) {
                double[] from = grids[(int) (sweep & 1)];
                double[] to = grids[(int) (~sweep & 1)];
                for (int row = top; row < end; row++) {
                    relax(from, to, row * side, side);
                }
                if (thread == 0) {
                    raise(from, to, 0);
                }
                if (thread == threads - 1) {
                    raise(from, to, end * side);
                }
                workers.barrier();
            }
        }

        private static void relax(double[] from, double[] to, int start, int side) {
            int last = start + side - 1;
            to[start] = from[start] + 1;
            for (int i = start + 1; i < last; i++) {
                to[i] = 0.25 * (from[i - side] + from[i - 1] + from[i + 1] + from[i + side]);
            }
            to[last] = from[last] + 1;
        }

        private void raise(double[] from, double[] to, int start) {
            for (int i = start; i < start + side; i++) {
                to[i] = from[i] + 1;
            }
        }
    }
}
