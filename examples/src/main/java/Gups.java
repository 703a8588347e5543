import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;

/**
 * HPC Challenge RandomAccess: xors a stream of random numbers into random words of one table that is spread over all
 * PEs, four updates for each word, and reports billions of updates a second (GUP/s).
 *
 * <p>Nearly every update misses the cache. A batch lets those misses overlap, which single atomics cannot. The
 * verifying pass repeats the updates one at a time, so it shows the difference, and must restore every word: the rules
 * allow 1% of errors, but atomic updates leave none.
 */
final class Gups {
    private static final String USAGE = """
            usage: shmemrun [-n PES] Gups.java [SCALE]
              The table has 2^SCALE words of 8 bytes in all. SCALE is 1 to 40, and 25 (256 MiB) by default.""";

    /** The stream is the powers of x, modulo x^64 + x^2 + x + 1 over GF(2). */
    private static final long POLYNOMIAL = 0b111;

    /** The rules let a process look at most 1,024 updates ahead. */
    private static final int BATCH = 1024;

    private final Shmem shmem;
    private final int scale;
    private final int nPes;
    private final long words;
    private final LongArray table;

    /** PE p holds the words from {@code firstWord[p]} up to {@code firstWord[p + 1]}. */
    private final long[] firstWord;

    private Gups(Shmem shmem, int scale) {
        this.shmem = shmem;
        this.scale = scale;
        nPes = shmem.nPes();
        words = 1L << scale;
        table = shmem.allocLongs(Math.ceilDiv(words, nPes));
        firstWord = new long[nPes + 1];
        for (int pe = 0; pe <= nPes; pe++) {
            firstWord[pe] = Math.ceilDiv(pe * words, nPes);
        }
    }

    public static void main(String[] args) {
        int scale = args.length == 0 ? 25 : args[0].matches("\\d{1,9}") ? Integer.parseInt(args[0]) : -1;
        try (Shmem shmem = Shmem.init()) {
            if (args.length <= 1 && scale >= 1 && scale <= 40) {
                new Gups(shmem, scale).run();
            } else if (shmem.myPe() == 0) {
                System.err.println(USAGE);
                shmem.globalExit(2);
            }
        }
    }

    private void run() {
        long first = firstWord[shmem.myPe()];
        long mine = firstWord[shmem.myPe() + 1] - first;
        for (long i = 0; i < mine; i++) {
            table.set(i, first + i);
        }
        long seed = streamAt(4 * first);

        double batched = gupsOf(() -> updateInBatches(seed, 4 * mine));
        double single = gupsOf(() -> updateSingly(seed, 4 * mine));

        long wrong = 0;
        for (long i = 0; i < mine; i++) {
            wrong += table.get(i) == first + i ? 0 : 1;
        }
        long errors = shmem.world().reduce(Op.SUM, wrong);
        if (shmem.myPe() == 0) {
            System.out.printf("RandomAccess: 2^%d words, %d updates, %d PEs%n", scale, 4 * words, nPes);
            System.out.printf("%.4f GUP/s in batches of %d (%.4f one at a time)%n", batched, BATCH, single);
            System.out.printf("%d errors%n", errors);
            if (errors != 0) {
                throw new AssertionError(errors + " words were not restored by the second pass");
            }
        }
    }

    private double gupsOf(Runnable pass) {
        shmem.barrierAll();
        long start = System.nanoTime();
        pass.run();
        shmem.barrierAll();
        return 4.0 * words / (System.nanoTime() - start);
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
        if (random != streamAt(4 * firstWord[shmem.myPe() + 1])) {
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
