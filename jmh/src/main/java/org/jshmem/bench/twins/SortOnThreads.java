package org.jshmem.bench.twins;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * The example {@code BucketSort}. A thread deals its keys into small buckets, and copies each full one to room that it
 * reserves in the owner's array. Arguments: THREADS KEYS ROUNDS.
 */
public final class SortOnThreads {
    private static final int RANGE_BITS = 16;
    private static final int RANGE = 1 << RANGE_BITS;
    private static final int BATCH = 2048;
    private static final int BUCKET = 2 * BATCH;

    /** Ints between counters that different threads write. */
    private static final int PADDING = 32;

    private final Workers workers;
    private final int count;
    private final int[][] inboxes;
    private final AtomicIntegerArray reserved;

    private SortOnThreads(Workers workers, int count) {
        this.workers = workers;
        this.count = count;
        this.inboxes = new int[workers.count][count + count / 8 + 1024];
        this.reserved = new AtomicIntegerArray(workers.count * PADDING);
    }

    public static void main(String[] args) throws InterruptedException {
        Workers workers = new Workers(Integer.parseInt(args[0]));
        SortOnThreads sort = new SortOnThreads(workers, Integer.parseInt(args[1]));
        workers.printChecksum(me -> sort.run(me, Integer.parseInt(args[2])));
    }

    private long run(int me, int rounds) {
        int[] keys = new int[count];
        int[] buckets = new int[workers.count * BUCKET + PADDING];
        int[] ends = new int[workers.count + PADDING];
        for (int owner = 0; owner < workers.count; owner++) {
            ends[owner] = owner * BUCKET;
        }
        long checksum = 0;
        for (int round = 0; round < rounds; round++) {
            generate(keys, ((long) round * workers.count + me) * count, (long) workers.count * RANGE);
            workers.barrier();
            deliverAll(keys, buckets, ends);
            workers.barrier();
            int mine = reserved.getAndSet(me * PADDING, 0);
            countingSort(inboxes[me], mine, me * RANGE);
            checksum += checksumOf(inboxes[me], mine);
        }
        return checksum;
    }

    private static void generate(int[] keys, long first, long bound) {
        for (int i = 0; i < keys.length; i++) {
            keys[i] = (int) (((hash(first + i) >>> 32) * bound) >>> 32);
        }
    }

    private void deliverAll(int[] keys, int[] buckets, int[] ends) {
        for (int from = 0; from < count; from += BATCH) {
            deal(keys, from, Math.min(from + BATCH, count), buckets, ends);
            deliverBucketsOf(BATCH, buckets, ends);
        }
        deliverBucketsOf(1, buckets, ends);
    }

    private static void deal(int[] keys, int from, int to, int[] buckets, int[] ends) {
        for (int i = from; i < to; i++) {
            int key = keys[i];
            buckets[ends[key >>> RANGE_BITS]++] = key;
        }
    }

    private void deliverBucketsOf(int atLeast, int[] buckets, int[] ends) {
        for (int owner = 0; owner < workers.count; owner++) {
            int length = ends[owner] - owner * BUCKET;
            if (length >= atLeast) {
                int place = reserved.getAndAdd(owner * PADDING, length);
                System.arraycopy(buckets, owner * BUCKET, inboxes[owner], place, length);
                ends[owner] = owner * BUCKET;
            }
        }
    }

    private static void countingSort(int[] mine, int count, int lowest) {
        int[] counts = new int[RANGE];
        for (int i = 0; i < count; i++) {
            counts[mine[i] - lowest]++;
        }
        for (int value = 0, place = 0; value < RANGE; place += counts[value++]) {
            Arrays.fill(mine, place, place + counts[value], lowest + value);
        }
    }

    private static long checksumOf(int[] sorted, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += sorted[i] ^ i;
        }
        return sum;
    }

    /** The nth random number of SplitMix64. */
    private static long hash(long n) {
        long z = n * 0x9e3779b97f4a7c15L;
        z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }
}
