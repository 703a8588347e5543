package org.jshmem.bench.twins;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The example {@code Jacobi} on one shared grid, which needs no halos. It uses the Vector API, since the JIT does not
 * vectorise a stencil. Arguments: THREADS SIZE STEPS.
 */
public final class JacobiOnThreads {
    private static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;

    private final Workers workers;
    private final int size;
    private final int width;

    /** Two grids, half a page out of step as in the example. */
    private final double[] grids;

    private final int spacing;

    private JacobiOnThreads(Workers workers, int size) {
        this.workers = workers;
        this.size = size;
        this.width = size + 2;
        this.spacing = Math.ceilDiv(width * width, 512) * 512 + 256;
        this.grids = new double[2 * spacing];
    }

    public static void main(String[] args) throws InterruptedException {
        Workers workers = new Workers(Integer.parseInt(args[0]));
        JacobiOnThreads jacobi = new JacobiOnThreads(workers, Integer.parseInt(args[1]));
        workers.printChecksum(me -> jacobi.run(me, Integer.parseInt(args[2])));
    }

    private long run(int me, int steps) {
        int top = 1 + size * me / workers.count;
        int end = 1 + size * (me + 1) / workers.count;
        for (int row = me == 0 ? 0 : top; row < (me == workers.count - 1 ? width : end); row++) {
            for (int column = 0; column < width; column++) {
                grids[row * width + column] = grids[spacing + row * width + column] = (31 * row + 17 * column) % 101;
            }
        }
        for (int step = 1; step <= steps; step++) {
            workers.barrier();
            for (int row = top; row < end; row++) {
                relax((step - 1) % 2 * spacing + row * width + 1, step % 2 * spacing + row * width + 1);
            }
        }
        long checksum = 0;
        for (int i = top * width; i < end * width; i++) {
            checksum += Double.doubleToRawLongBits(grids[steps % 2 * spacing + i]);
        }
        return checksum;
    }

    private void relax(int from, int to) {
        int i = 0;
        for (; i < SPECIES.loopBound(size); i += SPECIES.length()) {
            DoubleVector vertical = load(from + i - width).add(load(from + i + width));
            DoubleVector horizontal = load(from + i - 1).add(load(from + i + 1));
            vertical.add(horizontal).mul(0.25).intoArray(grids, to + i);
        }
        for (; i < size; i++) {
            double vertical = grids[from + i - width] + grids[from + i + width];
            grids[to + i] = 0.25 * (vertical + (grids[from + i - 1] + grids[from + i + 1]));
        }
    }

    private DoubleVector load(int index) {
        return DoubleVector.fromArray(SPECIES, grids, index);
    }
}
