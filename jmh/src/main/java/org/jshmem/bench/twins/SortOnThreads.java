package org.jshmem.bench.twins;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The example {@code BucketSort}. A thread reserves room in each owner's array and writes its keys straight there.
 * Arguments: THREADS KEYS ROUNDS.
 */
public final class SortOnThreads {
    private static final int RANGE_BITS = 16;
    private static final int RANGE = 1 << RANGE_BITS;

    /** Ints between counters that different threads write. */
    private static final int PADDING = 32;

    private final Workers workers;
    private final int count;
    private final int[][] inboxes;
    private final AtomicIntegerArray reserved;
    private final AtomicLong balance = new AtomicLong();

    private SortOnThreads(Workers workers, int count) {
        this.workers = workers;
        this.count = count;
        this.inboxes = new int[workers.count][count + count / 8 + 1024];
        this.reserved = new AtomicIntegerArray(workers.count);
    }

    public static void main(String[] args) throws InterruptedException {
        Workers workers = new Workers(Integer.parseInt(args[0]));
        SortOnThreads sort = new SortOnThreads(workers, Integer.parseInt(args[1]));
        workers.printChecksum(me -> sort.run(me, Integer.parseInt(args[2])));
    }

    private long run(int me, int rounds) {
        int[] keys = new int[count];
        long checksum = 0;
        for (int round = 0; round < rounds; round++) {
            generate(keys, ((long) round * workers.count + me) * count, (long) workers.count * RANGE);
            deliver(keys);
            workers.barrier();
            int mine = reserved.getAndSet(me, 0);
            countingSort(inboxes[me], mine, me * RANGE);
            requireOrder(inboxes[me], mine, me);
            long sorted = sumOfHashes(inboxes[me], mine);
            balance.addAndGet(sumOfHashes(keys, count) - sorted);
            workers.barrier();
            if (balance.get() != 0) {
                throw new AssertionError("a key was lost");
            }
            checksum += sorted;
        }
        return checksum;
    }

    private static void generate(int[] keys, long first, long bound) {
        for (int i = 0; i < keys.length; i++) {
            keys[i] = (int) (((hash(first + i) >>> 32) * bound) >>> 32);
        }
    }

    private void deliver(int[] keys) {
        int[] next = new int[workers.count + PADDING];
        for (int key : keys) {
            next[key >>> RANGE_BITS]++;
        }
        for (int owner = 0; owner < workers.count; owner++) {
            next[owner] = reserved.getAndAdd(owner, next[owner]);
        }
        for (int key : keys) {
            inboxes[key >>> RANGE_BITS][next[key >>> RANGE_BITS]++] = key;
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

    private static void requireOrder(int[] mine, int count, int me) {
        int previous = 0;
        for (int i = 0; i < count; i++) {
            if (mine[i] < previous || mine[i] >>> RANGE_BITS != me) {
                throw new AssertionError("a key is out of place");
            }
            previous = mine[i];
        }
    }

    private static long sumOfHashes(int[] keys, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += hash(keys[i]);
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
