package org.jshmem.bench.cold;

import org.jshmem.Shmem;

/** Times a job's first barriers. */
public final class FirstBarriers {
    private FirstBarriers() {}

    public static void main(String[] args) {
        int calls = Integer.parseInt(args[0]);
        try (Shmem shmem = Shmem.init()) {
            int me = shmem.myPe();
            shmem.barrierAll();
            long start = System.nanoTime();
            for (int i = 0; i < calls; i++) {
                shmem.barrierAll();
            }
            long nanos = System.nanoTime() - start;
            if (me == 0) {
                System.out.println("nanos\t" + nanos);
            }
        }
    }
}
