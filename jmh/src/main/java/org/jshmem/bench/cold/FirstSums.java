package org.jshmem.bench.cold;

import org.jshmem.Op;
import org.jshmem.Shmem;

/** Times a job's first sums of one value. */
public final class FirstSums {
    private FirstSums() {}

    public static void main(String[] args) {
        int calls = Integer.parseInt(args[0]);
        try (Shmem shmem = Shmem.init()) {
            int me = shmem.myPe();
            long pes = shmem.nPes();
            shmem.barrierAll();
            long start = System.nanoTime();
            for (int i = 0; i < calls; i++) {
                long expected = pes * (pes - 1) / 2 + pes * i;
                if (shmem.world().reduce(Op.SUM, (double) (me + i)) != (double) expected) {
                    throw new AssertionError("sum " + i + " is wrong");
                }
            }
            long nanos = System.nanoTime() - start;
            if (me == 0) {
                System.out.println("nanos\t" + nanos);
            }
        }
    }
}
