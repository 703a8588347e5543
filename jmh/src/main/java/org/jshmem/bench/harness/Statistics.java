package org.jshmem.bench.harness;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import net.openhft.chronicle.core.util.Histogram;

/** Summaries of repeated measurements. */
public final class Statistics {
    private Statistics() {}

    public static double median(double... values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** The range, as a fraction of the median. */
    public static double spread(double... values) {
        DoubleSummaryStatistics summary = Arrays.stream(values).summaryStatistics();
        return (summary.getMax() - summary.getMin()) / median(values);
    }

    public static double geometricMean(double... values) {
        return Math.exp(Arrays.stream(values).map(Math::log).average().orElseThrow());
    }

    /** The distribution of single timings, in nanoseconds. */
    public static List<Result> percentiles(String metric, long bytes, long[] nanos) {
        Histogram histogram = new Histogram(42, 8, 1); // 1 ns to an hour, in steps of 0.4%
        Arrays.stream(nanos).forEach(histogram::sampleNanos);
        return List.of(
                new Result(metric, bytes, "p50", histogram.percentile(0.5), "ns"),
                new Result(metric, bytes, "p99", histogram.percentile(0.99), "ns"),
                new Result(metric, bytes, "p99.9", histogram.percentile(0.999), "ns"),
                new Result(metric, bytes, "max", histogram.max(), "ns"),
                new Result(metric, bytes, "samples", nanos.length, "count"));
    }
}
