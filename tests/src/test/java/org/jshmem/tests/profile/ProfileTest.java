package org.jshmem.tests.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.profile.Programs.SLOW_PE;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Timeouts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void aKnownPatternGetsExactlyItsCountsAndBytesBack(int pes) throws IOException {
        Programs.run(pes, List.of("--profile", folder), "pattern").run().assertHealthy();

        List<String> expected = new ArrayList<>();
        for (int pe = 0; pe < pes; pe++) {
            String toNext = " " + pe + " " + (pe + 1) % pes;
            expected.addAll(List.of(
                    "ALLOC " + pe + " -1 1 8192",
                    "PUT" + toNext + " " + 100 * (pe + 1) + " " + 800 * (pe + 1),
                    "GET" + toNext + " 1 3",
                    "ATOMIC_FETCH_ADD " + pe + " 0 1 8",
                    "PUT_SIGNAL" + toNext + " 1 4000",
                    "WAIT " + pe + " -1 1 0",
                    "REDUCE " + pe + " -1 1 128",
                    "BARRIER " + pe + " -1 1 0"));
        }
        assertThat(json().get("formatVersion").getAsInt()).isEqualTo(1);
        assertThat(operations()).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(rows(json(), "messageSizes", "upToBytes", "count"))
                .containsExactly("4 " + pes, "8 " + (50 * pes * (pes + 1) + pes), "128 " + pes, "4096 " + pes);
        assertThat(pe(0).getAsJsonObject("waitTimes").get("count").getAsLong()).isEqualTo(4);
    }

    @Test
    void messagesAreInTheHeatMapAndAHandlersTimeIsTheProgramsOwn() throws IOException {
        Programs.run(1, List.of("--profile", folder), "messages").run().assertHealthy();

        assertThat(operations()).contains("SEND 0 0 2 108", "FINISH 0 -1 1 0", "HANDLE 0 -1 1 0", "PUT 0 0 2 32");
        assertThat(rows(pe(0), "waits", "operation", "unfinished")).contains("FINISH false");
        assertThat(pe(0).get("computingNanos").getAsLong()).isGreaterThan(2 * Programs.HANDLER_NANOS);
        assertThat(folder.resolve("profile.html")).content().contains("PE 0 to PE 0: 140 B");
    }

    @Test
    void thePartsOfAnAlltoallvAreInTheHeatMapAndCountAsMessagesOnce() throws IOException {
        Programs.run(2, List.of("--profile", folder), "ragged").run().assertHealthy();

        assertThat(operations())
                .filteredOn(row -> row.startsWith("ALLTOALLV"))
                .containsExactlyInAnyOrder(
                        "ALLTOALLV 0 -1 1 400",
                        "ALLTOALLV_PART 0 1 1 400",
                        "ALLTOALLV 1 -1 1 404",
                        "ALLTOALLV_PART 1 0 1 4",
                        "ALLTOALLV_PART 1 1 1 400");
        assertThat(rows(json(), "messageSizes", "upToBytes", "count")).containsExactly("4 1", "512 2");
        assertThat(rows(pe(0), "waits", "operation")).contains("ALLTOALLV");
        assertThat(folder.resolve("profile.html")).content().contains("PE 0 to PE 1: 400 B");
    }

    @Test
    void batchesAndGlobalArraysAreInTheHeatMapAndATasksTimeIsTheProgramsOwn() throws IOException {
        Outcome job =
                Programs.run(2, List.of("--profile", folder), "global").run().assertHealthy();

        assertThat(operations())
                .contains("PUT 0 1 1 8", "FOR_EACH 0 -1 1 0", "FOR_EACH 1 -1 1 0")
                .filteredOn(row -> row.matches("(GATHER|SCATTER|ATOMIC_UPDATE|GET) .*"))
                .containsExactlyInAnyOrder(
                        "GATHER 0 0 1 8",
                        "GATHER 0 1 2 48",
                        "SCATTER 0 1 1 16",
                        "ATOMIC_UPDATE 0 0 1 8",
                        "ATOMIC_UPDATE 0 1 1 8",
                        "GET 0 1 1 8");
        assertThat(folder.resolve("profile.html")).content().contains("PE 0 to PE 1: 88 B");
        int worker = job.out().startsWith("PE 0") ? 0 : 1;
        assertThat(pe(worker).get("computingNanos").getAsLong()).isGreaterThan(Programs.HANDLER_NANOS);
        assertThat(rows(pe(1 - worker), "waits", "operation", "unfinished")).contains("FOR_EACH false");
    }

    @Test
    void noCallOfAnyThreadIsLost() throws IOException {
        Programs.run(2, List.of("--profile", folder), "threads").run().assertHealthy();

        long adds = 2L * Programs.THREADS * Programs.ADDS_PER_THREAD;
        assertThat(operations())
                .contains("ATOMIC_INC 0 0 " + adds + " " + 8 * adds, "ATOMIC_INC 1 0 " + adds + " " + 8 * adds);
    }

    /** A counter for every operation and target would take 4 KiB for each pair of PEs and each thread. */
    @Test
    void memoryGoesOnlyToThePairsOfPesThatCommunicate() {
        int pes = Effort.of(12, 64);

        Outcome outcome = Programs.run(pes, List.of("--profile", folder), "footprint")
                .run()
                .assertHealthy();

        assertThat(Long.parseLong(outcome.out().strip()) / pes).isBetween(4096L, 64L << 10);
    }

    @Test
    void countersThatFindNoRoomLetTheProgramFinishAndFailTheJob() throws IOException {
        Outcome outcome =
                Programs.run(1, List.of("--profile", folder), "full").run().assertStatus(1);

        assertThat(outcome.lines()).containsExactly("0 then 5");
        assertThat(outcome.err())
                .contains("some calls are missing", "no room", "--shm-dir")
                .doesNotContain("writable");
        assertThat(operations()).containsExactly("ALLOC 0 -1 1 8192");
    }

    @Test
    void theSlowPeAndTheLineAtWhichTheOthersWaitAreNamed() throws IOException {
        Programs.run(3, List.of("--profile", folder), "straggler").run().assertHealthy();

        JsonObject straggler = json().getAsJsonObject("straggler");
        assertThat(straggler.get("pe").getAsInt()).isEqualTo(SLOW_PE);
        assertThat(straggler.get("line").getAsString()).matches(".*waitForTheSlowOne\\(Programs.java:\\d+\\)");
        JsonObject times =
                pe(0).getAsJsonArray("waits").get(0).getAsJsonObject().getAsJsonObject("times");
        long longest = times.get("maxNanos").getAsLong();
        // Of ten waits, p99 is the longest, to within a bucket of the histogram.
        assertThat(times.get("p99Nanos").getAsLong()).isBetween(longest - longest / 8, longest);
        assertThat(times.get("p50Nanos").getAsLong()).isBetween(100_000L, longest);
    }

    @ParameterizedTest
    @CsvSource({"throw, 1", "kill, 137"})
    void aFailedJobKeepsEveryPesCounts(String how, int status) throws IOException {
        Programs.run(2, List.of("--profile", folder), how).run().assertStatus(status);

        assertThat(json().get("exitStatus").getAsInt()).isEqualTo(status);
        assertThat(operations()).contains("GET 0 0 1000 8000", "GET 1 0 1000 8000");
        assertThat(folder.resolve("profile.html")).content().contains("exit status " + status);
    }

    @Test
    void aJobThatTimesOutShowsTheWaitThatNeverEnded() throws IOException {
        Timeouts.longEnough(
                        seconds -> Programs.run(2, List.of("--profile", folder, "--timeout", seconds), "hang")
                                .run(),
                        timedOut -> timedOut.err().contains("waitForTheSlowOne"))
                .assertStatus(124);

        assertThat(rows(pe(0), "waits", "operation", "unfinished", "line"))
                .anyMatch(wait -> wait.matches("BARRIER true .*waitForTheSlowOne.*"));
    }

    @Test
    void aFolderThatCannotBeMadeIsRefusedBeforeTheJobRuns() throws IOException {
        Path file = Files.createFile(folder.resolve("taken"));

        Outcome outcome =
                Programs.run(2, List.of("--profile", file), "hang").run().assertStatus(1);

        assertThat(outcome.err()).contains("cannot write the profile to " + file);
    }

    private JsonObject json() throws IOException {
        return JsonParser.parseString(Files.readString(folder.resolve("profile.json")))
                .getAsJsonObject();
    }

    private JsonObject pe(int pe) throws IOException {
        return json().getAsJsonArray("pes").get(pe).getAsJsonObject();
    }

    private List<String> operations() throws IOException {
        return rows(json(), "operations", "operation", "source", "target", "count", "bytes");
    }

    private static List<String> rows(JsonObject parent, String array, String... fields) {
        return parent.getAsJsonArray(array).asList().stream()
                .map(JsonElement::getAsJsonObject)
                .map(row -> Stream.of(fields)
                        .map(field -> row.get(field).isJsonNull()
                                ? "null"
                                : row.get(field).getAsString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }
}
