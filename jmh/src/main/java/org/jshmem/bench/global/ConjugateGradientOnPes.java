package org.jshmem.bench.global;

import java.util.Arrays;
import org.jshmem.GlobalDoubles;
import org.jshmem.Op;
import org.jshmem.Shmem;

/**
 * Conjugate gradients on the Laplacian of a cube, which is stored as any sparse matrix would be. Each PE has some rows,
 * and only the search direction is a global array. Arguments: SIDE STEPS.
 */
public final class ConjugateGradientOnPes {
    /** These three hold the rows in compressed form. */
    public final int[] rowStarts;

    public final int[] columns;
    public final double[] values;

    public final double[] solution;
    public final double[] residual;
    public final double[] product;

    /** Makes the rows from {@code first} up to {@code end}, with 1 as each right-hand side. */
    public ConjugateGradientOnPes(int side, int first, int end) {
        int rows = end - first;
        rowStarts = new int[rows + 1];
        columns = new int[7 * rows];
        values = new double[7 * rows];
        solution = new double[rows];
        residual = new double[rows];
        product = new double[rows];
        Arrays.fill(residual, 1);
        for (int i = 0; i < rows; i++) {
            rowStarts[i + 1] = addRow(first + i, side, rowStarts[i]);
        }
    }

    public static void main(String[] args) {
        int side = Integer.parseInt(args[0]);
        try (Shmem shmem = Shmem.init()) {
            GlobalDoubles direction = shmem.allocGlobalDoubles((long) side * side * side);
            int first = (int) direction.start();
            var own = new ConjugateGradientOnPes(side, first, (int) direction.end());
            double square = (double) direction.length();
            double kept = 0;
            for (int step = Integer.parseInt(args[1]); step > 0; step--) {
                own.turn(direction, first, kept);
                shmem.barrierAll();
                double length = square / shmem.world().reduce(Op.SUM, own.multiply(direction, first));
                double next = shmem.world().reduce(Op.SUM, own.advance(direction, first, length));
                kept = next / square;
                square = next;
            }
            long checksum = shmem.world().reduce(Op.SUM, own.checksum());
            if (shmem.myPe() == 0) {
                System.out.printf("Checksum %016x%n", checksum);
            }
        }
    }

    public long checksum() {
        return Arrays.stream(solution).mapToLong(Double::doubleToRawLongBits).sum();
    }

    /** Returns the place of the next row's first entry. */
    private int addRow(int row, int side, int place) {
        int next = add(place, row, 6);
        for (int stride = 1; stride <= side * side; stride *= side) {
            int coordinate = row / stride % side;
            next = coordinate > 0 ? add(next, row - stride, -1) : next;
            next = coordinate < side - 1 ? add(next, row + stride, -1) : next;
        }
        return next;
    }

    private int add(int place, int column, double value) {
        columns[place] = column;
        values[place] = value;
        return place + 1;
    }

    private void turn(GlobalDoubles direction, int first, double kept) {
        for (int i = 0; i < residual.length; i++) {
            direction.set(first + i, residual[i] + kept * direction.get(first + i));
        }
    }

    /** Returns these rows' part of the dot product of the direction and its product with the matrix. */
    private double multiply(GlobalDoubles direction, int first) {
        double dot = 0;
        for (int i = 0; i < product.length; i++) {
            double sum = 0;
            for (int entry = rowStarts[i]; entry < rowStarts[i + 1]; entry++) {
                sum += values[entry] * direction.get(columns[entry]);
            }
            product[i] = sum;
            dot += sum * direction.get(first + i);
        }
        return dot;
    }

    /** Returns these rows' part of the new residual's square. */
    private double advance(GlobalDoubles direction, int first, double length) {
        double square = 0;
        for (int i = 0; i < residual.length; i++) {
            solution[i] += length * direction.get(first + i);
            residual[i] -= length * product[i];
            square += residual[i] * residual[i];
        }
        return square;
    }
}
