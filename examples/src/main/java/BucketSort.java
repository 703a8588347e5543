import java.util.Arrays;
import org.jshmem.IntArray;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;

/**
 * An integer bucket sort in the manner of the ISx benchmark. Each PE starts with random keys, and ends with all the
 * keys of its own range, in order.
 *
 * <p>A PE groups its keys by owner. For each owner it then reserves room with one fetch-add, and delivers with one
 * bulk put. The receiver takes no part, and nobody exchanges counts beforehand.
 */
final class BucketSort {
    private static final String USAGE = """
            usage: shmemrun [-n PES] BucketSort.java [KEYS [ROUNDS]]
              KEYS is the number of keys on each PE, 1 to 999999999, and 4000000 by default.
              ROUNDS is the number of sorts, each of new keys: at least 1, and 10 by default.""";

    /** Each PE owns 2^16 values, so the counts of its final sort stay in the cache. */
    private static final int RANGE_BITS = 16;

    private static final int RANGE = 1 << RANGE_BITS;

    private final Shmem shmem;
    private final int[] keys;
    private final int[] grouped;
    private final int[] sorted;
    private final IntArray inbox;
    private final LongArray reserved;

    private BucketSort(Shmem shmem, int count) {
        this.shmem = shmem;
        keys = new int[count];
        grouped = new int[count];
        sorted = new int[count + count / 8 + 1024]; // Uniform keys stay far within this margin.
        inbox = shmem.allocInts(sorted.length);
        reserved = shmem.allocLongs(1);
    }

    public static void main(String[] args) {
        int[] numbers = {4_000_000, 10};
        for (int i = 0; i < Math.min(args.length, 2); i++) {
            numbers[i] = args[i].matches("\\d{1,9}") ? Integer.parseInt(args[i]) : -1;
        }
        try (Shmem shmem = Shmem.init()) {
            if (args.length <= 2 && numbers[0] >= 1 && numbers[1] >= 1) {
                new BucketSort(shmem, numbers[0]).run(numbers[1]);
            } else if (shmem.myPe() == 0) {
                System.err.println(USAGE);
                shmem.globalExit(2);
            }
        }
    }

    private void run(int rounds) {
        long nanos = 0;
        long checksum = 0;
        for (int round = 0; round < rounds; round++) {
            generate(((long) round * shmem.nPes() + shmem.myPe()) * keys.length, (long) shmem.nPes() * RANGE);
            long start = System.nanoTime();
            deliver();
            shmem.barrierAll();
            int count = (int) reserved.get(0);
            reserved.set(0, 0); // No PE delivers again before the sum in check.
            countingSort(count);
            nanos += System.nanoTime() - start;
            checksum += check(count);
        }
        checksum = shmem.world().reduce(Op.SUM, checksum);
        if (shmem.myPe() == 0) {
            long total = (long) keys.length * shmem.nPes();
            System.out.printf("Bucket sort: %d keys, %d rounds, %d PEs%n", total, rounds, shmem.nPes());
            System.out.printf("%.1f million keys/s%n", 1e3 * total * rounds / nanos);
            System.out.printf("Checksum %016x%n", checksum);
            System.out.println("In order, and no key was lost");
        }
    }

    private void generate(long first, long bound) {
        for (int i = 0; i < keys.length; i++) {
            keys[i] = (int) (((hash(first + i) >>> 32) * bound) >>> 32);
        }
    }

    private void deliver() {
        int nPes = shmem.nPes();
        int[] starts = groupByOwner(nPes);
        for (int i = 0; i < nPes; i++) {
            int pe = (shmem.myPe() + i) % nPes; // Each PE starts with a different owner.
            int count = starts[pe + 1] - starts[pe];
            long place = reserved.on(pe).atomicFetchAdd(0, count);
            inbox.on(pe).put(place, grouped, starts[pe], count);
        }
    }

    /** Returns where each owner's keys start in {@code grouped}, and then where the last one's end. */
    private int[] groupByOwner(int nPes) {
        int[] starts = new int[nPes + 1];
        for (int key : keys) {
            starts[(key >>> RANGE_BITS) + 1]++;
        }
        for (int pe = 0; pe < nPes; pe++) {
            starts[pe + 1] += starts[pe];
        }
        int[] next = starts.clone();
        for (int key : keys) {
            grouped[next[key >>> RANGE_BITS]++] = key;
        }
        return starts;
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

    /**
     * The keys are in order and in range, and all PEs together have those they began with, by a sum of hashes. Returns
     * this PE's part of that sum.
     */
    private long check(int count) {
        int me = shmem.myPe();
        int previous = 0;
        for (int i = 0; i < count; i++) {
            int key = sorted[i];
            if (key < previous || key >>> RANGE_BITS != me) {
                throw new AssertionError("key " + key + " is out of place, at index " + i + " of PE " + me);
            }
            previous = key;
        }
        long hashes = sumOfHashes(sorted, count);
        if (shmem.world().reduce(Op.SUM, sumOfHashes(keys, keys.length) - hashes) != 0) {
            throw new AssertionError("the sorted keys are not those that were generated");
        }
        return hashes;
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
