import java.util.Arrays;
import java.util.SplittableRandom;
import org.jshmem.IntArray;
import org.jshmem.Shmem;
import org.jshmem.StoreCounter;

/**
 * A wavefront pipeline on signalling stores: the edit distance of two random DNA sequences.
 *
 * <p>Each cell of the table needs those to its left and above. Each PE holds a strip of columns. When it has done a
 * block of rows, it stores their last cells into the next PE, whose counter tells it how many bytes have come. So all
 * PEs work at once, each a block behind the one before. The last row must equal a sequential run's.
 */
final class Wavefront {
    private static final String USAGE = """
            usage: shmemrun [-n PES] Wavefront.java [LENGTH]
              LENGTH is that of each sequence, 1 to 9999999, and 30000 by default.""";

    /** Rows in a block: more make for fewer waits, fewer let the last PE start sooner. */
    private static final int BLOCK = 32;

    private final Shmem shmem;
    private final int[] down;
    private final int[] across;

    private Wavefront(Shmem shmem, int length) {
        this.shmem = shmem;
        down = new SplittableRandom(1).ints(length, 0, 4).toArray();
        across = new SplittableRandom(2).ints(length, 0, 4).toArray();
    }

    public static void main(String[] args) {
        try (Shmem shmem = Shmem.init()) {
            if (args.length == 0) {
                new Wavefront(shmem, 30_000).run();
            } else if (args.length == 1 && args[0].matches("[1-9]\\d{0,6}")) {
                new Wavefront(shmem, Integer.parseInt(args[0])).run();
            } else if (shmem.myPe() == 0) {
                System.err.println(USAGE);
                shmem.globalExit(2);
            }
        }
    }

    private void run() {
        int length = across.length;
        IntArray leftEdge = shmem.allocInts(length);
        StoreCounter arrived = shmem.allocStoreCounter();

        long start = System.nanoTime();
        int[] lastRow = shmem.world().collect(sweepStrip(leftEdge, arrived));
        double micros = (System.nanoTime() - start) / 1e3;

        if (shmem.myPe() == 0) {
            if (!Arrays.equals(lastRow, sequential())) {
                throw new AssertionError("the last row differs from the sequential run's");
            }
            System.out.printf(
                    "Wavefront: %d letters, edit distance %d, %d PEs%n", length, lastRow[length - 1], shmem.nPes());
            System.out.printf("%.1f million cells/s%n", (double) length * length / micros);
            System.out.println("Equal to the sequential run");
        }
    }

    /** Returns this PE's part of the last row. Each row has its own place in the edge, so no store overwrites one. */
    private int[] sweepStrip(IntArray leftEdge, StoreCounter arrived) {
        int me = shmem.myPe();
        int first = (int) ((long) across.length * me / shmem.nPes());
        int end = (int) ((long) across.length * (me + 1) / shmem.nPes());
        int[] letters = Arrays.copyOfRange(across, first, end);
        int[] cells = new int[letters.length + 1]; // The cell of the left edge, then the strip.
        Arrays.setAll(cells, column -> first + column);
        int[] rightEdge = new int[BLOCK];

        for (int top = 0; top < down.length; top += BLOCK) {
            int rows = Math.min(BLOCK, down.length - top);
            if (me > 0) {
                arrived.await((long) rows * Integer.BYTES);
            }
            for (int row = top; row < top + rows; row++) {
                nextRow(cells, me > 0 ? leftEdge.get(row) : row + 1, down[row], letters);
                rightEdge[row - top] = cells[letters.length];
            }
            if (me < shmem.nPes() - 1) {
                leftEdge.on(me + 1).store(top, rightEdge, 0, rows, arrived);
            }
        }
        return Arrays.copyOfRange(cells, 1, cells.length);
    }

    private int[] sequential() {
        int[] cells = new int[across.length + 1];
        Arrays.setAll(cells, column -> column);
        for (int row = 0; row < down.length; row++) {
            nextRow(cells, row + 1, down[row], across);
        }
        return Arrays.copyOfRange(cells, 1, cells.length);
    }

    private static void nextRow(int[] cells, int edge, int letter, int[] letters) {
        int diagonal = cells[0];
        int left = edge;
        cells[0] = edge;
        for (int i = 0; i < letters.length; i++) {
            int above = cells[i + 1];
            int mismatch = Math.min(1, letter ^ letters[i]); // A branch on random letters would be mispredicted.
            left = Math.min(left + 1, Math.min(above + 1, diagonal + mismatch));
            cells[i + 1] = left;
            diagonal = above;
        }
    }
}
