package org.jshmem.tests.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExamplesTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 8})
    void helloHearsFromEveryPe(int pes) {
        String out = run(pes, "Hello");

        assertThat(out.lines().filter(line -> line.contains("hello")).distinct())
                .hasSize(pes);
        assertThat(out).contains("add up to " + pes * (pes + 1) / 2 + ",");
    }

    @ParameterizedTest
    @CsvSource({"1, 14", "2, 14", "3, 14", "8, 14", "3, 1"})
    void gupsRestoresEveryWord(int pes, int scale) {
        assertThat(run(pes, "Gups", scale)).contains((4 << scale) + " updates", " GUP/s", "\n0 errors");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 8})
    void pingPongHitsTheBallTwiceInEachRound(int pes) {
        assertThat(run(pes, "PingPong", 1000)).contains(": 2000 hits", " ns one way");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 8})
    void jacobiEqualsTheSequentialRunWithUnevenBlocks(int pes) {
        assertThat(run(pes, "Jacobi", 13, 51)).contains(JacobiCheckpointTest.checksum(13, 51));
    }

    @Test
    void gupsLeavesTheTableThatTheStreamDefines() {
        long[] table = LongStream.range(0, 1 << 12).toArray();
        long random = 1;
        for (int i = 0; i < 4 * table.length; i++) {
            random = (random << 1) ^ (random < 0 ? 7 : 0);
            table[(int) random & (table.length - 1)] ^= random;
        }

        assertThat(run(3, "Gups", "--no-check", 12))
                .contains("Checksum %016x".formatted(LongStream.of(table).sum()))
                .doesNotContain("errors");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 8})
    void bucketSortLosesNoKey(int pes) {
        assertThat(run(pes, "BucketSort", 5000)).contains(5000 * pes + " keys", " keys/s", "In order");
    }

    @Test
    void bfsTraversesTheSameEdgesOnAnyNumberOfPes() {
        String alone = run(1, "Bfs", 12).lines().toList().getLast();

        assertThat(alone).matches("16 valid searches traversed 10\\d{5} edges"); // Nearly all 2^16, each time.
        assertThat(run(3, "Bfs", 12)).contains(" TEPS", alone);
        assertThat(run(8, "Bfs", 12)).contains(" TEPS", alone);
    }

    @Test
    void bfsIsValidAtScale20() {
        assumeTrue(Effort.FULL, "only in a full run");

        assertThat(run(3, "Bfs", 20)).contains("16 valid searches");
    }

    @ParameterizedTest
    @CsvSource({"1, 333", "3, 333", "8, 333", "3, 2"})
    void wavefrontFindsTheEditDistance(int pes, int length) {
        assertThat(run(pes, "Wavefront", length)).contains("edit distance " + editDistance(length) + ",", " cells/s");
    }

    @ParameterizedTest
    @CsvSource({
        "Hello, you",
        "Gups, 1G",
        "PingPong, 0",
        "Jacobi, 0",
        "BucketSort, 99999999999",
        "Bfs, --help",
        "ConjugateGradient, --help",
        "Wavefront, -5",
        "MolecularDynamics, 6",
        "WordCount, --help"
    })
    void aBadArgumentGetsOneUsageMessage(String example, String argument) {
        Outcome outcome = Examples.job(2, example, argument).run().assertStatus(2);

        assertThat(outcome.err()).containsOnlyOnce("usage: ").doesNotContain("\tat ");
        assertThat(outcome.out()).isEmpty();
    }

    /** Each fault is one edit of the example's source. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Gups       | 10   | indices, values, count)   | indices, values, count - 1) | were not restored
        BucketSort | 1000 | RANGE_BITS]++] = key      | RANGE_BITS]++] = key & ~1   | not those
        Bfs        | 10   | parents.set(v, neighbour) | parents.set(v, parents.get(v)) | leaves the tree
        MolecularDynamics | 7 | if (below != world.myPe()) | if (below < 0) | were not conserved
        Wavefront  | 99   | rightEdge[row - top] =    | rightEdge[0] =              | differs from the sequential
        """)
    void aWrongAnswerFailsTheJob(
            String example, String size, String right, String wrong, String complaint, @TempDir Path folder)
            throws IOException {
        String source = Files.readString(Examples.SOURCES.resolve(example + ".java"));
        assertThat(source).containsOnlyOnce(right);
        Path broken = Files.writeString(folder.resolve(example + ".java"), source.replace(right, wrong));

        Outcome outcome = Command.shmemrun("-n", 2, broken, size).run().assertStatus(1);

        assertThat(outcome.err()).contains(complaint);
    }

    private static String run(int pes, String example, Object... arguments) {
        assumeTrue(Effort.FULL || pes < 8 || example.equals("Bfs"), "only in a full run");
        return Examples.job(pes, example, arguments).run().assertHealthy().out();
    }

    /** The textbook recurrence, on the example's sequences. */
    private static int editDistance(int length) {
        int[] a = new SplittableRandom(1).ints(length, 0, 4).toArray();
        int[] b = new SplittableRandom(2).ints(length, 0, 4).toArray();
        int[][] table = new int[length + 1][length + 1];
        for (int i = 0; i <= length; i++) {
            for (int j = 0; j <= length; j++) {
                table[i][j] = i == 0 || j == 0
                        ? i + j
                        : Math.min(
                                table[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1),
                                Math.min(table[i - 1][j], table[i][j - 1]) + 1);
            }
        }
        return table[length][length];
    }
}
