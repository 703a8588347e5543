package org.jshmem.tests.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.NumPy;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each run's checksum is compared with a sequential run's from step 1, so a wrong row, halo or step fails it. */
class JacobiCheckpointTest {
    @TempDir
    Path folder;

    @Test
    void itGoesOnFromAnOddOrEvenStepOnAnotherNumberOfPes() {
        assertGoesOn(2, 13, 0, 7);
        assertGoesOn(5, 13, 7, 12);
        assertGoesOn(4, 13, 12, 20);

        assertThat(folder.toFile().list()).containsExactly("step-20.npy");
        String script = """
                import numpy as np
                grid = np.load('step-20.npy')
                print(grid.shape, 'Checksum %016x' % grid.view('u8').sum(), grid[2, 11], sep='\\n')
                """;
        assertThat(NumPy.script(script).in(folder).run().assertHealthy().lines())
                .containsExactly("(13, 13)", checksum(13, 20), String.valueOf(sequential(13, 20)[3][12]));
    }

    /** The grid is large enough not to have settled by then, after which any step would give the same result. */
    @Test
    void itGoesOnFromWhereAKilledJobLastSaved() {
        try (Running job = jacobi(2, 300, 999_999_999).start()) {
            job.until("a checkpoint", () -> lastSaved() > 0);
            ProcessHandle.of(job.pid()).orElseThrow().destroyForcibly();
            job.await().assertStatus(137);
        }
        int saved = lastSaved();

        assertThat(saved % 1000).isZero();
        assertGoesOn(1, 300, saved, saved + 5);
    }

    @Test
    void aCheckpointThatDoesNotFitIsKept() throws IOException {
        assertGoesOn(1, 13, 0, 7);
        Path file = folder.resolve("step-7.npy");
        byte[] saved = Files.readAllBytes(file);

        assertThat(jacobi(2, 14, 9).run().assertStatus(1).err()).contains(file + ": its shape is (13, 13)");
        assertGoesOn(2, 13, 0, 6);
        assertThat(file).hasBinaryContent(saved);
    }

    /** What the example must print. */
    static String checksum(int size, int steps) {
        double[][] grid = sequential(size, steps);
        long sum = 0;
        for (int i = 1; i <= size; i++) {
            for (int j = 1; j <= size; j++) {
                sum += Double.doubleToRawLongBits(grid[i][j]);
            }
        }
        return "Checksum %016x".formatted(sum);
    }

    private static double[][] sequential(int size, int steps) {
        double[][][] grids = new double[2][size + 2][size + 2];
        for (int i = 0; i < size + 2; i++) {
            for (int j = 0; j < size + 2; j++) {
                grids[0][i][j] = grids[1][i][j] = (31 * i + 17 * j) % 101;
            }
        }
        for (int step = 1; step <= steps; step++) {
            double[][] in = grids[(step - 1) % 2];
            for (int i = 1; i <= size; i++) {
                for (int j = 1; j <= size; j++) {
                    grids[step % 2][i][j] = 0.25 * ((in[i - 1][j] + in[i + 1][j]) + (in[i][j - 1] + in[i][j + 1]));
                }
            }
        }
        return grids[steps % 2];
    }

    private void assertGoesOn(int pes, int size, int from, int to) {
        assertThat(jacobi(pes, size, to).run().assertHealthy().lines())
                .containsExactly("From step " + from + " to " + to, checksum(size, to));
    }

    private Command jacobi(int pes, int size, int steps) {
        return Examples.job(pes, "Jacobi", size, steps, folder);
    }

    private int lastSaved() {
        return Stream.of(folder.toFile().list())
                .filter(name -> name.endsWith(".npy"))
                .mapToInt(name -> Integer.parseInt(name.replaceAll("\\D", "")))
                .max()
                .orElse(0);
    }
}
