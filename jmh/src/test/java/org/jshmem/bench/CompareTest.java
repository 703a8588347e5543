package org.jshmem.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.jshmem.bench.Comparison.Row;
import org.jshmem.bench.harness.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class CompareTest {
    /** The machine is twice as slow in the second round, which no ratio may show. */
    private static final Comparison DRIFTING = new Comparison(
            "A <fast> & small machine.",
            List.of(
                    new Row(Metric.GET8, List.of(1.0, 2.0), List.of(1.0, 2.0), List.of(32.0, 64.0), List.of(0.5, 1.0)),
                    new Row(Metric.PUT_1M, List.of(2e4, 4e4), List.of(2e4, 4e4), List.of(1e4, 2e4), List.of(1e4, 2e4)),
                    new Row(
                            Metric.GUPS_BATCH,
                            List.of(1.0, 2.0),
                            List.of(1.0, 2.0),
                            List.of(9.0, 18.0),
                            List.of(1.0, 2.0)),
                    new Row(
                            Metric.HELLO,
                            List.of(8.0, 16.0),
                            List.of(9.0, 40.0),
                            List.of(4.0, 8.0),
                            List.of(1.0, 2.0))),
            List.of());

    @TempDir
    Path folder;

    @Test
    void ratiosAreFormedWithinARoundAndTheMeanLeavesOutStartUpAndTheBatchCall() {
        assertThat(DRIFTING.markdown())
                .contains("| `get8` | 1.50 (67%) | 48.0 (67%) | 0.750 (67%) | 0.0313 (0%) | 2.00 (0%) | 0.0313 |")
                .contains("| `put_1m` | 30,000 (67%) | 15,000 (67%) | 15,000 (67%) | 2.00 (0%) | 2.00 (0%) | 2.00 |")
                .contains("| `hello` | 12.0 (67%) | 6.00 (67%) | 1.50 (67%) | 2.00 (0%) | 8.00 (0%) | 5.00 |")
                .contains("| **Geometric mean of 2** | | | | 0.250 (0%) | 2.00 (0%) |");
    }

    @ParameterizedTest
    @CsvSource({
        "0.012345, 0.0123",
        "1, 1.00",
        "9.996, 10.0",
        "100, 100",
        "123456789, '123,000,000'",
        "1e9, '1,000,000,000'"
    })
    void figuresHaveThreeDigits(double value, String shown) {
        assertThat(Comparison.rounded(value)).isEqualTo(shown);
    }

    @Test
    void theChartDrawsAWinAndALossOnOppositeSidesOfOneToOneScale() throws Exception {
        NodeList shapes = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(Chart.of(DRIFTING))))
                .getElementsByTagName("rect");
        Element win = (Element) shapes.item(1);
        Element loss = (Element) shapes.item(2);

        assertThat(shapes.getLength()).as("the background, and five bars twice").isEqualTo(11);
        assertThat(number(win, "width") / number(loss, "width")).as("32 is 2⁵").isBetween(4.95, 5.05);
        assertThat(number(win, "x") + number(win, "width") - number(loss, "x")).isBetween(-0.2, 0.2);
        assertThat(win.getAttribute("fill")).isNotEqualTo(loss.getAttribute("fill"));
    }

    @Test
    void thePeersRunInTurnsWithJShmemAndAnotherGoesFirstInEachRound() throws IOException {
        Run run = compare("""
                echo "$*" >>"$0.log"
                echo noise
                if [ $1 = oshmem ]; then printf 'get8\\t40\\n'; else printf 'get8\\t0.5\\n'; fi
                """, "--rounds=2", "get8");

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out()).contains(" | 40.0 (0%) | 0.500 (0%) | ");
        assertThat(Files.readAllLines(folder.resolve("peers.log")))
                .containsExactly("oshmem 2 get8", "floor 2 get8", "floor 2 get8", "oshmem 2 get8");
        assertThat(folder.resolve("chart.svg")).content().contains(">get8<");
    }

    @ParameterizedTest
    @CsvSource({"40, 30", "30, 40"})
    void aCollectiveStandsBesideTheFasterOfOpenMpisTwoCalls(double oshmem, double mpi) {
        Rounds rounds = new Rounds(Metric.BARRIER);
        rounds.addAll(List.of(Result.median("barrier", 0, 10)));
        rounds.add(Rounds.OSHMEM, oshmem);
        rounds.add(Rounds.MPI, mpi);
        rounds.add(Rounds.FLOOR, 5);

        assertThat(new Comparison("", rounds.row().stream().toList(), rounds.pairings()).markdown())
                .contains(
                        "| `barrier` | 10.0 | 30.0 | 5.00 | 0.333 | 2.00 |", "`shmem_` | " + oshmem, "`MPI_` | " + mpi);
    }

    @Test
    void aBaselineIsAskedForTheMetricsThatItKnows() throws IOException {
        Path bin = Files.createDirectories(folder.resolve("old/bin"));
        script(bin.resolve("shmembench"), """
                [ "$1" != --help ] || exec echo core: get8 barrier
                echo "$*" >>"$0.log"
                echo 1,get8,8,median,1e9,ns,rest
                """);

        Run run = compare("exit 1", "--rounds=1", "--peers=none", "--baseline=" + bin.getParent(), "get8", "get8_on");

        assertThat(run.out()).as(run.err()).contains(" | Baseline | 1,000,000,000 | 0.0000");
        assertThat(bin.resolve("shmembench.log")).hasContent("--format=csv -n 2 get8");
        assertThat(folder.resolve("chart.svg")).doesNotExist();
    }

    @Test
    void aFigureFromAPeerThatFailedIsNotUsed() throws IOException {
        Run run = compare("printf 'get8\\t40\\n'; exit 3", "--rounds=1", "get8");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("'oshmem'", "status 3");
        assertThat(run.out()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "--rounds=0, get8, at least 1",
        "--rounds=1, alloc, the peers have no alloc",
        "--baseline=., get8, there is no shmembench"
    })
    void aWrongCommandLineIsRefused(String rounds, String metric, String message) throws IOException {
        Run run = compare("exit 1", rounds, metric);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message);
    }

    @ParameterizedTest
    @CsvSource({
        "-n=3, -n must be even",
        "--peers=floor, no floor across hosts",
        "--bind-to=core, --bind-to is for one host",
        "--baseline=., --baseline is for one host",
        "hello, measures only these: get8 fetch_add"
    })
    void whatCannotBeMeasuredAcrossHostsIsRefused(String argument, String message) {
        Run run = Run.of(Compare.commandLine(folder.resolve("peers"), "false"), "--hosts", argument);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message);
    }

    private Run compare(String peerScript, String... arguments) throws IOException {
        List<String> all = new ArrayList<>(List.of(arguments));
        all.addFirst("--svg=" + folder.resolve("chart.svg"));
        return Run.of(
                Compare.commandLine(script(folder.resolve("peers"), peerScript), null), all.toArray(String[]::new));
    }

    private static Path script(Path file, String text) throws IOException {
        Files.writeString(file, "#!/bin/sh\n" + text);
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private static double number(Element element, String attribute) {
        return Double.parseDouble(element.getAttribute(attribute));
    }
}
