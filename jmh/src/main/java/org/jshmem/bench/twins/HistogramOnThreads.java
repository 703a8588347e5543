package org.jshmem.bench.twins;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jshmem.bench.global.HistogramOnPes;

/** {@link HistogramOnPes} on one shared Java array. Arguments: THREADS BINS BLOCKS. */
public final class HistogramOnThreads {
    private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);

    private HistogramOnThreads() {}

    public static void main(String[] args) throws InterruptedException {
        Workers workers = new Workers(Integer.parseInt(args[0]));
        long[] counts = new long[Integer.parseInt(args[1])];
        long blocks = Long.parseLong(args[2]);
        AtomicLong taken = new AtomicLong();
        workers.printChecksum(me -> {
            for (long block = taken.getAndIncrement(); block < blocks; block = taken.getAndIncrement()) {
                count(block, counts);
            }
            workers.barrier();
            long checksum = 0;
            for (int i = workers.start(me, counts.length), end = workers.start(me + 1, counts.length); i < end; i++) {
                checksum += (i + 1L) * counts[i];
            }
            return checksum;
        });
    }

    private static void count(long block, long[] counts) {
        SplittableRandom random = new SplittableRandom(block);
        for (int i = 0; i < HistogramOnPes.SAMPLES_PER_BLOCK; i++) {
            long _ = (long) LONGS.getAndAdd(counts, HistogramOnPes.nextBin(random, counts.length), 1L);
        }
    }
}
