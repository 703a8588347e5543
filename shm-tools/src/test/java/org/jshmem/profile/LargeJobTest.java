package org.jshmem.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.Operation;
import org.junit.jupiter.api.Test;

/** Sizes that a test cannot reach with a real job. */
class LargeJobTest {
    @Test
    void theHeatMapOfAThousandPesGroupsThemAndKeepsEveryByte() {
        List<Profile.Traffic> traffic = new ArrayList<>();
        for (int source = 0; source < 1000; source++) {
            for (int target = 0; target < 1000; target++) {
                traffic.add(new Profile.Traffic(Operation.PUT, source, target, 1, 8));
            }
        }

        List<HeatMap.Cell> cells = new HeatMap(1000, traffic).draw().getFirst().cells();

        assertThat(cells).hasSize(63 * 63);
        assertThat(cells.get(62))
                .extracting(HeatMap.Cell::callers, HeatMap.Cell::targets, HeatMap.Cell::bytes)
                .containsExactly("PEs 0-15", "PEs 992-999", "1 KiB");
    }

    @Test
    void moreWaitsThanAnIntCountsKeepTheirPercentiles() {
        Durations durations = new Durations();
        durations.addBucket(CounterLayout.bucket(300), 98L << 32);
        durations.addBucket(CounterLayout.bucket(5_000_000), 2L << 32);
        durations.addTotals(0, 6_000_000);

        Profile.Times times = durations.times();

        assertThat(times.count()).isEqualTo(100L << 32);
        assertThat(times.p50Nanos()).isCloseTo(300, withinPercentage(6));
        assertThat(times.p99Nanos()).isCloseTo(5_000_000, withinPercentage(6));
    }

    @Test
    void aBucketIsGoodToSixPercentFromANanosecondToADay() {
        for (long nanos = 1; nanos < 86_400_000_000_000L; nanos += nanos / 97 + 1) {
            assertThat(CounterLayout.bucketNanos(CounterLayout.bucket(nanos))).isCloseTo(nanos, withinPercentage(6));
        }
        assertThat(CounterLayout.bucket(0)).isZero();
        assertThat(CounterLayout.bucket(Long.MAX_VALUE)).isEqualTo(CounterLayout.BUCKETS - 1);
    }
}
