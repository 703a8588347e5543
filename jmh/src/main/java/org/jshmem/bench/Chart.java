package org.jshmem.bench;

import static org.jshmem.bench.Report.format;

import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Function;
import org.jshmem.bench.Comparison.Ratios;
import org.jshmem.bench.harness.Statistics;

/** Draws a comparison as SVG: a panel of bars for each peer, on a logarithmic scale around 1. */
final class Chart {
    private static final int NAMES_WIDTH = 170;
    private static final int PANEL_WIDTH = 390;
    private static final int BARS_WIDTH = 290;
    private static final int TOP = 62;
    private static final int ROW = 22;
    private static final int MOST_TICKS = 7;
    private static final String FASTER = "#2b7bba";
    private static final String SLOWER = "#e08a2e";

    private final StringBuilder svg = new StringBuilder();
    private final List<Ratios> rows;
    private final int bottom;

    private Chart(List<Ratios> rows) {
        this.rows = rows;
        this.bottom = TOP + ROW * rows.size();
    }

    static String of(Comparison comparison) {
        return new Chart(comparison.ratios()).draw(comparison.caption());
    }

    private String draw(String caption) {
        int width = NAMES_WIDTH + 2 * PANEL_WIDTH;
        int height = bottom + 58;
        svg.append(format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" \
                font-family="sans-serif" font-size="12" fill="#222">
                <title>JShmem beside Open MPI and bare C</title>
                <rect width="%1$d" height="%2$d" fill="#fff"/>
                """, width, height));
        for (int i = 0; i < rows.size(); i++) {
            text(
                    NAMES_WIDTH - 14,
                    TOP + i * ROW + 15,
                    "text-anchor=\"end\"",
                    rows.get(i).name());
        }
        panel(NAMES_WIDTH, "Times Open MPI's time", Ratios::overOpenMpi);
        panel(NAMES_WIDTH + PANEL_WIDTH, "Times the C floor's time", Ratios::overFloor);
        String small = "font-size=\"11\" fill=\"#555\"";
        text(12, bottom + 26, small, "Bars: median of the rounds; blue where JShmem is faster. Lines: their range.");
        text(12, bottom + 44, small, caption);
        return svg.append("</svg>\n").toString();
    }

    private void panel(int left, String title, Function<Ratios, List<Double>> column) {
        DoubleSummaryStatistics all = rows.stream()
                .flatMap(row -> column.apply(row).stream())
                .mapToDouble(Chart::log2)
                .summaryStatistics();
        int low = (int) Math.floor(Math.min(all.getMin(), 0));
        int high = (int) Math.ceil(Math.max(all.getMax(), 1));
        double doubling = (double) BARS_WIDTH / (high - low);
        double one = left - low * doubling;
        int step = Math.ceilDiv(high - low, MOST_TICKS);

        text(left, 26, "font-size=\"14\" font-weight=\"bold\"", title);
        for (int power = low / step * step; power <= high; power += step) {
            double x = one + power * doubling;
            line(x, TOP - 4, x, bottom, power == 0 ? "#222" : "#ddd");
            String label = (power < 0 ? "1/" : "") + (1L << Math.abs(power));
            text(x, TOP - 10, "text-anchor=\"middle\" fill=\"#555\"", label);
        }
        for (int i = 0; i < rows.size(); i++) {
            List<Double> rounds = column.apply(rows.get(i));
            double median = Statistics.median(Comparison.unboxed(rounds));
            double end = one + log2(median) * doubling;
            int y = TOP + i * ROW;
            svg.append(format(
                    "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"14\" fill=\"%s\"/>\n",
                    Math.min(one, end), y + 4, Math.abs(end - one), median <= 1 ? FASTER : SLOWER));
            double least = one + log2(Collections.min(rounds)) * doubling;
            line(least, y + 11, one + log2(Collections.max(rounds)) * doubling, y + 11, "#222");
            text(left + BARS_WIDTH + 48, y + 15, "text-anchor=\"end\"", Comparison.rounded(median));
        }
    }

    private void line(double x1, int y1, double x2, int y2, String colour) {
        svg.append(format("<path d=\"M%.1f %dL%.1f %d\" stroke=\"%s\"/>\n", x1, y1, x2, y2, colour));
    }

    private void text(double x, int y, String attributes, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
        svg.append(format("<text x=\"%.1f\" y=\"%d\" %s>%s</text>\n", x, y, attributes, escaped));
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }
}
