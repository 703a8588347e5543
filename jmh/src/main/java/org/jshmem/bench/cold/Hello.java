package org.jshmem.bench.cold;

import org.jshmem.Shmem;

/** The smallest whole job, which the metric {@code hello} times from outside. */
public final class Hello {
    private Hello() {}

    public static void main(String[] args) {
        try (Shmem shmem = Shmem.init()) {
            shmem.barrierAll();
            shmem.barrierAll(); // The peers' shmem_finalize is a barrier too.
        }
    }
}
