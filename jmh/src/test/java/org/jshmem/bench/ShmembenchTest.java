package org.jshmem.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.bench.harness.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShmembenchTest {
    @TempDir
    Path folder;

    @Test
    void aBriefRunPassesTheChecksOfEveryMetricAndStoresItsFigures() throws IOException {
        Path file = folder.resolve("figures.json");

        Run run = shmembench("--brief", "--mixed", "-o", file.toString(), "all");

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out()).isEmpty();
        assertThat(run.err().lines()).isNotEmpty().allMatch(line -> line.matches("\\[\\d+/\\d+] [a-z0-9_ ]+"));
        Report report = new Gson().fromJson(Files.readString(file), Report.class);
        assertThat(report.machine().get("jdk").toString())
                .contains(Runtime.version().toString());
        assertThat(report.settings()).containsEntry("brief", true).containsEntry("mixed", true);
        List<String> expected = new ArrayList<>();
        for (Metric metric : Metric.values()) {
            expected.add(metric.id());
            // Without the start script there are no peers in C.
            metric.peers.stream()
                    .filter(peer -> !(peer instanceof Peer.InC) && !peer.equals(WholeProgram.MPI))
                    .forEach(peer -> expected.add(metric.idOf(peer)));
        }
        assertThat(report.results().stream().map(Result::metric).distinct()).containsExactlyElementsOf(expected);
        assertThat(report.results())
                .filteredOn(result -> result.metric().startsWith("stencil"))
                .extracting(Result::unit)
                .containsExactly("ns", "ns", "times stencil_array");
        assertThat(report.results()).allMatch(result -> result.value() > 0 && Double.isFinite(result.value()));
        assertThat(report.results())
                .filteredOn(result -> result.metric().equals("get_latency") && result.bytes() == 8)
                .extracting(Result::statistic)
                .containsExactly("median", "p50", "p99", "p99.9", "max", "samples");
    }

    @Test
    @EnabledIfSystemProperty(named = "jshmem.full", matches = "true", disabledReason = "only in a full run")
    void theChecksHoldOnAnOddNumberOfPesBesideABusyProcessThatEndsWithTheRun() {
        String metrics = "pingpong fetch_add_contended lock_unlock allreduce_8 allreduce_1m bcast_1m alltoall_64k "
                + "gups_batch cold_pingpong cold_allreduce_8 jacobi_256 jacobi_256_threads put_latency";

        Run run = shmembench(("-n 3 --brief --busy --max-mib 1 --format csv " + metrics).split(" ", -1));

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out().lines().skip(1).map(row -> row.split(",", -1)[1]).distinct())
                .containsExactly(("timer " + metrics).split(" ", -1));
        assertThat(ProcessHandle.current().children()).isEmpty();
    }

    @Test
    void aProfiledRunLeavesAProfileForEachJob() {
        Run run = shmembench("--brief", "--profile", folder.toString(), "get8", "hello");

        assertThat(run.out()).as(run.err()).contains("# profiled: true");
        assertThat(folder.resolve("get8/profile.json")).content().contains("\"GET\"");
        assertThat(folder.resolve("hello/profile.html")).isNotEmptyFile();
    }

    @Test
    void aJobThatFailsFailsTheCommandAndSaysWhy() {
        Run run = shmembench("--brief", "-J-XX:+NoSuchOption", "get8");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("NoSuchOption", "shmembench: the job for get8 failed");
        assertThat(run.out()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "-n=1, -n must be from 2 to 254",
        "-n=255, -n must be from 2 to 254",
        "-n=two, 'two'",
        "--format=xml, 'xml'",
        "--bind-to=socket, 'socket'",
        "--max-mib=0, at least 1",
        "--output=no/such/folder/a.csv, cannot write",
        "--output=., cannot write",
        "--fast, Unknown option",
        "put9, core: put8_quiet put8_rate"
    })
    void aWrongCommandLineIsRefusedBeforeAnythingRuns(String argument, String message) {
        Run run = shmembench(argument);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).startsWith("shmembench: ").contains(message);
        assertThat(run.out()).isEmpty();
    }

    @Test
    void theManualAndThePeersKnowTheSameMetrics() throws IOException {
        String manual = Files.readString(Path.of("../docs/shmembench.md"));
        String peers = Files.readString(Path.of("peers/run"));

        assertThat(Metric.values()).allMatch(metric -> manual.contains("`" + metric.id() + "`"));
        assertThat(Metric.values())
                .filteredOn(metric -> metric.hasFloor() && metric.plainForm() == metric)
                .extracting(Metric::id)
                .containsExactly(listIn(peers, "all=("));
        assertThat(Metric.values())
                .filteredOn(Metric::hasMpiCall)
                .extracting(Metric::id)
                .containsExactly(listIn(peers, "collectives=("));
    }

    @Test
    void aRatioIsToTheFastestPeer() {
        List<Result> figures =
                List.of(Result.median("a", 8, 6), Result.median("a_b", 8, 12), Result.median("a_c", 8, 4));

        assertThat(Jobs.withRatio(figures)).endsWith(new Result("a", 8, "ratio", 1.5, "times a_c"));
    }

    @Test
    void aTwinWithAnotherAnswerFailsTheRun() {
        Finished example = new Finished(0, "3 keys/s\nChecksum 0a\n", 1);
        Finished twin = new Finished(0, "Checksum 0b\n", 1);

        assertThatIOException()
                .isThrownBy(() -> WholeProgram.requireSameChecksum(example, twin, "program_sort_mpi"))
                .withMessageContainingAll("program_sort_mpi", "0a", "0b");
    }

    private static String[] listIn(String script, String opening) {
        int start = script.indexOf(opening) + opening.length();
        return script.substring(start, script.indexOf(')', start)).split("\\s+", -1);
    }

    private static Run shmembench(String... arguments) {
        return Run.of(Shmembench.commandLine(), arguments);
    }
}
