package org.jshmem.bench;

import static org.jshmem.bench.Report.format;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jshmem.bench.harness.Statistics;

/**
 * JShmem's times beside its peers'. A ratio is formed within a round, from adjacent runs, and only then summarised, so
 * that a machine whose speed drifts does not move it.
 *
 * @param caption where and how the figures were taken
 * @param rows the metrics that were measured beside both Open MPI and the floor
 * @param pairings every other figure of a peer
 */
record Comparison(String caption, List<Row> rows, List<Pairing> pairings) {
    /** One metric's nanoseconds beside one peer's, round by round. Worst is each round's slowest launch of JShmem. */
    record Pairing(Metric metric, String peer, List<Double> jshmem, List<Double> worst, List<Double> theirs) {
        List<Double> ratios() {
            return Row.quotients(jshmem, theirs);
        }
    }

    /** One metric's nanoseconds, round by round. */
    record Row(Metric metric, List<Double> jshmem, List<Double> worst, List<Double> openMpi, List<Double> floor) {
        Ratios ratios() {
            return new Ratios(metric.id(), quotients(jshmem, openMpi), quotients(jshmem, floor));
        }

        private static List<Double> quotients(List<Double> above, List<Double> below) {
            return IntStream.range(0, above.size())
                    .mapToObj(round -> above.get(round) / below.get(round))
                    .toList();
        }
    }

    /** Round by round: JShmem's time over Open MPI's, and over the floor's. */
    record Ratios(String name, List<Double> overOpenMpi, List<Double> overFloor) {}

    /** The ratios of each row, then their geometric mean if it has several terms. */
    List<Ratios> ratios() {
        List<Ratios> all = new ArrayList<>(rows.stream().map(Row::ratios).toList());
        // The mean counts each kind of warm call once.
        List<Ratios> terms = rows.stream()
                .filter(row -> countsInMean(row.metric()))
                .map(Row::ratios)
                .toList();
        if (terms.size() > 1) {
            String name = "Geometric mean of " + terms.size();
            all.add(new Ratios(name, means(terms, Ratios::overOpenMpi), means(terms, Ratios::overFloor)));
        }
        return all;
    }

    String markdown() {
        return caption + " Each cell is the median of the rounds, with their range as a share of it.\n"
                + (rows.isEmpty() ? "" : tableOfRows())
                + (pairings.isEmpty() ? "" : tableOfPairings());
    }

    private static boolean countsInMean(Metric metric) {
        return metric.group == Metric.Group.CORE && metric.plainForm() == metric && metric != Metric.HELLO;
    }

    private String tableOfPairings() {
        StringBuilder text = new StringBuilder("""

                | Metric | JShmem, ns | Beside | Its time, ns | Times its time | Worst launch |
                |---|--:|---|--:|--:|--:|
                """);
        for (Pairing pair : pairings) {
            text.append(format(
                    "| `%s` | %s | %s | %s | %s | %s |\n",
                    pair.metric().id(),
                    cell(pair.jshmem()),
                    pair.peer(),
                    cell(pair.theirs()),
                    cell(pair.ratios()),
                    highest(pair.worst(), pair.theirs())));
        }
        List<List<Double>> terms = pairings.stream()
                .filter(pair -> pair.peer().equals(Rounds.BASELINE) && countsInMean(pair.metric()))
                .map(Pairing::ratios)
                .toList();
        if (terms.size() > 1) {
            text.append(format(
                    "| **Geometric mean of %d** | | %s | | %s | |\n",
                    terms.size(), Rounds.BASELINE, cell(means(terms, Function.identity()))));
        }
        return text.toString();
    }

    private String tableOfRows() {
        StringBuilder text = new StringBuilder("""

                | Metric | JShmem, ns | Open MPI, ns | C floor, ns | Times Open MPI's time | Times the floor's time | Worst launch, times Open MPI's |
                |---|--:|--:|--:|--:|--:|--:|
                """);
        List<Ratios> ratios = ratios();
        for (int i = 0; i < ratios.size(); i++) {
            Ratios ratio = ratios.get(i);
            String start = "**" + ratio.name() + "** | | |";
            String worst = "";
            if (i < rows.size()) {
                Row row = rows.get(i);
                worst = highest(row.worst(), row.openMpi());
                start = format(
                        "`%s` | %s | %s | %s",
                        ratio.name(), cell(row.jshmem()), cell(row.openMpi()), cell(row.floor()));
            }
            text.append(format(
                    "| %s | %s | %s | %s |\n", start, cell(ratio.overOpenMpi()), cell(ratio.overFloor()), worst));
        }
        return text.toString();
    }

    /** Three significant digits: no run repeats better. */
    static String rounded(double value) {
        BigDecimal digits = BigDecimal.valueOf(value).round(new MathContext(3));
        return format("%,." + Math.max(0, 3 - digits.precision() + digits.scale()) + "f", digits);
    }

    static double[] unboxed(List<Double> values) {
        return values.stream().mapToDouble(Double::doubleValue).toArray();
    }

    private static String highest(List<Double> above, List<Double> below) {
        return rounded(Collections.max(Row.quotients(above, below)));
    }

    private static String cell(List<Double> rounds) {
        double[] values = unboxed(rounds);
        String median = rounded(Statistics.median(values));
        return values.length == 1 ? median : format("%s (%.0f%%)", median, 100 * Statistics.spread(values));
    }

    private static <T> List<Double> means(List<T> terms, Function<T, List<Double>> column) {
        return IntStream.range(0, column.apply(terms.getFirst()).size())
                .mapToObj(round -> Statistics.geometricMean(terms.stream()
                        .mapToDouble(term -> column.apply(term).get(round))
                        .toArray()))
                .toList();
    }
}
