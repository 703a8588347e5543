import java.util.ArrayList;
import java.util.List;
import org.jshmem.Cmp;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;

/**
 * HPC Challenge RandomAccess: xors a stream of random numbers into random words of one table that is spread over all
 * PEs, four updates for each word, and reports billions of updates a second (GUP/s).
 *
 * <p>Nearly every update misses the cache, so the speed is in how many misses overlap. The first pass puts each update
 * into a bucket for the owner of its word, which applies it with a plain load and store. The second pass repeats the
 * updates as atomics, in which the owner takes no part: half in batches, and half one at a time. It must restore every
 * word: the rules allow 1% of errors, but neither pass makes any.
 */
final class Gups {
    private static final String USAGE = """
            usage: shmemrun [-n PES] Gups.java [--no-check] [SCALE]
              The table has 2^SCALE words of 8 bytes in all. SCALE is 1 to 40, and 25 (256 MiB) by default.
              --no-check leaves out the second pass.""";

    /** The stream is the powers of x, modulo x^64 + x^2 + x + 1 over GF(2). */
    private static final long POLYNOMIAL = 0b111;

    /** The rules let a process look at most 1,024 updates ahead. */
    private static final int BATCH = 1024;

    /** A bucket is its number of updates, and then the updates. */
    private static final int BUCKET = 1 + BATCH;

    /** Words between the signals of two senders, which keeps them in different cache lines. */
    private static final long SIGNAL_SPACING = 16;

    private final Shmem shmem;
    private final int me;
    private final int scale;
    private final int nPes;
    private final long words;
    private final LongArray table;

    /** PE p holds the words from {@code firstWord[p]} up to {@code firstWord[p + 1]}. */
    private final long[] firstWord;

    @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the loads that fetch cache lines.
    private long fetched;

    private Gups(Shmem shmem, int scale) {
        this.shmem = shmem;
        this.scale = scale;
        me = shmem.myPe();
        nPes = shmem.nPes();
        words = 1L << scale;
        table = shmem.allocLongs(Math.ceilDiv(words, nPes));
        firstWord = new long[nPes + 1];
        for (int pe = 0; pe <= nPes; pe++) {
            firstWord[pe] = Math.ceilDiv(pe * words, nPes);
        }
    }

    public static void main(String[] args) {
        List<String> rest = new ArrayList<>(List.of(args));
        boolean check = !rest.remove("--no-check");
        int scale = rest.isEmpty() ? 25 : rest.get(0).matches("\\d{1,9}") ? Integer.parseInt(rest.get(0)) : -1;
        try (Shmem shmem = Shmem.init()) {
            if (rest.size() <= 1 && scale >= 1 && scale <= 40) {
                new Gups(shmem, scale).run(check);
            } else if (shmem.myPe() == 0) {
                System.err.println(USAGE);
                shmem.globalExit(2);
            }
        }
    }

    private void run(boolean check) {
        long first = firstWord[me];
        long mine = firstWord[me + 1] - first;
        numberWords(first, mine);
        double rate = gupsOf(4 * words, () -> updateByOwners(streamAt(4 * first), 4 * mine));
        long checksum = shmem.world().reduce(Op.SUM, sumOfWords(mine));
        if (me == 0) {
            System.out.printf("RandomAccess: 2^%d words, %d updates, %d PEs%n", scale, 4 * words, nPes);
            System.out.printf("%.4f GUP/s through the owners%n", rate);
            System.out.printf("Checksum %016x%n", checksum);
        }
        if (check) {
            undo(first, mine);
        }
    }

    private void undo(long first, long mine) {
        double batched = gupsOf(2 * words, () -> updateInBatches(streamAt(4 * first), 2 * mine));
        double single = gupsOf(2 * words, () -> updateSingly(streamAt(4 * first + 2 * mine), 2 * mine));
        long wrong = 0;
        for (long i = 0; i < mine; i++) {
            wrong += table.get(i) == first + i ? 0 : 1;
        }
        long errors = shmem.world().reduce(Op.SUM, wrong);
        if (me == 0) {
            System.out.printf("%.4f GUP/s as atomics in batches of %d (%.4f one at a time)%n", batched, BATCH, single);
            System.out.printf("%d errors%n", errors);
            if (errors != 0) {
                throw new AssertionError(errors + " words were not restored by the second pass");
            }
        }
    }

    private void numberWords(long first, long count) {
        for (long i = 0; i < count; i++) {
            table.set(i, first + i);
        }
    }

    private long sumOfWords(long count) {
        long sum = 0;
        for (long i = 0; i < count; i++) {
            sum += table.get(i);
        }
        return sum;
    }

    private double gupsOf(long updates, Runnable pass) {
        shmem.barrierAll();
        long start = System.nanoTime();
        pass.run();
        shmem.barrierAll();
        return (double) updates / (System.nanoTime() - start);
    }

    private void updateByOwners(long seed, long updates) {
        // Two buckets from each PE, used in turns. A sender is never more than one round ahead, since it needs ours.
        LongArray inbox = shmem.allocLongs(2L * nPes * BUCKET);
        LongArray arrived = shmem.allocLongs(nPes * SIGNAL_SPACING);
        long[][] buckets = new long[nPes][BUCKET];
        long random = seed;
        long rounds = Math.ceilDiv(4 * table.length(), BATCH);
        for (long round = 1; round <= rounds; round++) {
            random = fill(buckets, random, Math.clamp(updates - (round - 1) * BATCH, 0, BATCH));
            exchange(buckets, inbox, arrived, round);
        }
        inbox.free();
        arrived.free();
    }

    /** Sends each PE its bucket, and applies those for this PE: first its own, while the others travel. */
    private void exchange(long[][] buckets, LongArray inbox, LongArray arrived, long round) {
        long half = round % 2 * nPes;
        for (int pe = 0; pe < nPes; pe++) {
            if (pe != me) {
                int length = 1 + (int) buckets[pe][0];
                long place = (half + me) * BUCKET;
                inbox.on(pe)
                        .putSignal(place, buckets[pe], 0, length, arrived, me * SIGNAL_SPACING, SignalOp.SET, round);
            }
        }
        apply(buckets[me]);
        for (int pe = 0; pe < nPes; pe++) {
            if (pe != me) {
                long place = (half + pe) * BUCKET;
                arrived.waitUntil(pe * SIGNAL_SPACING, Cmp.GE, round);
                inbox.get(place, buckets[pe], 0, 1 + (int) inbox.get(place));
                apply(buckets[pe]);
            }
        }
    }

    /** Sorts the next updates of the stream into the buckets, and returns the last. */
    private long fill(long[][] buckets, long seed, int count) {
        for (long[] bucket : buckets) {
            bucket[0] = 0;
        }
        long random = seed;
        for (int i = 0; i < count; i++) {
            random = next(random);
            long[] bucket = buckets[owner(random & (words - 1))];
            bucket[(int) ++bucket[0]] = random;
        }
        return random;
    }

    /** Java has no prefetch, but a loop that only loads does as well: its misses overlap more than those of updates. */
    private void apply(long[] bucket) {
        long first = firstWord[me];
        int count = (int) bucket[0];
        long sum = 0;
        for (int i = 1; i <= count; i++) {
            sum += table.get((bucket[i] & (words - 1)) - first);
        }
        fetched = sum;
        for (int i = 1; i <= count; i++) {
            long index = (bucket[i] & (words - 1)) - first;
            table.set(index, table.get(index) ^ bucket[i]);
        }
    }

    private void updateInBatches(long seed, long updates) {
        int[] pes = new int[BATCH];
        long[] indices = new long[BATCH];
        long[] values = new long[BATCH];
        long random = seed;
        for (long left = updates; left > 0; left -= BATCH) {
            int count = (int) Math.min(BATCH, left);
            for (int i = 0; i < count; i++) {
                random = next(random);
                long word = random & (words - 1);
                pes[i] = owner(word);
                indices[i] = word - firstWord[pes[i]];
                values[i] = random;
            }
            table.atomicUpdate(Op.XOR, pes, indices, values, count);
        }
    }

    private void updateSingly(long seed, long updates) {
        long random = seed;
        for (long i = 0; i < updates; i++) {
            random = next(random);
            long word = random & (words - 1);
            int pe = owner(word);
            table.on(pe).atomicXor(word - firstWord[pe], random);
        }
        if (random != streamAt(4 * firstWord[me + 1])) {
            throw new AssertionError("this PE's part of the stream does not end where the next one's begins");
        }
    }

    /** Works for any number of PEs, without a division. */
    private int owner(long word) {
        return (int) ((word * nPes) >>> scale);
    }

    private static long next(long random) {
        return (random << 1) ^ ((random >> 63) & POLYNOMIAL);
    }

    /** Jumps ahead to x^position, by squaring and multiplying. */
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
