import java.util.Arrays;
import java.util.SplittableRandom;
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
            usage: shmemrun [-n PES] BucketSort.java [KEYS]
              KEYS is the number of keys on each PE, 1 to 999999999, and 4000000 by default.""";

    /** Each PE owns 2^16 values, so the counts of its final sort stay in the cache. */
    private static final int RANGE_BITS = 16;

    private static final int RANGE = 1 << RANGE_BITS;
    private static final int ROUNDS = 10;

    private final Shmem shmem;
    private final int[] keys;
    private final int[] grouped;
    private final IntArray inbox;
    private final LongArray reserved;

    private BucketSort(Shmem shmem, int count) {
        this.shmem = shmem;
        keys = new int[count];
        grouped = new int[count];
        inbox = shmem.allocInts(count + count / 8 + 1024); // Uniform keys stay far within this margin.
        reserved = shmem.allocLongs(1);
    }

    public static void main(String[] args) {
        String count = args.length == 0 ? "4000000" : String.join(" ", args);
        try (Shmem shmem = Shmem.init()) {
            if (count.matches("[1-9]\\d{0,8}")) {
                new BucketSort(shmem, Integer.parseInt(count)).run();
            } else if (shmem.myPe() == 0) {
                System.err.println(USAGE);
                shmem.globalExit(2);
            }
        }
    }

    private void run() {
        SplittableRandom random = new SplittableRandom(shmem.myPe());
        int bound = shmem.nPes() * RANGE;
        long nanos = 0;
        for (int round = 0; round <= ROUNDS; round++) {
            Arrays.setAll(keys, _ -> random.nextInt(bound));
            reserved.set(0, 0);
            shmem.barrierAll();
            long start = System.nanoTime();
            deliver();
            shmem.barrierAll();
            IntArray mine = inbox.slice(0, reserved.get(0));
            countingSort(mine);
            shmem.barrierAll();
            nanos += round == 0 ? 0 : System.nanoTime() - start; // The first round warms the JIT compiler up.
            check(mine);
        }
        if (shmem.myPe() == 0) {
            long total = (long) keys.length * shmem.nPes();
            System.out.printf("Bucket sort: %d keys, %d rounds, %d PEs%n", total, ROUNDS, shmem.nPes());
            System.out.printf("%.1f million keys/s%n", 1e3 * total * ROUNDS / nanos);
            System.out.println("In order, and no key was lost");
        }
    }

    private void deliver() {
        int nPes = shmem.nPes();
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
        for (int i = 0; i < nPes; i++) {
            int pe = (shmem.myPe() + i) % nPes; // Each PE starts with a different owner.
            int count = starts[pe + 1] - starts[pe];
            long place = reserved.on(pe).atomicFetchAdd(0, count);
            inbox.on(pe).put(place, grouped, starts[pe], count);
        }
    }

    private void countingSort(IntArray mine) {
        int lowest = shmem.myPe() * RANGE;
        int[] counts = new int[RANGE];
        for (long i = 0; i < mine.length(); i++) {
            counts[mine.get(i) - lowest]++;
        }
        long place = 0;
        for (int value = 0; value < RANGE; value++) {
            for (int i = 0; i < counts[value]; i++) {
                mine.set(place++, lowest + value);
            }
        }
    }

    /** The keys are in order and in range, and all PEs together have those they began with, by a sum of hashes. */
    private void check(IntArray mine) {
        long balance = Arrays.stream(keys).mapToLong(BucketSort::hash).sum();
        int previous = 0;
        for (long i = 0; i < mine.length(); i++) {
            int key = mine.get(i);
            if (key < previous || key >>> RANGE_BITS != shmem.myPe()) {
                throw new AssertionError("key " + key + " is out of place, at index " + i + " of PE " + shmem.myPe());
            }
            balance -= hash(key);
            previous = key;
        }
        if (shmem.world().reduce(Op.SUM, balance) != 0) {
            throw new AssertionError("the sorted keys are not those that were generated");
        }
    }

    private static long hash(int key) {
        return new SplittableRandom(key).nextLong();
    }
}
