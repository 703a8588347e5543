package org.jshmem.bench.cold;

import org.jshmem.DoubleArray;
import org.jshmem.Op;
import org.jshmem.Shmem;

/** Times a job's first sums of 1 MiB. */
public final class FirstArraySums {
    private static final int LENGTH = 1 << 17;

    private FirstArraySums() {}

    public static void main(String[] args) {
        int calls = Integer.parseInt(args[0]);
        try (Shmem shmem = Shmem.init()) {
            int me = shmem.myPe();
            long pes = shmem.nPes();
            DoubleArray source = shmem.allocDoubles(LENGTH);
            DoubleArray dest = shmem.allocDoubles(LENGTH);
            double[] terms = new double[LENGTH];
            for (int i = 0; i < LENGTH; i++) {
                terms[i] = me + i;
            }
            source.set(0, terms);
            dest.fill(0);
            shmem.barrierAll();
            long start = System.nanoTime();
            for (int i = 0; i < calls; i++) {
                shmem.world().reduce(Op.SUM, dest, source);
            }
            long nanos = System.nanoTime() - start;
            double[] sums = dest.toArray();
            for (int i = 0; i < LENGTH; i++) {
                long expected = pes * (pes - 1) / 2 + pes * i;
                if (sums[i] != (double) expected) {
                    throw new AssertionError("element " + i + " is wrong");
                }
            }
            if (me == 0) {
                System.out.println("nanos\t" + nanos);
            }
        }
    }
}
