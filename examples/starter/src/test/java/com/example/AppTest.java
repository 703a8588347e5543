package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;

class AppTest {
    /** Runs on real processes: once as a job of one PE, and once on each PE of a job of three. */
    @ShmemTest(pes = {1, 3})
    void everyPeGetsPi(Shmem shmem) {
        assertEquals(Math.PI, App.pi(shmem, 1000), 1e-6);
    }
}
