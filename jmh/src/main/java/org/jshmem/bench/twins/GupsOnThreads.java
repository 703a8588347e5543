package org.jshmem.bench.twins;

/**
 * The example {@code Gups}. Each update goes in a bucket to the thread that owns its word, since plain xors overlap
 * their cache misses better than atomic ones. Arguments: THREADS SCALE.
 */
public final class GupsOnThreads {
    private static final long POLYNOMIAL = 0b111;
    private static final int BATCH = 1024;

    private final Workers workers;
    private final int threads;
    private final int scale;
    private final long words;

    /** By the round's parity, the sender and the owner: a number of updates, and then the updates. */
    private final long[][][][] buckets;

    @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the loads that fetch cache lines.
    private long fetched;

    private GupsOnThreads(Workers workers, int scale) {
        this.workers = workers;
        this.threads = workers.count;
        this.scale = scale;
        this.words = 1L << scale;
        this.buckets = new long[2][threads][threads][1 + BATCH];
    }

    public static void main(String[] args) throws InterruptedException {
        Workers workers = new Workers(Integer.parseInt(args[0]));
        workers.printChecksum(new GupsOnThreads(workers, Integer.parseInt(args[1]))::run);
    }

    private long run(int me) {
        long first = Math.ceilDiv(me * words, threads);
        long[] table = numbered(first, (int) (Math.ceilDiv((me + 1) * words, threads) - first));
        long random = streamAt(4 * first);
        for (long round = 0; round * BATCH < 4 * Math.ceilDiv(words, threads); round++) {
            long[][][] half = buckets[(int) (round % 2)];
            random = fill(half[me], random, Math.clamp(4L * table.length - round * BATCH, 0, BATCH));
            long phase = workers.arrive();
            apply(half[me][me], table, first);
            workers.await(phase);
            for (int sender = 0; sender < threads; sender++) {
                if (sender != me) {
                    apply(half[sender][me], table, first);
                }
            }
        }
        return sum(table);
    }

    private long fill(long[][] mine, long seed, int count) {
        for (long[] bucket : mine) {
            bucket[0] = 0;
        }
        long random = seed;
        for (int i = 0; i < count; i++) {
            random = next(random);
            long[] bucket = mine[(int) (((random & (words - 1)) * threads) >>> scale)];
            bucket[(int) ++bucket[0]] = random;
        }
        return random;
    }

    private void apply(long[] bucket, long[] table, long first) {
        int count = (int) bucket[0];
        long sum = 0;
        for (int i = 1; i <= count; i++) { // In place of a prefetch.
            sum += table[(int) ((bucket[i] & (words - 1)) - first)];
        }
        if (sum == Long.MAX_VALUE) { // A store each time would share a cache line among the threads.
            fetched = sum;
        }
        for (int i = 1; i <= count; i++) {
            table[(int) ((bucket[i] & (words - 1)) - first)] ^= bucket[i];
        }
    }

    private static long[] numbered(long first, int count) {
        long[] table = new long[count];
        for (int i = 0; i < count; i++) {
            table[i] = first + i;
        }
        return table;
    }

    private static long sum(long[] table) {
        long sum = 0;
        for (long word : table) {
            sum += word;
        }
        return sum;
    }

    private static long next(long random) {
        return (random << 1) ^ ((random >> 63) & POLYNOMIAL);
    }

    private static long streamAt(long position) {
        long power = 1;
        for (int bit = 62; bit >= 0; bit--) {
            long square = 0;
            for (int term = 63; term >= 0; term--) {
                square = next(square) ^ (((power >>> term) & 1) * power);
            }
            power = ((position >>> bit) & 1) == 0 ? square : next(square);
        }
        return power;
    }
}
