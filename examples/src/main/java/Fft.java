import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jshmem.Domain;
import org.jshmem.Shmem;
import org.jtransforms.fft.DoubleFFT_1D;

/**
 * The 2-D Fourier transform of a NumPy matrix, real or complex. Each PE has the library JTransforms transform whole rows,
 * in its block. Then the grid moves to a domain in which each PE has whole columns.
 *
 * <p>A complex value is a last axis of two doubles. {@code numpy.load(OUT).view(complex)[..., 0]} is {@code
 * numpy.fft.fft2(numpy.load(IN))}.
 */
final class Fft {
    private Fft() {}

    public static void main(String[] args) throws IOException {
        try (Shmem shmem = Shmem.init()) {
            if (args.length == 2) {
                transform(shmem, Path.of(args[0]), Path.of(args[1]));
            } else if (shmem.myPe() == 0) {
                System.err.println("usage: shmemrun [-n PES] -cp 'JTRANSFORMS_FOLDER/*' Fft.java IN.npy OUT.npy");
                shmem.globalExit(2);
            }
        }
    }

    private static void transform(Shmem shmem, Path in, Path out) throws IOException {
        long[] shape = shmem.world().shapeOf(in);
        if (shape.length != 2 && (shape.length != 3 || shape[2] != 2)) {
            throw new IOException(in + " is no matrix: its shape is " + Arrays.toString(shape));
        }
        Domain rows = shmem.allocDomain(Domain.shape(shape[0], shape[1], 2).parts(0, 1, 1));
        Domain columns = shmem.allocDomain(Domain.shape(shape[0], shape[1], 2).parts(1, 0, 1));
        double[] byRows = new double[rows.length()];
        double[] byColumns = new double[columns.length()];
        if (shape.length == 3) {
            rows.load(in, byRows);
        } else {
            loadReal(shmem.allocDomain(Domain.shape(shape).parts(0, 1)), in, byRows);
        }

        DoubleFFT_1D alongRow = new DoubleFFT_1D(shape[1]);
        for (int row = 0; row < rows.count(0); row++) {
            alongRow.complexForward(byRows, rows.index(row, 0, 0));
        }
        rows.redistribute(byRows, columns, byColumns);
        transformColumns(columns, byColumns);
        columns.save(out, byColumns);
    }

    /** Loads the real parts to the start of the block, and spreads them out from the end. */
    private static void loadReal(Domain real, Path in, double[] block) throws IOException {
        real.load(in, block);
        for (int i = real.length() - 1; i >= 0; i--) {
            block[2 * i] = block[i];
            block[2 * i + 1] = 0;
        }
    }

    /** JTransforms takes no stride, so each column passes through an array of its own. */
    private static void transformColumns(Domain columns, double[] block) {
        int height = columns.count(0);
        DoubleFFT_1D alongColumn = new DoubleFFT_1D(height);
        double[] line = new double[2 * height];
        for (int column = 0; column < columns.count(1); column++) {
            for (int row = 0; row < height; row++) {
                System.arraycopy(block, columns.index(row, column, 0), line, 2 * row, 2);
            }
            alongColumn.complexForward(line);
            for (int row = 0; row < height; row++) {
                System.arraycopy(line, 2 * row, block, columns.index(row, column, 0), 2);
            }
        }
    }
}
