package org.jshmem.bench.cold;

import org.jshmem.Cmp;
import org.jshmem.LongArray;
import org.jshmem.Shmem;

/** Times a job's first round trips between PEs 0 and 1, and prints half of that. */
public final class FirstPingPongs {
    private FirstPingPongs() {}

    public static void main(String[] args) {
        int calls = Integer.parseInt(args[0]);
        try (Shmem shmem = Shmem.init()) {
            int me = shmem.myPe();
            LongArray ball = shmem.allocLongs(1);
            shmem.barrierAll();
            long start = System.nanoTime();
            for (int i = 1; me < 2 && i <= calls; i++) {
                if (me == 0) {
                    ball.on(1).put(0, i);
                }
                ball.waitUntil(0, Cmp.EQ, i);
                if (me == 1) {
                    ball.on(0).put(0, i);
                }
            }
            long nanos = System.nanoTime() - start;
            shmem.barrierAll();
            if (me == 0) {
                System.out.println("nanos\t" + nanos / 2);
            }
        }
    }
}
