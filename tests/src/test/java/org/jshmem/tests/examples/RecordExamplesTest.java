package org.jshmem.tests.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jshmem.tests.support.Effort;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code Join} and {@code MolecularDynamics}. */
class RecordExamplesTest {
    @Test
    void joinFindsWhoSpentMostInFilesFromASpreadsheet(@TempDir Path folder) throws IOException {
        long[] spent = new long[300];
        StringBuilder customers = new StringBuilder("\uFEFFid,name");
        StringBuilder orders = new StringBuilder("\uFEFFcustomer,cents");
        IntStream.range(0, spent.length).forEach(id -> customers.append("\r\n" + id + ",name " + id));
        SplittableRandom random = new SplittableRandom(1);
        for (int order = 0; order < 2000; order++) {
            int id = random.nextInt(spent.length);
            int cents = random.nextInt(1_000_000);
            spent[id] += cents;
            orders.append("\r\n" + id + "," + cents);
        }
        orders.append("\r\n" + spent.length + ",999999999\r\n"); // No customer has this number.
        List<String> expected = IntStream.range(0, spent.length)
                .boxed()
                .sorted(Comparator.comparingLong(id -> -spent[id]))
                .limit(10)
                .map(id -> "Total[name=name " + id + ", cents=" + spent[id] + "]")
                .toList();

        Path first = Files.writeString(folder.resolve("customers.csv"), customers);
        Path second = Files.writeString(folder.resolve("orders.csv"), orders);

        assertThat(Examples.job(3, "Join", first, second).run().assertHealthy().lines())
                .isEqualTo(expected);
    }

    @Test
    void joinPassesOverFurtherColumns(@TempDir Path folder) throws IOException {
        Path customers = Files.writeString(folder.resolve("customers.csv"), "id,name,city\n1,Bolts,\"Ely, UK\"\n");
        Path orders = Files.writeString(folder.resolve("orders.csv"), "customer,cents,product\n1,5,M8\n");

        assertThat(Examples.job(2, "Join", customers, orders)
                        .run()
                        .assertHealthy()
                        .lines())
                .containsExactly("Total[name=Bolts, cents=5]");
    }

    @Test
    void joinRefusesAQuotedNameThatItWouldCut(@TempDir Path folder) throws IOException {
        Path customers = Files.writeString(folder.resolve("customers.csv"), "id,name\n1,\"Bolts, Nuts\"\n");
        Path orders = Files.writeString(folder.resolve("orders.csv"), "customer,cents\n1,5\n");

        var result = Examples.job(2, "Join", customers, orders).run();

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("write names without quotes: \"Bolts");
    }

    @Test
    void theJoinStaysShort() throws IOException {
        assertThat(Files.readAllLines(Examples.SOURCES.resolve("Join.java"))).hasSizeLessThanOrEqualTo(25);
    }

    /** Ten atoms along an edge make four layers of cells, so some PEs have none, and some are not neighbours. */
    @Test
    void atomsMoveAlikeOnAnyNumberOfPes() {
        String alone = speeds(1);

        // Left as drawn, the speeds would have a mean of 1.60. The lattice takes up some of their energy.
        assertThat(alone).matches("Speeds: mean 1\\.[0-5]\\d+, variance 0\\.\\d+");
        for (int pes : Effort.FULL ? List.of(2, 3, 5, 8) : List.of(5)) {
            assertThat(speeds(pes)).isEqualTo(alone);
        }
    }

    private static String speeds(int pes) {
        List<String> lines = Examples.job(pes, "MolecularDynamics", 10, Effort.of(60, 300))
                .run()
                .assertHealthy()
                .lines();
        assertThat(lines.getFirst()).contains("1000 atoms");
        assertThat(lines.getLast()).startsWith("The energy is conserved");
        return lines.get(2);
    }
}
