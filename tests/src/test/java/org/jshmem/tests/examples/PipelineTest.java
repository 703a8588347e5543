package org.jshmem.tests.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelineTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "3, 5000", "8, 5000"})
    void everyOrderIsConsumedAndThePercentilesRise(int pes, int orders) {
        List<String> lines =
                Examples.job(pes, "Pipeline", orders).run().assertHealthy().lines();

        assertThat(lines.getFirst()).isEqualTo(orders + " orders at 200000 a second, each consumed once");
        List<Double> micros = Pattern.compile("(?:p50|p99|p99\\.9|max) (\\d+\\.\\d+)")
                .matcher(lines.getLast())
                .results()
                .map(match -> Double.valueOf(match.group(1)))
                .toList();
        assertThat(micros).hasSize(4).isSorted().allMatch(latency -> latency > 0);
    }

    /** A producer that waited for the stalled consumer would make most of the other's orders later than this. */
    @Test
    void aConsumerThatStallsLosesNoOrderAndHoldsUpNoOther() {
        List<String> lines = Examples.job(3, "Pipeline", 20_000, 50_000, 3000)
                .run()
                .assertHealthy()
                .lines();

        assertThat(lines.getFirst()).endsWith("each consumed once");
        assertThat(Double.parseDouble(lines.getLast().replaceFirst(".*p50 ([\\d.]+),.*", "$1")))
                .isLessThan(2e6);
    }

    @Test
    void aBadArgumentGetsOneUsageMessage() {
        Outcome outcome = Examples.job(2, "Pipeline", 100, 0).run().assertStatus(2);

        assertThat(outcome.err()).containsOnlyOnce("usage: ").doesNotContain("\tat ");
    }

    @Test
    void aLostOrderFailsTheJob(@TempDir Path folder) throws IOException {
        String source = Files.readString(Examples.SOURCES.resolve("Pipeline.java"));
        Path broken = Files.writeString(
                folder.resolve("Pipeline.java"),
                source.replace("left > 0;", "left > 1;").replace("] < orders;", "] < orders - 1;"));

        Outcome outcome = Command.shmemrun("-n", 2, broken, 100).run().assertStatus(1);

        assertThat(outcome.err()).contains("turnover differs");
    }
}
