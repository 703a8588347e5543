package org.jshmem.bench.domain;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;
import org.jshmem.Domain;
import org.jshmem.Op;
import org.jshmem.Shmem;

/**
 * The example {@code Jacobi} in two or three dimensions, with the Vector API in its inner loop, since the JIT does not
 * vectorise a stencil. Its twins on threads use the same inner loops. Arguments: AXES SIZE STEPS.
 */
public final class StencilOnDomain {
    private static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;
    private static final double SIXTH = 1.0 / 6;

    /** The points in 4 KiB. */
    private static final int PAGE = 512;

    private final Domain domain;
    private final boolean isCube;

    /** A square is one plane. */
    private final int planes;

    private final int rows;
    private final int columns;

    private StencilOnDomain(Shmem shmem, boolean isCube, int size) {
        this.isCube = isCube;
        domain = shmem.allocDomain((isCube ? Domain.shape(size, size, size) : Domain.shape(size, size)).halo(1));
        planes = isCube ? domain.count(0) : 1;
        rows = domain.count(isCube ? 1 : 0);
        columns = domain.count(isCube ? 2 : 1);
    }

    public static void main(String[] args) {
        try (Shmem shmem = Shmem.init()) {
            StencilOnDomain stencil = new StencilOnDomain(shmem, args[0].equals("3"), Integer.parseInt(args[1]));
            long checksum = shmem.world().reduce(Op.SUM, stencil.run(Integer.parseInt(args[2])));
            if (shmem.myPe() == 0) {
                System.out.printf("Checksum %016x%n", checksum);
            }
        }
    }

    /** The first value of a point, whose coordinates count from the fixed border. A square is plane 0. */
    public static double initial(long plane, long row, long column) {
        return (double) ((7 * plane + 31 * row + 17 * column) % 101);
    }

    /** A length from which the next array lies half a page out of step: a load waits for a store a whole page away. */
    public static int spacing(int length) {
        return Math.ceilDiv(length, PAGE) * PAGE + PAGE / 2;
    }

    /** Sets {@code count} points from {@code v[to]} on to the means of the four neighbours of those from {@code u[from]}. */
    public static void relax(double[] u, int from, double[] v, int to, int count, int width) {
        int i = 0;
        for (; i < SPECIES.loopBound(count); i += SPECIES.length()) {
            pair(u, from + i, width).add(pair(u, from + i, 1)).mul(0.25).intoArray(v, to + i);
        }
        for (; i < count; i++) {
            v[to + i] = 0.25 * (sum(u, from + i, width) + sum(u, from + i, 1));
        }
    }

    /** Likewise with six neighbours. */
    public static void relax(double[] u, int from, double[] v, int to, int count, int width, int plane) {
        int i = 0;
        for (; i < SPECIES.loopBound(count); i += SPECIES.length()) {
            DoubleVector across = pair(u, from + i, plane).add(pair(u, from + i, width));
            across.add(pair(u, from + i, 1)).mul(SIXTH).intoArray(v, to + i);
        }
        for (; i < count; i++) {
            v[to + i] = SIXTH * ((sum(u, from + i, plane) + sum(u, from + i, width)) + sum(u, from + i, 1));
        }
    }

    private static DoubleVector pair(double[] u, int at, int stride) {
        return DoubleVector.fromArray(SPECIES, u, at - stride).add(DoubleVector.fromArray(SPECIES, u, at + stride));
    }

    private static double sum(double[] u, int at, int stride) {
        return u[at - stride] + u[at + stride];
    }

    private long run(int steps) {
        double[][] u = new double[2][spacing(domain.length())];
        int halo = isCube ? 1 : 0;
        for (int plane = -halo; plane < planes + halo; plane++) {
            for (int row = -1; row <= rows; row++) {
                fillRow(u, plane, row);
            }
        }
        for (int step = 1; step <= steps; step++) {
            domain.exchange(u[(step - 1) % 2]);
            for (int plane = 0; plane < planes; plane++) {
                relaxPlane(u[(step - 1) % 2], u[step % 2], plane);
            }
        }
        long checksum = 0;
        for (int line = 0; line < planes * rows; line++) {
            checksum += sumOfBits(u[steps % 2], firstOf(line / rows, line % rows), columns);
        }
        return checksum;
    }

    /** Exact, and so the same however the grid is cut. */
    public static long sumOfBits(double[] u, int first, int count) {
        long sum = 0;
        for (int i = first; i < first + count; i++) {
            sum += Double.doubleToRawLongBits(u[i]);
        }
        return sum;
    }

    private void fillRow(double[][] u, int plane, int row) {
        long inGrid = isCube ? domain.start(0) + plane + 1 : 0;
        long above = domain.start(isCube ? 1 : 0) + row + 1;
        long left = domain.start(isCube ? 2 : 1);
        for (int column = 0, at = firstOf(plane, row) - 1; column < columns + 2; column++, at++) {
            u[0][at] = u[1][at] = initial(inGrid, above, left + column);
        }
    }

    private void relaxPlane(double[] u, double[] v, int plane) {
        for (int row = 0; row < rows; row++) {
            int first = firstOf(plane, row);
            if (isCube) {
                relax(u, first, v, first, columns, domain.stride(1), domain.stride(0));
            } else {
                relax(u, first, v, first, columns, domain.stride(0));
            }
        }
    }

    private int firstOf(int plane, int row) {
        return isCube ? domain.index(plane, row, 0) : domain.index(row, 0);
    }
}
