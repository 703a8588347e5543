package org.jshmem.bench.domain;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;
import org.jshmem.Cmp;
import org.jshmem.DoubleArray;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;

/**
 * The example {@code Jacobi} by hand, on symmetric arrays. Arguments: {@code vector} or {@code plain}, SIZE, STEPS.
 *
 * <p>Each PE holds a band of rows, with a halo row above and below. It computes its outer rows first and puts them
 * into its neighbours' halos with a signal, so they have arrived by the time the inner rows are done. A PE waits for
 * its two neighbours only: the loop has no barrier.
 *
 * <p>The inner loop has two forms. The plain one uses {@code get} and {@code set}. The other uses the Vector API on the
 * arrays' memory segments, because the JIT compiler does not vectorise a stencil by itself.
 */
public final class JacobiWithSignals {
    /** The points in 4 KiB. */
    private static final long PAGE = 512;

    /** The last step whose halo has come from each side. They are far apart, because two PEs write them. */
    private static final int FROM_ABOVE = 0;

    private static final int FROM_BELOW = 16;

    private final Shmem shmem;
    private final int me;
    private final int size;
    private final int width;
    private final int rows;
    private final boolean inVectors;
    private final LongArray arrived;

    /** Step s reads {@code bands[(s - 1) % 2]} and writes the other. */
    private final DoubleArray[] bands = new DoubleArray[2];

    private JacobiWithSignals(Shmem shmem, int size, boolean inVectors) {
        this.shmem = shmem;
        this.size = size;
        this.inVectors = inVectors;
        me = shmem.myPe();
        width = size + 2;
        rows = rowsOf(me);
        arrived = shmem.allocLongs(FROM_BELOW + 1);
        int length = at(Math.ceilDiv(size, shmem.nPes()) + 2);
        // The bands are half a page out of step: a load waits for a store to the same place in another page.
        long spacing = Math.ceilDiv(length, PAGE) * PAGE + PAGE / 2;
        DoubleArray both = shmem.allocDoubles(spacing + length);
        for (int i = 0; i < bands.length; i++) {
            bands[i] = both.slice(i * spacing, length);
            for (int row = 0; row < rows + 2; row++) {
                bands[i].set(at(row), initialRow(rowsAbove(me) + row));
            }
        }
    }

    public static void main(String[] args) {
        try (Shmem shmem = Shmem.init()) {
            new JacobiWithSignals(shmem, Integer.parseInt(args[1]), args[0].equals("vector"))
                    .run(Integer.parseInt(args[2]));
        }
    }

    private void run(int steps) {
        shmem.barrierAll();
        for (int step = 1; step <= steps; step++) {
            advance(step, bands[(step - 1) % 2], bands[step % 2]);
        }
        long checksum = shmem.world().reduce(Op.SUM, sumOfBits(bands[steps % 2]));
        if (me == 0) {
            System.out.printf("Checksum %016x%n", checksum);
        }
    }

    /**
     * A neighbour cannot overwrite a halo that is still needed: before its next step it waits for this one's signal,
     * which follows the only row that reads that halo.
     */
    private void advance(int step, DoubleArray from, DoubleArray to) {
        boolean hasAbove = me > 0;
        boolean hasBelow = me < shmem.nPes() - 1;
        relax(from, to, 1);
        relax(from, to, rows);
        if (hasAbove) {
            to.on(me - 1).putSignal(at(rowsOf(me - 1) + 1), to, at(1), width, arrived, FROM_BELOW, SignalOp.SET, step);
        }
        if (hasBelow) {
            to.on(me + 1).putSignal(at(0), to, at(rows), width, arrived, FROM_ABOVE, SignalOp.SET, step);
        }
        for (int row = 2; row < rows; row++) {
            relax(from, to, row);
        }
        if (hasAbove) {
            arrived.waitUntil(FROM_ABOVE, Cmp.GE, step);
        }
        if (hasBelow) {
            arrived.waitUntil(FROM_BELOW, Cmp.GE, step);
        }
    }

    private void relax(DoubleArray from, DoubleArray to, int row) {
        int first = at(row) + 1;
        int done = inVectors ? Vectors.relax(from.segment(), to.segment(), first, size, width) : 0;
        for (int i = first + done; i < first + size; i++) {
            double vertical = from.get(i - width) + from.get(i + width);
            double horizontal = from.get(i - 1) + from.get(i + 1);
            to.set(i, 0.25 * (vertical + horizontal));
        }
    }

    /** A class of its own, so that a plain run does not load the Vector API. */
    private static final class Vectors {
        private static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;

        /** Relaxes as many of {@code count} points as fill whole vectors, and returns their number. */
        static int relax(MemorySegment from, MemorySegment to, int first, int count, int width) {
            int points = SPECIES.loopBound(count);
            long point = Double.BYTES;
            long row = width * point;
            long end = (first + points) * point;
            for (long at = first * point; at < end; at += SPECIES.vectorByteSize()) {
                DoubleVector vertical = load(from, at - row).add(load(from, at + row));
                DoubleVector horizontal = load(from, at - point).add(load(from, at + point));
                vertical.add(horizontal).mul(0.25).intoMemorySegment(to, at, ByteOrder.nativeOrder());
            }
            return points;
        }

        private static DoubleVector load(MemorySegment band, long offset) {
            return DoubleVector.fromMemorySegment(SPECIES, band, offset, ByteOrder.nativeOrder());
        }
    }

    /** Exact, so it is the same for any number of PEs. */
    private long sumOfBits(DoubleArray band) {
        long sum = 0;
        for (int row = 1; row <= rows; row++) {
            for (int i = at(row) + 1; i <= at(row) + size; i++) {
                sum += Double.doubleToRawLongBits(band.get(i));
            }
        }
        return sum;
    }

    /** Uneven everywhere, so that a late or lost halo changes the result. */
    private double[] initialRow(int row) {
        double[] values = new double[width];
        for (int column = 0; column < width; column++) {
            values[column] = (31 * row + 17 * column) % 101;
        }
        return values;
    }

    private int at(int row) {
        return row * width;
    }

    private int rowsAbove(int pe) {
        return size * pe / shmem.nPes();
    }

    private int rowsOf(int pe) {
        return rowsAbove(pe + 1) - rowsAbove(pe);
    }
}
