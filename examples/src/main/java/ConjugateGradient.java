import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.GlobalDoubles;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.Team;

/**
 * Solves A x = b by conjugate gradients, for a symmetric, positive definite matrix in a Matrix Market file. Each PE has
 * the rows of its share of a global array, through which it reads the other PEs' parts of a vector.
 */
final class ConjugateGradient {
    private static final String USAGE = "usage: shmemrun [-n PES] ConjugateGradient.java A.mtx [B.npy X.npy]\n"
            + "Without B, it solves for a right-hand side whose solution is all ones.";
    private static final double TOLERANCE = 1e-10;
    private static final Pattern SPACES = Pattern.compile("\\s+");

    record Entry(long row, long column, double value) {}

    /** The lines before the entries. */
    record Header(int lines, boolean oneTriangle, long size, long entries) {}

    private final Team world;
    private final GlobalDoubles vector;
    private final int count;

    /** This PE's entries. Rows count from its first, and columns from the matrix's. */
    private final int[] rows;

    private final long[] columns;
    private final double[] values;
    private final double[] operands;
    private final double[] diagonal;

    private ConjugateGradient(Team world, GlobalDoubles vector, List<Entry> entries) {
        this.world = world;
        this.vector = vector;
        count = Math.toIntExact(vector.end() - vector.start());
        rows = entries.stream().mapToInt(e -> (int) (e.row - vector.start())).toArray();
        columns = entries.stream().mapToLong(Entry::column).toArray();
        values = entries.stream().mapToDouble(Entry::value).toArray();
        operands = new double[values.length];
        diagonal = new double[count];
        for (int k = 0; k < rows.length; k++) {
            diagonal[rows[k]] += columns[k] == vector.start() + rows[k] ? values[k] : 0;
        }
    }

    public static void main(String[] args) {
        try (Shmem shmem = Shmem.init()) {
            boolean usable = (args.length == 1 || args.length == 3) && !args[0].startsWith("-");
            try {
                require(usable, USAGE);
                read(shmem, Path.of(args[0])).run(args);
            } catch (IOException e) { // All PEs have the same.
                if (shmem.myPe() == 0) {
                    System.err.println(usable ? "Cannot solve " + args[0] + ": " + e.getMessage() : USAGE);
                    shmem.globalExit(usable ? 1 : 2);
                }
            }
        }
    }

    private void run(String[] args) throws IOException {
        requireSuitableMatrix();
        double[] b = multiply(each(_ -> 1));
        if (args.length == 3) {
            vector.load(Path.of(args[1]));
            vector.get(vector.start(), b, 0, count);
        }
        double[] x = new double[count];
        long steps = solve(b, x);
        double[] product = multiply(x); // It leaves x in the global array.
        double[] residual = each(i -> b[i] - product[i]);
        double relative = Math.sqrt(dot(residual, residual) / Math.max(dot(b, b), Double.MIN_VALUE));
        double length = Math.sqrt(dot(x, x));
        if (args.length == 3) {
            vector.save(Path.of(args[2]));
        }
        if (world.myPe() == 0) {
            System.out.printf(
                    Locale.ROOT,
                    "%d unknowns, %d steps, |x| = %.6g, residual %.1e%n",
                    vector.length(),
                    steps,
                    length,
                    relative);
        }
    }

    /** The diagonal is the preconditioner. Returns the number of steps. */
    private long solve(double[] b, double[] x) throws IOException {
        double[] residual = b.clone();
        double[] direction = new double[count];
        double enough = TOLERANCE * TOLERANCE * dot(b, b);
        require(Double.isFinite(enough), "the right-hand side is not finite, or too large to square");
        double previous = 1;
        long steps = 0;
        for (; dot(residual, residual) > enough; steps++) {
            require(steps < 100 * vector.length(), "it has not converged in " + steps + " steps");
            double[] scaled = each(i -> residual[i] / diagonal[i]);
            double current = dot(residual, scaled);
            for (int i = 0; i < count; i++) {
                direction[i] = scaled[i] + current / previous * direction[i];
            }
            double[] product = multiply(direction);
            double curvature = dot(direction, product);
            require(curvature > 0, "the matrix is not positive definite");
            for (int i = 0; i < count; i++) {
                x[i] += current / curvature * direction[i];
                residual[i] -= current / curvature * product[i];
            }
            previous = current;
        }
        return steps;
    }

    /** Takes this PE's part of a vector, and returns its part of the product. */
    private double[] multiply(double[] mine) {
        vector.set(vector.start(), mine, 0, count);
        world.barrier();
        vector.gather(columns, operands, 0, columns.length); // Across hosts, each get would be a round trip.
        world.barrier();
        double[] product = new double[count];
        for (int k = 0; k < rows.length; k++) {
            product[rows[k]] += values[k] * operands[k];
        }
        return product;
    }

    private double dot(double[] a, double[] b) {
        return world.reduce(
                Op.SUM, IntStream.range(0, count).mapToDouble(i -> a[i] * b[i]).sum());
    }

    private double[] each(IntToDoubleFunction element) {
        return IntStream.range(0, count).mapToDouble(element).toArray();
    }

    /** For random u and v, u · A v equals v · A u only if A is symmetric. */
    private void requireSuitableMatrix() throws IOException {
        long unfit = IntStream.range(0, count).filter(i -> diagonal[i] <= 0).count();
        require(world.reduce(Op.SUM, unfit) == 0, "the matrix is not positive definite: its diagonal is not positive");
        SplittableRandom random = new SplittableRandom(world.myPe());
        double[] u = each(i -> random.nextDouble(-1, 1) / Math.sqrt(diagonal[i]));
        double[] v = each(i -> random.nextDouble(-1, 1) / Math.sqrt(diagonal[i]));
        double difference = dot(u, multiply(v)) - dot(v, multiply(u));
        require(Math.abs(difference) < 1e-9 * Math.sqrt((double) vector.length()), "the matrix is not symmetric");
    }

    /** Each PE parses a part of the file, and sends each entry to the owner of its row. */
    private static ConjugateGradient read(Shmem shmem, Path file) throws IOException {
        Team world = shmem.world();
        require(world.reduce(Op.AND, Files.isRegularFile(file)), "there is no such file, or not on every host");
        Header header = readHeader(file);
        List<Entry> entries = new ArrayList<>();
        String problem = "";
        try (Stream<String> lines = world.lines(file, header.lines)) {
            lines.filter(line -> !isComment(line)).forEach(line -> entries.add(parse(line, header.size)));
        } catch (IllegalArgumentException | UncheckedIOException e) {
            problem = String.valueOf(e.getMessage());
        }
        for (String ofOnePe : world.fcollect(problem)) {
            require(ofOnePe.isEmpty(), ofOnePe);
        }
        long found = world.reduce(Op.SUM, entries.size());
        require(found == header.entries, "it has " + found + " entries, but its header says " + header.entries);
        if (header.oneTriangle) {
            List<Entry> mirrored = entries.stream()
                    .filter(e -> e.row != e.column)
                    .map(e -> new Entry(/* row= */ e.column, /* column= */ e.row, e.value))
                    .toList();
            long triangles =
                    mirrored.stream().mapToLong(e -> e.row < e.column ? 1 : 2).reduce(0, (a, b) -> a | b);
            require(world.reduce(Op.OR, triangles) != 3, "it has both triangles: change 'symmetric' to 'general'");
            entries.addAll(mirrored);
        }
        GlobalDoubles vector = shmem.allocGlobalDoubles(header.size);
        return new ConjugateGradient(world, vector, world.route(Entry.class, entries, e -> vector.owner(e.row)));
    }

    /** Latin-1 reads any bytes, so that a file of another kind is refused by its first line. */
    private static Header readHeader(Path file) throws IOException {
        try (BufferedReader in = Files.newBufferedReader(file, ISO_8859_1)) {
            String banner = String.valueOf(in.readLine()).strip().toLowerCase(Locale.ROOT);
            require(
                    banner.contains("%%matrixmarket"),
                    "it does not start with %%MatrixMarket: give an unpacked .mtx in UTF-8");
            require(
                    banner.matches(
                            ".*%%matrixmarket\\s+matrix\\s+coordinate\\s+(real|double|integer)\\s+(general|symmetric)"),
                    "its first line must say 'matrix coordinate', 'real' or 'integer', and 'general' or 'symmetric'");
            int lines = 2;
            String line = in.readLine();
            for (; line != null && isComment(line); line = in.readLine()) {
                lines++;
            }
            String[] sizes = SPACES.split(String.valueOf(line).strip(), -1);
            require(
                    sizes.length == 3 && String.join(" ", sizes).matches("([1-9]\\d{0,11}) \\1 \\d{1,18}"),
                    "line " + lines + " must give the rows, as many columns, and the entries");
            return new Header(lines, banner.endsWith("symmetric"), Long.parseLong(sizes[0]), Long.parseLong(sizes[2]));
        }
    }

    private static Entry parse(String line, long size) {
        String[] words = SPACES.split(line.strip(), -1);
        try {
            if (words.length == 3) {
                long row = Long.parseLong(words[0]);
                long column = Long.parseLong(words[1]);
                double value =
                        Double.parseDouble(words[2].replace('D', 'E').replace('d', 'e')); // As Fortran writes it.
                if (Math.min(row, column) >= 1 && Math.max(row, column) <= size && Double.isFinite(value)) {
                    return new Entry(row - 1, column - 1, value);
                }
            }
        } catch (NumberFormatException _) {
            // Refused below, with the form that is expected.
        }
        throw new IllegalArgumentException(
                "'%.60s' is not a row and a column from 1 to %d, and a number such as 1.5".formatted(line, size));
    }

    private static boolean isComment(String line) {
        return line.isBlank() || line.stripLeading().startsWith("%");
    }

    private static void require(boolean holds, String problem) throws IOException {
        if (!holds) {
            throw new IOException(problem);
        }
    }
}
