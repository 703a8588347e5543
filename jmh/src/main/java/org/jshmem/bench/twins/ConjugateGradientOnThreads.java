package org.jshmem.bench.twins;

import org.jshmem.bench.global.ConjugateGradientOnPes;

/** {@link ConjugateGradientOnPes}, line for line, with a shared Java array. Arguments: THREADS SIDE STEPS. */
public final class ConjugateGradientOnThreads {
    private ConjugateGradientOnThreads() {}

    public static void main(String[] args) throws InterruptedException {
        Workers workers = new Workers(Integer.parseInt(args[0]));
        int side = Integer.parseInt(args[1]);
        double[] direction = new double[side * side * side];
        workers.printChecksum(me -> {
            int first = workers.start(me, direction.length);
            var own = new ConjugateGradientOnPes(side, first, workers.start(me + 1, direction.length));
            double square = direction.length;
            double kept = 0;
            for (int step = Integer.parseInt(args[2]); step > 0; step--) {
                turn(own, direction, first, kept);
                workers.barrier();
                double length = square / workers.sum(me, multiply(own, direction, first));
                double next = workers.sum(me, advance(own, direction, first, length));
                kept = next / square;
                square = next;
            }
            return own.checksum();
        });
    }

    private static void turn(ConjugateGradientOnPes own, double[] direction, int first, double kept) {
        for (int i = 0; i < own.residual.length; i++) {
            direction[first + i] = own.residual[i] + kept * direction[first + i];
        }
    }

    private static double multiply(ConjugateGradientOnPes own, double[] direction, int first) {
        double dot = 0;
        for (int i = 0; i < own.product.length; i++) {
            double sum = 0;
            for (int entry = own.rowStarts[i]; entry < own.rowStarts[i + 1]; entry++) {
                sum += own.values[entry] * direction[own.columns[entry]];
            }
            own.product[i] = sum;
            dot += sum * direction[first + i];
        }
        return dot;
    }

    private static double advance(ConjugateGradientOnPes own, double[] direction, int first, double length) {
        double square = 0;
        for (int i = 0; i < own.residual.length; i++) {
            own.solution[i] += length * direction[first + i];
            own.residual[i] -= length * own.product[i];
            square += own.residual[i] * own.residual[i];
        }
        return square;
    }
}
