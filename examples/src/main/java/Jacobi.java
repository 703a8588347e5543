import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;
import org.jshmem.Cmp;
import org.jshmem.DoubleArray;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;

/**
 * A 2-D Jacobi stencil: at each step every point becomes the mean of its four neighbours, inside a fixed border.
 *
 * <p>Each PE holds a band of rows, with a halo row above and below. It computes its outer rows first and puts them
 * into its neighbours' halos with a signal, so they have arrived by the time the inner rows are done. A PE waits for
 * its two neighbours only: the loop has no barrier. The result must equal a sequential run's, bit for bit.
 *
 * <p>The inner loop has two forms. The plain one uses {@code get} and {@code set}. The other uses the Vector API on the
 * arrays' memory segments, because the JIT compiler does not vectorise a stencil by itself.
 *
 * <p>A checkpoint holds the step and then all rows, with no trace of the bands. So any number of PEs can go on from it.
 */
final class Jacobi {
    private static final String USAGE = """
            usage: shmemrun [-n PES] Jacobi.java [--vector] [--no-check] [--checkpoint FILE] [SIZE [STEPS]]
              The grid has SIZE x SIZE points; SIZE is from PES to 32768, and 1024 by default.
              STEPS is at least 1, and 1000 by default.
              --vector computes with the Vector API.
              --no-check leaves out the sequential run, which takes longer than the parallel one.
              --checkpoint goes on from FILE if it exists, and saves to it every 1000 steps and after the last.""";

    private static final int STEPS_PER_CHECKPOINT = 1000;

    /** The points in 4 KiB. */
    private static final long PAGE = 512;

    /** The last step whose halo has come from each side. They are far apart, because two PEs write them. */
    private static final int FROM_ABOVE = 0;

    private static final int FROM_BELOW = 16;

    private final Shmem shmem;
    private final int me;
    private final int size;
    private final int width;
    private final int rows;
    private final boolean inVectors;
    private final LongArray arrived;

    /** Step s reads {@code bands[(s - 1) % 2]} and writes the other. */
    private final DoubleArray[] bands = new DoubleArray[2];

    private Jacobi(Shmem shmem, int size, boolean inVectors) {
        this.shmem = shmem;
        this.size = size;
        this.inVectors = inVectors;
        me = shmem.myPe();
        width = size + 2;
        rows = rowsOf(me);
        arrived = shmem.allocLongs(FROM_BELOW + 1);
        int length = at(Math.ceilDiv(size, shmem.nPes()) + 2);
        // The bands are half a page out of step: a load waits for a store to the same place in another page.
        long spacing = Math.ceilDiv(length, PAGE) * PAGE + PAGE / 2;
        DoubleArray both = shmem.allocDoubles(spacing + length);
        for (int i = 0; i < bands.length; i++) {
            bands[i] = both.slice(i * spacing, length);
            for (int row = 0; row < rows + 2; row++) {
                bands[i].set(at(row), initialRow(rowsAbove(me) + row));
            }
        }
    }

    public static void main(String[] args) throws IOException {
        List<String> words = new ArrayList<>(List.of(args));
        boolean inVectors = words.remove("--vector");
        boolean check = !words.remove("--no-check");
        Optional<Path> checkpoint = Optional.empty();
        int option = words.indexOf("--checkpoint");
        if (option >= 0 && option + 1 < words.size()) {
            checkpoint = Optional.of(Path.of(words.remove(option + 1)));
            words.remove(option);
        }
        int[] numbers = {1024, 1000};
        for (int i = 0; i < Math.min(words.size(), 2); i++) {
            numbers[i] = words.get(i).matches("\\d{1,9}") ? Integer.parseInt(words.get(i)) : -1;
        }
        try (Shmem shmem = Shmem.init()) {
            if (words.size() <= 2 && numbers[0] >= shmem.nPes() && numbers[0] <= 32768 && numbers[1] >= 1) {
                new Jacobi(shmem, numbers[0], inVectors).run(numbers[1], check, checkpoint);
            } else if (shmem.myPe() == 0) {
                System.err.println(USAGE);
                shmem.globalExit(2);
            }
        }
    }

    private void run(int steps, boolean check, Optional<Path> checkpoint) throws IOException {
        int done = checkpoint.isPresent() ? restore(checkpoint.get(), steps) : 0;
        shmem.barrierAll();
        long start = System.nanoTime();
        for (int step = done + 1; step <= steps; step++) {
            advance(step, bands[(step - 1) % 2], bands[step % 2]);
            if (checkpoint.isPresent() && (step % STEPS_PER_CHECKPOINT == 0 || step == steps)) {
                save(checkpoint.get(), step);
            }
        }
        shmem.barrierAll();
        double micros = (System.nanoTime() - start) / 1e3;

        long checksum = shmem.world().reduce(Op.SUM, sumOfBits(bands[steps % 2]));
        if (me == 0) {
            System.out.printf("Jacobi: %d x %d points, %d steps, %d PEs%n", size, size, steps, shmem.nPes());
            System.out.printf("%.1f million points/s%n", (double) size * size * (steps - done) / micros);
            System.out.printf("Checksum %016x%n", checksum);
            if (check) {
                compare(bands[steps % 2], sequential(steps));
                System.out.println("Equal to the sequential run");
            }
        }
    }

    /** This PE's rows. PE 0's part starts one point earlier, at a corner that no step reads: that holds the step. */
    private DoubleArray partOf(DoubleArray band) {
        int corner = me == 0 ? 1 : 0;
        return band.slice(at(1) - corner, rows * width + corner);
    }

    private void save(Path file, int step) throws IOException {
        DoubleArray part = partOf(bands[step % 2]);
        if (me == 0) {
            part.set(0, step);
        }
        shmem.world().save(file, part);
    }

    /** Returns the number of steps that the checkpoint has done. */
    private int restore(Path file, int steps) throws IOException {
        DoubleArray band = bands[0];
        try {
            shmem.world().load(file, partOf(band));
        } catch (NoSuchFileException firstRun) {
            return 0;
        }
        int done = shmem.world().broadcast((int) partOf(band).get(0), 0);
        if (done < 1 || done > steps) {
            throw new IOException(file + " holds step " + done + ", but this run has steps 1 to " + steps);
        }
        if (me == 0) {
            System.out.println("Restarting after step " + done);
        } else {
            band.on(me - 1).put(at(rowsOf(me - 1) + 1), band, at(1), width);
        }
        if (me < shmem.nPes() - 1) {
            band.on(me + 1).put(at(0), band, at(rows), width);
        }
        Collections.swap(Arrays.asList(bands), 0, done % 2); // Where the next step reads it.
        return done;
    }

    /**
     * A neighbour cannot overwrite a halo that is still needed: before its next step it waits for this one's signal,
     * which follows the only row that reads that halo.
     */
    private void advance(int step, DoubleArray from, DoubleArray to) {
        boolean hasAbove = me > 0;
        boolean hasBelow = me < shmem.nPes() - 1;
        relax(from, to, 1);
        relax(from, to, rows);
        if (hasAbove) {
            to.on(me - 1).putSignal(at(rowsOf(me - 1) + 1), to, at(1), width, arrived, FROM_BELOW, SignalOp.SET, step);
        }
        if (hasBelow) {
            to.on(me + 1).putSignal(at(0), to, at(rows), width, arrived, FROM_ABOVE, SignalOp.SET, step);
        }
        for (int row = 2; row < rows; row++) {
            relax(from, to, row);
        }
        if (hasAbove) {
            arrived.waitUntil(FROM_ABOVE, Cmp.GE, step);
        }
        if (hasBelow) {
            arrived.waitUntil(FROM_BELOW, Cmp.GE, step);
        }
    }

    private void relax(DoubleArray from, DoubleArray to, int row) {
        int first = at(row) + 1;
        int done = inVectors ? Vectors.relax(from.segment(), to.segment(), first, size, width) : 0;
        for (int i = first + done; i < first + size; i++) {
            double vertical = from.get(i - width) + from.get(i + width);
            double horizontal = from.get(i - 1) + from.get(i + 1);
            to.set(i, 0.25 * (vertical + horizontal));
        }
    }

    /** A class of its own, so that a plain run does not load the Vector API. */
    private static final class Vectors {
        private static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;

        /** Relaxes as many of {@code count} points as fill whole vectors, and returns their number. */
        static int relax(MemorySegment from, MemorySegment to, int first, int count, int width) {
            int points = SPECIES.loopBound(count);
            long point = Double.BYTES;
            long row = width * point;
            long end = (first + points) * point;
            for (long at = first * point; at < end; at += SPECIES.vectorByteSize()) {
                DoubleVector vertical = load(from, at - row).add(load(from, at + row));
                DoubleVector horizontal = load(from, at - point).add(load(from, at + point));
                vertical.add(horizontal).mul(0.25).intoMemorySegment(to, at, ByteOrder.nativeOrder());
            }
            return points;
        }

        private static DoubleVector load(MemorySegment band, long offset) {
            return DoubleVector.fromMemorySegment(SPECIES, band, offset, ByteOrder.nativeOrder());
        }
    }

    /** Exact, so it is the same for any number of PEs. */
    private long sumOfBits(DoubleArray band) {
        long sum = 0;
        for (int i = at(1); i < at(rows + 1); i++) {
            sum += Double.doubleToRawLongBits(band.get(i));
        }
        return sum;
    }

    private double[][] sequential(int steps) {
        double[][][] grids = new double[2][width][];
        for (double[][] grid : grids) {
            Arrays.setAll(grid, this::initialRow);
        }
        for (int step = 1; step <= steps; step++) {
            double[][] in = grids[(step - 1) % 2];
            double[][] out = grids[step % 2];
            for (int i = 1; i <= size; i++) {
                for (int j = 1; j <= size; j++) {
                    out[i][j] = 0.25 * ((in[i - 1][j] + in[i + 1][j]) + (in[i][j - 1] + in[i][j + 1]));
                }
            }
        }
        return grids[steps % 2];
    }

    private void compare(DoubleArray result, double[][] expected) {
        double[] actual = new double[width];
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            for (int row = 1; row <= rowsOf(pe); row++) {
                result.on(pe).get(at(row), actual);
                if (!Arrays.equals(actual, expected[rowsAbove(pe) + row])) {
                    throw new AssertionError("row " + row + " of PE " + pe + " differs from the sequential run");
                }
            }
        }
    }

    /** Uneven everywhere, so that a late or lost halo changes the result. */
    private double[] initialRow(int row) {
        double[] values = new double[width];
        for (int column = 0; column < width; column++) {
            values[column] = (31 * row + 17 * column) % 101;
        }
        return values;
    }

    private int at(int row) {
        return row * width;
    }

    private int rowsAbove(int pe) {
        return size * pe / shmem.nPes();
    }

    private int rowsOf(int pe) {
        return rowsAbove(pe + 1) - rowsAbove(pe);
    }
}
