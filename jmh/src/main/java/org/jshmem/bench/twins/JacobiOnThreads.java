package org.jshmem.bench.twins;

import org.jshmem.bench.domain.StencilOnDomain;

/**
 * {@link StencilOnDomain} on one shared grid, which needs no halos. Each thread has a band of the first axis. Arguments:
 * THREADS AXES SIZE STEPS.
 */
public final class JacobiOnThreads {
    private final Workers workers;
    private final boolean isCube;
    private final int size;
    private final int width;

    /** The points from one <i>layer</i> to the next: a square's row, or a cube's plane. */
    private final int layer;

    /** Two grids, half a page out of step. */
    private final double[] grids;

    private final int spacing;

    private JacobiOnThreads(Workers workers, boolean isCube, int size) {
        this.workers = workers;
        this.isCube = isCube;
        this.size = size;
        width = size + 2;
        layer = isCube ? width * width : width;
        spacing = StencilOnDomain.spacing(width * layer);
        grids = new double[2 * spacing];
    }

    public static void main(String[] args) throws InterruptedException {
        Workers workers = new Workers(Integer.parseInt(args[0]));
        JacobiOnThreads jacobi = new JacobiOnThreads(workers, args[1].equals("3"), Integer.parseInt(args[2]));
        workers.printChecksum(me -> jacobi.run(me, Integer.parseInt(args[3])));
    }

    private long run(int me, int steps) {
        int top = 1 + size * me / workers.count;
        int end = 1 + size * (me + 1) / workers.count;
        int rowsInLayer = layer / width;
        for (int row = (me == 0 ? 0 : top) * rowsInLayer; row < (end > size ? width : end) * rowsInLayer; row++) {
            fillRow(row);
        }
        for (int step = 1; step <= steps; step++) {
            workers.barrier();
            for (int i = top; i < end; i++) {
                relaxLayer((step - 1) % 2 * spacing + i * layer + 1, step % 2 * spacing + i * layer + 1);
            }
        }
        long checksum = 0;
        for (int i = top; i < end; i++) {
            for (int row = isCube ? 1 : 0; row <= (isCube ? size : 0); row++) {
                checksum += StencilOnDomain.sumOfBits(grids, steps % 2 * spacing + i * layer + row * width + 1, size);
            }
        }
        return checksum;
    }

    /** The rows are counted through all planes. */
    private void fillRow(int row) {
        for (int column = 0, at = row * width; column < width; column++, at++) {
            grids[at] = grids[spacing + at] = StencilOnDomain.initial(row / width, row % width, column);
        }
    }

    private void relaxLayer(int from, int to) {
        if (!isCube) {
            StencilOnDomain.relax(grids, from, grids, to, size, width);
            return;
        }
        for (int row = 1; row <= size; row++) {
            StencilOnDomain.relax(grids, from + row * width, grids, to + row * width, size, width, layer);
        }
    }
}
