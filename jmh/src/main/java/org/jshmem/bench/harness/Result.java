package org.jshmem.bench.harness;

import java.util.Optional;

/**
 * One measured figure.
 *
 * @param bytes the size of one operation, or 0 if it has none
 */
public record Result(String metric, long bytes, String statistic, double value, String unit) {
    /** Tells a figure from whatever else a PE's JVM prints. */
    public static final String MARK = "shmembench-result\t";

    public static Result median(String metric, long bytes, double nanos) {
        return new Result(metric, bytes, "median", nanos, "ns");
    }

    /** The form in which PE 0 hands a figure to the command. */
    public String toLine() {
        return MARK + String.join("\t", metric, Long.toString(bytes), statistic, Double.toString(value), unit);
    }

    public static Optional<Result> fromLine(String line) {
        int start = line.indexOf(MARK);
        if (start < 0) {
            return Optional.empty();
        }
        String[] fields = line.substring(start + MARK.length()).split("\t", -1);
        return Optional.of(
                new Result(fields[0], Long.parseLong(fields[1]), fields[2], Double.parseDouble(fields[3]), fields[4]));
    }
}
