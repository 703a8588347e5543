package org.jshmem.profile;

import static org.jshmem.profile.TallyLayout.BUCKETS;

import net.openhft.chronicle.core.util.Histogram;

/** Adds up the durations of waits, and gives their percentiles. */
final class Durations {
    private final long[] buckets = new long[BUCKETS];
    private long totalNanos;
    private long maxNanos;

    void addBucket(int bucket, long count) {
        buckets[bucket] += count;
    }

    void addTotals(long totalNanos, long maxNanos) {
        this.totalNanos += totalNanos;
        this.maxNanos = Math.max(this.maxNanos, maxNanos);
    }

    void addOne(long nanos) {
        addBucket(Math.clamp(TallyLayout.newHistogram().sample((double) Math.max(1, nanos)), 0, BUCKETS - 1), 1);
        addTotals(nanos, nanos);
    }

    void addAll(Durations other) {
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            buckets[bucket] += other.buckets[bucket];
        }
        addTotals(other.totalNanos, other.maxNanos);
    }

    Profile.Times times() {
        long count = 0;
        for (long inBucket : buckets) {
            count += inBucket;
        }
        // The histogram counts in ints, which hours of barriers overflow. Percentiles survive scaling.
        long divisor = count / Integer.MAX_VALUE + 1;
        int[] scaled = new int[BUCKETS];
        long scaledCount = 0;
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            scaled[bucket] = (int) Math.ceilDiv(buckets[bucket], divisor);
            scaledCount += scaled[bucket];
        }
        Histogram histogram = TallyLayout.newHistogram();
        histogram.init(histogram.powersOf2(), histogram.fractionBits(), 0, scaledCount, histogram.floor());
        System.arraycopy(scaled, 0, histogram.sampleCount(), 0, BUCKETS);
        return new Profile.Times(
                count,
                totalNanos,
                percentile(histogram, 0.5),
                percentile(histogram, 0.99),
                percentile(histogram, 0.999),
                maxNanos);
    }

    /** A bucket stands for its middle, which the longest wait may not reach. */
    private long percentile(Histogram histogram, double fraction) {
        return Math.min(maxNanos, Math.round(histogram.percentile(fraction)));
    }
}
