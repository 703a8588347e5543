package org.jshmem.profile;

import org.HdrHistogram.Histogram;

/** Adds up the durations of waits, and gives their percentiles. */
final class Durations {
    private static final int SIGNIFICANT_DIGITS = 2;

    private final Histogram histogram = new Histogram(SIGNIFICANT_DIGITS);
    private long totalNanos;
    private long maxNanos;

    void addBucket(int bucket, long count) {
        if (count > 0) {
            histogram.recordValueWithCount(CounterLayout.bucketNanos(bucket), count);
        }
    }

    void addTotals(long totalNanos, long maxNanos) {
        this.totalNanos += totalNanos;
        this.maxNanos = Math.max(this.maxNanos, maxNanos);
    }

    void addOne(long nanos) {
        histogram.recordValue(nanos);
        addTotals(nanos, nanos);
    }

    void addAll(Durations other) {
        histogram.add(other.histogram);
        addTotals(other.totalNanos, other.maxNanos);
    }

    Profile.Times times() {
        return new Profile.Times(
                histogram.getTotalCount(), totalNanos, percentile(50), percentile(99), percentile(99.9), maxNanos);
    }

    /** A bucket stands for its middle, which the longest wait may not reach. */
    private long percentile(double percent) {
        return Math.min(maxNanos, histogram.getValueAtPercentile(percent));
    }
}
