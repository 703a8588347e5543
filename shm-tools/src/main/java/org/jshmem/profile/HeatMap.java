package org.jshmem.profile;

import java.util.List;
import java.util.Locale;

/** Draws the bytes that each PE's calls moved to or from each other PE, as SVG. */
final class HeatMap {
    private static final int MARGIN = 44;
    private static final int SIDE = 704;
    private static final int LARGEST_CELL = 76;
    private static final int LABEL_SPACING = 22;
    private static final int LABELLED_CELL = 56;

    private final int pes;
    private final long[][] bytes;
    private final long[][] calls;
    private final double cell;
    private long most;
    private long least = Long.MAX_VALUE;

    HeatMap(int pes, List<Profile.Traffic> traffic) {
        this.pes = pes;
        bytes = new long[pes][pes];
        calls = new long[pes][pes];
        cell = Math.min(LARGEST_CELL, (double) SIDE / pes);
        for (Profile.Traffic each : traffic) {
            if (each.target() >= 0) {
                bytes[each.source()][each.target()] += each.bytes();
                calls[each.source()][each.target()] += each.count();
            }
        }
        for (long[] row : bytes) {
            for (long amount : row) {
                most = Math.max(most, amount);
                least = amount > 0 ? Math.min(least, amount) : least;
            }
        }
    }

    String html() {
        if (most == 0) {
            return "<p>No call moved data to or from one particular PE.</p>";
        }
        double side = cell * pes;
        StringBuilder svg = new StringBuilder(format(
                "<svg class='map' width='%.0f' viewBox='0 0 %1$.0f %1$.0f' role='img' aria-label='Bytes by caller and"
                        + " target'>",
                MARGIN + side + 8));
        svg.append(format("<rect class='none' x='%d' y='%1$d' width='%.2f' height='%2$.2f'/>", MARGIN, side));
        svg.append(format("<text x='%.1f' y='10'>target</text>", MARGIN + side / 2));
        svg.append(format("<text transform='translate(9 %.1f) rotate(-90)'>caller</text>", MARGIN + side / 2));
        for (int pe = 0; pe < pes; pe += (int) Math.ceil(LABEL_SPACING / cell)) {
            double middle = MARGIN + (pe + 0.5) * cell;
            svg.append(format("<text x='%.1f' y='33'>%d</text><text x='30' y='%1$.1f'>%2$d</text>", middle, pe));
        }
        for (int source = 0; source < pes; source++) {
            for (int target = 0; target < pes; target++) {
                if (bytes[source][target] > 0) {
                    drawCell(svg, source, target);
                }
            }
        }
        String legend = least == most
                ? "Every coloured cell is " + Html.bytes(most) + "."
                : Html.bytes(least) + " <span class='ramp'></span> " + Html.bytes(most) + ", on a logarithmic scale.";
        return svg + "</svg><p class='note'>" + legend + " A get counts in its caller's row.</p>";
    }

    private void drawCell(StringBuilder svg, int source, int target) {
        long amount = bytes[source][target];
        double heat = most == least ? 1 : Math.log((double) amount / least) / Math.log((double) most / least);
        double x = MARGIN + target * cell;
        double y = MARGIN + source * cell;
        svg.append(format(
                "<rect class='cell' x='%.2f' y='%.2f' width='%.2f' height='%3$.2f' fill-opacity='%.2f'>"
                        + "<title>PE %d to PE %d: %s in %s calls</title></rect>",
                x,
                y,
                cell * 0.95,
                0.2 + 0.8 * heat,
                source,
                target,
                Html.bytes(amount),
                Html.count(calls[source][target])));
        if (cell >= LABELLED_CELL) {
            svg.append(format(
                    "<text class='%s' x='%.1f' y='%.1f'>%s</text>",
                    heat > 0.5 ? "light" : "dark", x + cell * 0.475, y + cell * 0.475, Html.bytes(amount)));
        }
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String format, Object... arguments) {
        return String.format(Locale.ROOT, format, arguments);
    }
}
