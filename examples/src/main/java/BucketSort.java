import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jshmem.IntArray;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;

/**
 * An integer bucket sort in the manner of the ISx benchmark. Each PE starts with random keys, and ends with all the
 * keys of its own range, in order.
 *
 * <p>A PE deals its keys into a small bucket for each owner. When one is full, it reserves room at the owner with one
 * fetch-add, and delivers with one bulk put. The receiver takes no part, and nobody counts the keys beforehand.
 */
final class BucketSort {
    private static final String USAGE = """
            usage: shmemrun [-n PES] BucketSort.java [--no-check] [KEYS [ROUNDS]]
              KEYS is the number of keys on each PE, 1 to 999999999, and 4000000 by default.
              ROUNDS is the number of sorts, each of new keys: at least 1, and 10 by default.
              --no-check leaves out the check that the keys are in order and that none was lost.""";

    /** Each PE owns 2^16 values, so the counts of its final sort stay in the cache. */
    private static final int RANGE_BITS = 16;

    private static final int RANGE = 1 << RANGE_BITS;

    /** Enough keys to be worth a delivery, and few enough for the buckets to stay in the cache. */
    private static final int BATCH = 2048;

    /** A bucket that holds less than a batch has room for another. */
    private static final int BUCKET = 2 * BATCH;

    private final Shmem shmem;
    private final int nPes;
    private final int[] keys;
    private final int[] sorted;
    private final IntArray inbox;
    private final LongArray reserved;

    /** The keys for PE p are those from {@code p * BUCKET} up to {@code ends[p]}. */
    private final int[] buckets;

    private final int[] ends;

    private BucketSort(Shmem shmem, int count) {
        this.shmem = shmem;
        nPes = shmem.nPes();
        keys = new int[count];
        sorted = new int[count + count / 8 + 1024]; // Uniform keys stay far within this margin.
        inbox = shmem.allocInts(sorted.length);
        reserved = shmem.allocLongs(1);
        buckets = new int[nPes * BUCKET];
        ends = new int[nPes];
        for (int pe = 0; pe < nPes; pe++) {
            ends[pe] = pe * BUCKET;
        }
    }

    public static void main(String[] args) {
        List<String> words = new ArrayList<>(List.of(args));
        boolean check = !words.remove("--no-check");
        int[] numbers = {4_000_000, 10};
        for (int i = 0; i < Math.min(words.size(), 2); i++) {
            numbers[i] = words.get(i).matches("\\d{1,9}") ? Integer.parseInt(words.get(i)) : -1;
        }
        try (Shmem shmem = Shmem.init()) {
            if (words.size() <= 2 && numbers[0] >= 1 && numbers[1] >= 1) {
                new BucketSort(shmem, numbers[0]).run(numbers[1], check);
            } else if (shmem.myPe() == 0) {
                System.err.println(USAGE);
                shmem.globalExit(2);
            }
        }
    }

    private void run(int rounds, boolean check) {
        long nanos = 0;
        long checksum = 0;
        for (int round = 0; round < rounds; round++) {
            generate(((long) round * nPes + shmem.myPe()) * keys.length, (long) nPes * RANGE);
            shmem.barrierAll(); // Every inbox is empty again.
            long start = System.nanoTime();
            deliverAll();
            shmem.barrierAll();
            int count = (int) reserved.get(0);
            reserved.set(0, 0);
            countingSort(count);
            nanos += System.nanoTime() - start;
            checksum += checksumOf(count);
            if (check) {
                check(count);
            }
        }
        checksum = shmem.world().reduce(Op.SUM, checksum);
        if (shmem.myPe() == 0) {
            long total = (long) keys.length * nPes;
            System.out.printf("Bucket sort: %d keys, %d rounds, %d PEs%n", total, rounds, nPes);
            System.out.printf("%.1f million keys/s%n", 1e3 * total * rounds / nanos);
            System.out.printf("Checksum %016x%n", checksum);
            if (check) {
                System.out.println("In order, and no key was lost");
            }
        }
    }

    private void generate(long first, long bound) {
        for (int i = 0; i < keys.length; i++) {
            keys[i] = (int) (((hash(first + i) >>> 32) * bound) >>> 32);
        }
    }

    private void deliverAll() {
        for (int from = 0; from < keys.length; from += BATCH) {
            deal(from, Math.min(from + BATCH, keys.length));
            deliverBucketsOf(BATCH);
        }
        deliverBucketsOf(1);
    }

    private void deal(int from, int to) {
        for (int i = from; i < to; i++) {
            int key = keys[i];
            buckets[ends[key >>> RANGE_BITS]++] = key;
        }
    }

    private void deliverBucketsOf(int atLeast) {
        for (int pe = 0; pe < nPes; pe++) {
            int count = ends[pe] - pe * BUCKET;
            if (count >= atLeast) {
                long place = reserved.on(pe).atomicFetchAdd(0, count);
                inbox.on(pe).put(place, buckets, pe * BUCKET, count);
                ends[pe] = pe * BUCKET;
            }
        }
    }

    private void countingSort(int count) {
        int lowest = shmem.myPe() * RANGE;
        int[] counts = new int[RANGE];
        for (int i = 0; i < count; i++) {
            counts[inbox.get(i) - lowest]++;
        }
        for (int value = 0, place = 0; value < RANGE; place += counts[value++]) {
            Arrays.fill(sorted, place, place + counts[value], lowest + value);
        }
    }

    /** A sum that changes with the order of the keys. */
    private long checksumOf(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += sorted[i] ^ i;
        }
        return sum;
    }

    /** The keys are in order and in range, and all PEs together have those they began with, by a sum of hashes. */
    private void check(int count) {
        int me = shmem.myPe();
        int previous = 0;
        for (int i = 0; i < count; i++) {
            int key = sorted[i];
            if (key < previous || key >>> RANGE_BITS != me) {
                throw new AssertionError("key " + key + " is out of place, at index " + i + " of PE " + me);
            }
            previous = key;
        }
        if (shmem.world().reduce(Op.SUM, sumOfHashes(keys, keys.length) - sumOfHashes(sorted, count)) != 0) {
            throw new AssertionError("the sorted keys are not those that were generated");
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
