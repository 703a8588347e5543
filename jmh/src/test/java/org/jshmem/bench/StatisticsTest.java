package org.jshmem.bench;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Map;
import java.util.stream.LongStream;
import org.jshmem.bench.harness.Result;
import org.jshmem.bench.harness.Statistics;
import org.junit.jupiter.api.Test;

class StatisticsTest {
    @Test
    void theMedianIsTheMiddleValueOrTheMeanOfTheMiddleTwo() {
        assertThat(Statistics.median(7)).isEqualTo(7);
        assertThat(Statistics.median(900, 1, 5)).isEqualTo(5);
        assertThat(Statistics.median(900, 4, 1, 6)).isEqualTo(5);
    }

    @Test
    void theSpreadIsTheRangeOverTheMedian() {
        assertThat(Statistics.spread(12, 7, 10)).isEqualTo(0.5);
    }

    @Test
    void aGainAndAnEqualLossCancelInTheGeometricMean() {
        assertThat(Statistics.geometricMean(0.25, 4, 27)).isCloseTo(3, withinPercentage(1e-9));
    }

    @Test
    void percentilesAreWithinOnePercentAndTheMaximumSeesASingleStall() {
        long[] nanos = LongStream.rangeClosed(1, 10_000).toArray();
        nanos[nanos.length - 1] = 5_000_000_000L;

        Map<String, Double> found = percentiles(nanos);

        Map.of("p50", 5000.0, "p99", 9900.0, "p99.9", 9990.0, "max", 5e9)
                .forEach((name, value) -> assertThat(found.get(name)).as(name).isCloseTo(value, withinPercentage(1)));
        assertThat(found).containsEntry("samples", 10_000.0);
    }

    @Test
    void aClockTooCoarseToTickGivesPercentilesNearZero() {
        Map<String, Double> found = percentiles(new long[] {0, 0, 0});

        assertThat(found.get("p50")).isBetween(0.0, 1.1);
        assertThat(found.get("max")).isBetween(0.0, 1.1);
    }

    private static Map<String, Double> percentiles(long[] nanos) {
        return Statistics.percentiles("put_latency", 8, nanos).stream()
                .collect(toMap(Result::statistic, Result::value));
    }
}
