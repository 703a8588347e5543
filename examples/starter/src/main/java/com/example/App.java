package com.example;

import org.jshmem.Op;
import org.jshmem.Shmem;

/** Computes pi as the area under 4 / (1 + x^2) from 0 to 1. */
public final class App {
    private App() {}

    public static void main(String[] args) {
        try (Shmem shmem = Shmem.init()) {
            double pi = pi(shmem, 10_000_000);
            if (shmem.myPe() == 0) {
                System.out.printf("pi is %.10f, say %d PEs%n", pi, shmem.nPes());
            }
        }
    }

    /** Collective: the PEs take the strips in turn, and all get the sum. */
    static double pi(Shmem shmem, int strips) {
        double area = 0;
        for (int strip = shmem.myPe(); strip < strips; strip += shmem.nPes()) {
            double x = (strip + 0.5) / strips;
            area += 4 / (1 + x * x) / strips;
        }
        return shmem.world().reduce(Op.SUM, area);
    }
}
