package org.jshmem.bench.global;

import java.util.SplittableRandom;
import org.jshmem.GlobalLongs;
import org.jshmem.Op;
import org.jshmem.Shmem;

/** Counts random samples into a global array, by single atomics. Arguments: BINS BLOCKS. */
public final class HistogramOnPes {
    public static final int SAMPLES_PER_BLOCK = 1 << 16;

    private HistogramOnPes() {}

    public static void main(String[] args) {
        int bins = Integer.parseInt(args[0]);
        try (Shmem shmem = Shmem.init()) {
            GlobalLongs counts = shmem.allocGlobalLongs(bins);
            shmem.world().forEach(Long.parseLong(args[1]), block -> count(block, counts, bins));
            long checksum = 0;
            for (long i = counts.start(); i < counts.end(); i++) {
                checksum += (i + 1) * counts.get(i);
            }
            checksum = shmem.world().reduce(Op.SUM, checksum);
            if (shmem.myPe() == 0) {
                System.out.printf("Checksum %016x%n", checksum);
            }
        }
    }

    public static int nextBin(SplittableRandom random, int bins) {
        return (int) (((random.nextLong() >>> 32) * bins) >>> 32);
    }

    private static void count(long block, GlobalLongs counts, int bins) {
        SplittableRandom random = new SplittableRandom(block);
        for (int i = 0; i < SAMPLES_PER_BLOCK; i++) {
            counts.atomicAdd(nextBin(random, bins), 1);
        }
    }
}
