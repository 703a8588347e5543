package org.jshmem.bench.kernels;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jshmem.DoubleArray;
import org.jshmem.IntArray;
import org.jshmem.Op;
import org.jshmem.Shmem;

/**
 * Runs one kernel on every PE: {@code Kernels stencil27|d3q19|sparse symmetric|array PASSES}. It prints the slowest
 * PE's nanoseconds for a pass: the mean from the first call on, and the median of the last quarter.
 */
public final class Kernels {
    private Kernels() {}

    public static void main(String[] args) {
        boolean symmetric = args[1].equals("symmetric");
        int passes = Integer.parseInt(args[2]);
        try (Shmem shmem = Shmem.init()) {
            switch (args[0]) {
                case "stencil27" -> stencil27(shmem, symmetric, passes);
                case "d3q19" -> d3q19(shmem, symmetric, passes);
                case "sparse" -> sparse(shmem, symmetric, passes);
                default -> throw new IllegalArgumentException("there is no kernel " + args[0]);
            }
        }
    }

    private static void stencil27(Shmem shmem, boolean symmetric, int passes) {
        double[] u = new SplittableRandom(1).doubles(34 * 34 * 34).toArray();
        double[] v = u.clone();
        int n = (int) Math.cbrt(u.length); // Not a constant, which a program's sizes seldom are.
        if (symmetric) {
            DoubleArray a = copy(shmem, u);
            DoubleArray b = copy(shmem, v);
            time(shmem, passes, pass -> stencil(pass % 2 == 0 ? a : b, pass % 2 == 0 ? b : a, n), a::toArray);
        } else {
            time(shmem, passes, pass -> stencil(pass % 2 == 0 ? u : v, pass % 2 == 0 ? v : u, n), () -> u);
        }
    }

    private static void d3q19(Shmem shmem, boolean symmetric, int passes) {
        double[] f =
                new SplittableRandom(2).doubles(19 * 18 * 18 * 18, 0.050, 0.055).toArray();
        double[] g = f.clone();
        int n = (int) Math.cbrt(f.length / 19.0);
        if (symmetric) {
            DoubleArray a = copy(shmem, f);
            DoubleArray b = copy(shmem, g);
            time(shmem, passes, pass -> collide(pass % 2 == 0 ? a : b, pass % 2 == 0 ? b : a, n), a::toArray);
        } else {
            time(shmem, passes, pass -> collide(pass % 2 == 0 ? f : g, pass % 2 == 0 ? g : f, n), () -> f);
        }
    }

    /** A matrix in compressed rows, with 5 to 49 entries in a row. */
    private static void sparse(Shmem shmem, boolean symmetric, int passes) {
        SplittableRandom random = new SplittableRandom(3);
        double[] x = random.doubles(10_000).toArray();
        double[] y = new double[x.length];
        int[] starts = new int[x.length + 1];
        for (int row = 0; row < x.length; row++) {
            starts[row + 1] = starts[row] + random.nextInt(5, 50);
        }
        int[] columns = random.ints(starts[x.length], 0, x.length).toArray();
        double[] values = random.doubles(columns.length).toArray();
        if (symmetric) {
            IntArray s = copy(shmem, starts);
            IntArray c = copy(shmem, columns);
            DoubleArray v = copy(shmem, values);
            DoubleArray in = copy(shmem, x);
            DoubleArray out = copy(shmem, y);
            time(shmem, passes, _ -> multiply(s, c, v, in, out, x.length), out::toArray);
        } else {
            time(shmem, passes, _ -> multiply(starts, columns, values, x, y, x.length), () -> y);
        }
    }

    private static void stencil(DoubleArray u, DoubleArray v, int n) {
        int plane = n * n;
        for (int z = 1; z < n - 1; z++) {
            for (int y = 1; y < n - 1; y++) {
                for (int x = 1; x < n - 1; x++) {
                    int p = z * plane + y * n + x;
                    double faces = u.get(p - plane)
                            + u.get(p - n)
                            + u.get(p - 1)
                            + u.get(p + 1)
                            + u.get(p + n)
                            + u.get(p + plane);
                    double edges = u.get(p - plane - n)
                            + u.get(p - plane - 1)
                            + u.get(p - plane + 1)
                            + u.get(p - plane + n)
                            + u.get(p - n - 1)
                            + u.get(p - n + 1)
                            + u.get(p + n - 1)
                            + u.get(p + n + 1)
                            + u.get(p + plane - n)
                            + u.get(p + plane - 1)
                            + u.get(p + plane + 1)
                            + u.get(p + plane + n);
                    double corners = u.get(p - plane - n - 1)
                            + u.get(p - plane - n + 1)
                            + u.get(p - plane + n - 1)
                            + u.get(p - plane + n + 1)
                            + u.get(p + plane - n - 1)
                            + u.get(p + plane - n + 1)
                            + u.get(p + plane + n - 1)
                            + u.get(p + plane + n + 1);
                    v.set(p, 0.2 * u.get(p) + 0.06 * faces + 0.03 * edges + 0.01 * corners);
                }
            }
        }
    }

    private static void stencil(double[] u, double[] v, int n) {
        int plane = n * n;
        for (int z = 1; z < n - 1; z++) {
            for (int y = 1; y < n - 1; y++) {
                for (int x = 1; x < n - 1; x++) {
                    int p = z * plane + y * n + x;
                    double faces = u[p - plane] + u[p - n] + u[p - 1] + u[p + 1] + u[p + n] + u[p + plane];
                    double edges = u[p - plane - n]
                            + u[p - plane - 1]
                            + u[p - plane + 1]
                            + u[p - plane + n]
                            + u[p - n - 1]
                            + u[p - n + 1]
                            + u[p + n - 1]
                            + u[p + n + 1]
                            + u[p + plane - n]
                            + u[p + plane - 1]
                            + u[p + plane + 1]
                            + u[p + plane + n];
                    double corners = u[p - plane - n - 1]
                            + u[p - plane - n + 1]
                            + u[p - plane + n - 1]
                            + u[p - plane + n + 1]
                            + u[p + plane - n - 1]
                            + u[p + plane - n + 1]
                            + u[p + plane + n - 1]
                            + u[p + plane + n + 1];
                    v[p] = 0.2 * u[p] + 0.06 * faces + 0.03 * edges + 0.01 * corners;
                }
            }
        }
    }

    private static void collide(DoubleArray f, DoubleArray g, int n) {
        int plane = n * n;
        int cells = plane * n;
        for (int z = 1; z < n - 1; z++) {
            for (int y = 1; y < n - 1; y++) {
                for (int x = 1; x < n - 1; x++) {
                    int p = z * plane + y * n + x;
                    double f0 = f.get(p);
                    double f1 = f.get(cells + p - 1);
                    double f2 = f.get(2 * cells + p + 1);
                    double f3 = f.get(3 * cells + p - n);
                    double f4 = f.get(4 * cells + p - n - 1);
                    double f5 = f.get(5 * cells + p - n + 1);
                    double f6 = f.get(6 * cells + p + n);
                    double f7 = f.get(7 * cells + p + n - 1);
                    double f8 = f.get(8 * cells + p + n + 1);
                    double f9 = f.get(9 * cells + p - plane);
                    double f10 = f.get(10 * cells + p - plane - 1);
                    double f11 = f.get(11 * cells + p - plane + 1);
                    double f12 = f.get(12 * cells + p - plane - n);
                    double f13 = f.get(13 * cells + p - plane + n);
                    double f14 = f.get(14 * cells + p + plane);
                    double f15 = f.get(15 * cells + p + plane - 1);
                    double f16 = f.get(16 * cells + p + plane + 1);
                    double f17 = f.get(17 * cells + p + plane - n);
                    double f18 = f.get(18 * cells + p + plane + n);
                    double rho = f0 + f1 + f2 + f3 + f4 + f5 + f6 + f7 + f8 + f9 + f10 + f11 + f12 + f13 + f14 + f15
                            + f16 + f17 + f18;
                    double uz = (f9 + f10 + f11 + f12 + f13 - f14 - f15 - f16 - f17 - f18) / rho;
                    double uy = (f3 + f4 + f5 - f6 - f7 - f8 + f12 - f13 + f17 - f18) / rho;
                    double ux = (f1 - f2 + f4 - f5 + f7 - f8 + f10 - f11 + f15 - f16) / rho;
                    double rest = 1 - 1.5 * (ux * ux + uy * uy + uz * uz);
                    g.set(p, relax(f0, 1.0 / 3 * rho, 0, rest));
                    g.set(cells + p, relax(f1, 1.0 / 18 * rho, ux, rest));
                    g.set(2 * cells + p, relax(f2, 1.0 / 18 * rho, -ux, rest));
                    g.set(3 * cells + p, relax(f3, 1.0 / 18 * rho, uy, rest));
                    g.set(4 * cells + p, relax(f4, 1.0 / 36 * rho, uy + ux, rest));
                    g.set(5 * cells + p, relax(f5, 1.0 / 36 * rho, uy - ux, rest));
                    g.set(6 * cells + p, relax(f6, 1.0 / 18 * rho, -uy, rest));
                    g.set(7 * cells + p, relax(f7, 1.0 / 36 * rho, -uy + ux, rest));
                    g.set(8 * cells + p, relax(f8, 1.0 / 36 * rho, -uy - ux, rest));
                    g.set(9 * cells + p, relax(f9, 1.0 / 18 * rho, uz, rest));
                    g.set(10 * cells + p, relax(f10, 1.0 / 36 * rho, uz + ux, rest));
                    g.set(11 * cells + p, relax(f11, 1.0 / 36 * rho, uz - ux, rest));
                    g.set(12 * cells + p, relax(f12, 1.0 / 36 * rho, uz + uy, rest));
                    g.set(13 * cells + p, relax(f13, 1.0 / 36 * rho, uz - uy, rest));
                    g.set(14 * cells + p, relax(f14, 1.0 / 18 * rho, -uz, rest));
                    g.set(15 * cells + p, relax(f15, 1.0 / 36 * rho, -uz + ux, rest));
                    g.set(16 * cells + p, relax(f16, 1.0 / 36 * rho, -uz - ux, rest));
                    g.set(17 * cells + p, relax(f17, 1.0 / 36 * rho, -uz + uy, rest));
                    g.set(18 * cells + p, relax(f18, 1.0 / 36 * rho, -uz - uy, rest));
                }
            }
        }
    }

    private static void collide(double[] f, double[] g, int n) {
        int plane = n * n;
        int cells = plane * n;
        for (int z = 1; z < n - 1; z++) {
            for (int y = 1; y < n - 1; y++) {
                for (int x = 1; x < n - 1; x++) {
                    int p = z * plane + y * n + x;
                    double f0 = f[p];
                    double f1 = f[cells + p - 1];
                    double f2 = f[2 * cells + p + 1];
                    double f3 = f[3 * cells + p - n];
                    double f4 = f[4 * cells + p - n - 1];
                    double f5 = f[5 * cells + p - n + 1];
                    double f6 = f[6 * cells + p + n];
                    double f7 = f[7 * cells + p + n - 1];
                    double f8 = f[8 * cells + p + n + 1];
                    double f9 = f[9 * cells + p - plane];
                    double f10 = f[10 * cells + p - plane - 1];
                    double f11 = f[11 * cells + p - plane + 1];
                    double f12 = f[12 * cells + p - plane - n];
                    double f13 = f[13 * cells + p - plane + n];
                    double f14 = f[14 * cells + p + plane];
                    double f15 = f[15 * cells + p + plane - 1];
                    double f16 = f[16 * cells + p + plane + 1];
                    double f17 = f[17 * cells + p + plane - n];
                    double f18 = f[18 * cells + p + plane + n];
                    double rho = f0 + f1 + f2 + f3 + f4 + f5 + f6 + f7 + f8 + f9 + f10 + f11 + f12 + f13 + f14 + f15
                            + f16 + f17 + f18;
                    double uz = (f9 + f10 + f11 + f12 + f13 - f14 - f15 - f16 - f17 - f18) / rho;
                    double uy = (f3 + f4 + f5 - f6 - f7 - f8 + f12 - f13 + f17 - f18) / rho;
                    double ux = (f1 - f2 + f4 - f5 + f7 - f8 + f10 - f11 + f15 - f16) / rho;
                    double rest = 1 - 1.5 * (ux * ux + uy * uy + uz * uz);
                    g[p] = relax(f0, 1.0 / 3 * rho, 0, rest);
                    g[cells + p] = relax(f1, 1.0 / 18 * rho, ux, rest);
                    g[2 * cells + p] = relax(f2, 1.0 / 18 * rho, -ux, rest);
                    g[3 * cells + p] = relax(f3, 1.0 / 18 * rho, uy, rest);
                    g[4 * cells + p] = relax(f4, 1.0 / 36 * rho, uy + ux, rest);
                    g[5 * cells + p] = relax(f5, 1.0 / 36 * rho, uy - ux, rest);
                    g[6 * cells + p] = relax(f6, 1.0 / 18 * rho, -uy, rest);
                    g[7 * cells + p] = relax(f7, 1.0 / 36 * rho, -uy + ux, rest);
                    g[8 * cells + p] = relax(f8, 1.0 / 36 * rho, -uy - ux, rest);
                    g[9 * cells + p] = relax(f9, 1.0 / 18 * rho, uz, rest);
                    g[10 * cells + p] = relax(f10, 1.0 / 36 * rho, uz + ux, rest);
                    g[11 * cells + p] = relax(f11, 1.0 / 36 * rho, uz - ux, rest);
                    g[12 * cells + p] = relax(f12, 1.0 / 36 * rho, uz + uy, rest);
                    g[13 * cells + p] = relax(f13, 1.0 / 36 * rho, uz - uy, rest);
                    g[14 * cells + p] = relax(f14, 1.0 / 18 * rho, -uz, rest);
                    g[15 * cells + p] = relax(f15, 1.0 / 36 * rho, -uz + ux, rest);
                    g[16 * cells + p] = relax(f16, 1.0 / 36 * rho, -uz - ux, rest);
                    g[17 * cells + p] = relax(f17, 1.0 / 36 * rho, -uz + uy, rest);
                    g[18 * cells + p] = relax(f18, 1.0 / 36 * rho, -uz - uy, rest);
                }
            }
        }
    }

    /** Moves one population towards its equilibrium, given the flow along its direction. */
    private static double relax(double population, double weight, double along, double rest) {
        return 0.2 * population + 0.8 * weight * (rest + along * (3 + 4.5 * along));
    }

    private static void multiply(
            IntArray starts, IntArray columns, DoubleArray values, DoubleArray x, DoubleArray y, int rows) {
        for (int row = 0; row < rows; row++) {
            double sum = 0;
            for (int k = starts.get(row), end = starts.get(row + 1); k < end; k++) {
                int column = columns.get(k);
                sum += values.get(k) * x.get(column);
            }
            y.set(row, sum);
        }
    }

    private static void multiply(int[] starts, int[] columns, double[] values, double[] x, double[] y, int rows) {
        for (int row = 0; row < rows; row++) {
            double sum = 0;
            for (int k = starts[row], end = starts[row + 1]; k < end; k++) {
                int column = columns[k];
                sum += values[k] * x[column];
            }
            y[row] = sum;
        }
    }

    private static void time(Shmem shmem, int passes, IntConsumer kernel, Supplier<double[]> result) {
        long[] nanos = new long[passes];
        shmem.barrierAll();
        for (int pass = 0; pass < passes; pass++) {
            long start = System.nanoTime();
            kernel.accept(pass);
            nanos[pass] = System.nanoTime() - start;
        }
        long[] last = Arrays.stream(nanos, 3 * passes / 4, passes).sorted().toArray();
        long first = shmem.world().reduce(Op.MAX, Arrays.stream(nanos).sum() / passes);
        long warm = shmem.world().reduce(Op.MAX, last[last.length / 2]);
        if (shmem.myPe() == 0) {
            System.out.println("first\t" + first + "\nwarm\t" + warm + "\nChecksum " + Arrays.hashCode(result.get()));
        }
    }

    private static DoubleArray copy(Shmem shmem, double[] values) {
        DoubleArray array = shmem.allocDoubles(values.length);
        array.set(0, values);
        return array;
    }

    private static IntArray copy(Shmem shmem, int[] values) {
        IntArray array = shmem.allocInts(values.length);
        array.set(0, values);
        return array;
    }
}
