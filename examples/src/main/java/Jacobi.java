import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jshmem.Domain;
import org.jshmem.Op;
import org.jshmem.Shmem;

/** At each step every point becomes the mean of its four neighbours. Any number of PEs can go on from a checkpoint. */
final class Jacobi {
    public static void main(String[] args) throws IOException {
        try (Shmem shmem = Shmem.init()) {
            if (args.length <= 3 && Stream.of(args).limit(2).allMatch(word -> word.matches("[1-9]\\d{0,8}"))) {
                int size = args.length > 0 ? Integer.parseInt(args[0]) : 1024;
                run(shmem, size, args.length > 1 ? Integer.parseInt(args[1]) : 1000, args.length > 2 ? args[2] : "");
            } else if (shmem.myPe() == 0) {
                System.err.println("usage: shmemrun [-n PES] Jacobi.java [SIZE [STEPS [FOLDER_FOR_CHECKPOINTS]]]");
                shmem.globalExit(2);
            }
        }
    }

    private static void run(Shmem shmem, int size, int steps, String folder) throws IOException {
        Domain grid = shmem.allocDomain(Domain.shape(size, size).halo(1));
        int width = grid.stride(0);
        double[][] u = new double[2][grid.length()]; // Step s reads u[(s - 1) % 2], and writes the other.
        for (int i = 0; i < grid.length(); i++) { // The halos too: beyond the grid they are its fixed border.
            u[0][i] = u[1][i] = Math.floorMod(31 * (grid.start(0) + i / width) + 17 * (grid.start(1) + i % width), 101);
        }
        int done = shmem.world().broadcast(shmem.myPe() == 0 && !folder.isEmpty() ? lastSaved(folder, steps) : 0, 0);
        if (done > 0) {
            grid.load(Path.of(folder, "step-" + done + ".npy"), u[done % 2]);
        }
        for (int step = done + 1, saved = done; step <= steps; step++) {
            grid.exchange(u[(step - 1) % 2]);
            for (int row = 0; row < grid.count(0); row++) {
                relax(u[(step - 1) % 2], u[step % 2], grid.index(row, 0), grid.count(1), width);
            }
            if (!folder.isEmpty() && (step % 1000 == 0 || step == steps)) {
                grid.save(Path.of(folder, "step-" + step + ".npy"), u[step % 2]);
                Files.deleteIfExists(Path.of(folder, "step-" + saved + ".npy"));
                saved = step;
            }
        }
        long bits = 0; // Their sum is exact, and so the same on any number of PEs.
        for (int i = 0; i < grid.count(0) * grid.count(1); i++) {
            bits += Double.doubleToRawLongBits(u[steps % 2][grid.index(i / grid.count(1), i % grid.count(1))]);
        }
        long checksum = shmem.world().reduce(Op.SUM, bits);
        if (shmem.myPe() == 0) {
            System.out.printf("From step %d to %d%nChecksum %016x%n", done, steps, checksum);
        }
    }

    private static void relax(double[] from, double[] to, int first, int count, int width) {
        for (int i = first; i < first + count; i++) {
            to[i] = 0.25 * ((from[i - width] + from[i + width]) + (from[i - 1] + from[i + 1]));
        }
    }

    private static int lastSaved(String folder, int steps) throws IOException {
        try (Stream<Path> files = Files.list(Files.createDirectories(Path.of(folder)))) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .filter(name -> name.matches("step-\\d{1,9}\\.npy"))
                    .mapToInt(name -> Integer.parseInt(name.replaceAll("\\D", "")))
                    .reduce(0, (last, step) -> step <= steps ? Math.max(last, step) : last);
        }
    }
}
