package org.jshmem.tests.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.internal.file.NpyHeader;
import org.jshmem.internal.file.NpyType;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The matrix has 2 on its diagonal and -1 beside it. In the tables, a semicolon ends a line. */
class ConjugateGradientTest {
    private static final String BANNER = "%%MatrixMarket matrix coordinate real ";

    /** The file, and what its refusal says. The first two are those of a quick run. */
    private static final List<List<String>> ALL_REFUSALS = List.of(
            List.of(BANNER + "symmetric;2 2 3;1 1 2;2 1 -1;2 2 2,5", "'2 2 2,5' is not a row and a column"),
            List.of(BANNER + "general;2 2 3;1 1 2;2 1 -1;2 2 2", "not symmetric"),
            List.of(BANNER + "symmetric;2 2 3;1 1 2;2 1 -1", "2 entries, but its header says 3"),
            List.of(BANNER + "symmetric;2 2 4;1 1 2;2 1 -1;1 2 -1;2 2 2", "both triangles"),
            List.of(BANNER + "symmetric;2 2 2;0 0 2;1 1 2", "from 1 to 2"),
            List.of(BANNER + "symmetric;2 2 3;1 1 1;2 1 -3;2 2 1", "not positive definite"),
            List.of(BANNER + "general;2 3 1;1 1 2", "as many columns"),
            List.of("%%MatrixMarket matrix coordinate pattern general;1 1 1;1 1", "'real' or 'integer'"),
            List.of("1,1,2", "does not start with %%MatrixMarket"));

    static final List<List<String>> REFUSALS = ALL_REFUSALS.subList(0, Effort.of(2, ALL_REFUSALS.size()));

    @TempDir
    Path folder;

    /** For a right-hand side of ones, element i of 7, from 1, is i (8 - i) / 2. */
    @Test
    void itSolvesAFileAsWindowsAndFortranWriteItWithoutARace() throws IOException {
        StringBuilder text =
                new StringBuilder("\u00ef\u00bb\u00bf" + BANNER + "Symmetric;% by Andr\u00c3\u00a9;; 7 7\t13");
        for (int i = 1; i <= 7; i++) {
            text.append(";%d %d 2.0D+00".formatted(i, i)).append(i > 1 ? ";  %d\t%d -1 ".formatted(i, i - 1) : "");
        }
        Path matrix = write(text.append(";;").toString().replace(";", "\r;"));
        Path solution = folder.resolve("x.npy");

        Outcome job = Command.shmemrun(
                        List.of("-n", 3, "--check", "-cp", Command.ROOT.resolve("examples/target/classes")),
                        List.of("ConjugateGradient", matrix, ones(7), solution))
                .run();

        assertThat(job.assertHealthy().out()).startsWith("7 unknowns, 4 steps");
        byte[] saved = Files.readAllBytes(solution);
        double[] x = new double[7];
        ByteBuffer.wrap(saved, saved.length - 56, 56)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asDoubleBuffer()
                .get(x);
        assertThat(x).containsExactly(new double[] {3.5, 6, 7.5, 8, 7.5, 6, 3.5}, within(1e-9));
    }

    @Test
    void withMorePesThanRowsItFindsTheOnesAgain() throws IOException {
        Path matrix = write("%%MatrixMarket matrix coordinate integer general;2 2 4;1 1 2;1 2 -1;2 1 -1;2 2 2");

        assertThat(Examples.job(3, "ConjugateGradient", matrix)
                        .run()
                        .assertHealthy()
                        .out())
                .startsWith("2 unknowns, 1 steps, |x| = 1.41421,");
    }

    @ParameterizedTest
    @FieldSource("REFUSALS")
    void whatItCannotSolveItSaysOnce(List<String> fileAndCause) throws IOException {
        Outcome job = Examples.job(2, "ConjugateGradient", write(fileAndCause.getFirst()))
                .run();

        assertThat(job.assertStatus(1).err()).containsOnlyOnce(fileAndCause.getLast());
        assertThat(job.out()).isEmpty();
    }

    private Path write(String text) throws IOException {
        return Files.writeString(folder.resolve("a.mtx"), text.replace(';', '\n'), ISO_8859_1);
    }

    private Path ones(int count) throws IOException {
        ByteBuffer file = ByteBuffer.allocate(128 + count * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        file.put(NpyHeader.format(NpyType.FLOAT64, count));
        while (file.hasRemaining()) {
            file.putDouble(1);
        }
        return Files.write(folder.resolve("b.npy"), file.array());
    }
}
