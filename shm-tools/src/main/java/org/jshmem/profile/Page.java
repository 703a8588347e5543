package org.jshmem.profile;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jshmem.Operation;
import org.jshmem.atomics.WaitReport;
import org.jspecify.annotations.Nullable;

/** Fills in {@code profile.html}. The page has no script, and whatever comes from the program is escaped. */
final class Page {
    private static final int MOST_LINES = 15;
    private static final int MOST_PES_IN_ONE_COLUMN = 16;

    private final Profile profile;

    Page(Profile profile) {
        this.profile = profile;
    }

    String html() throws IOException {
        Map<String, String> parts = Map.of(
                "program", Html.escape(profile.program()),
                "arguments", Html.escape(String.join(" ", profile.arguments())),
                "facts", facts(),
                "verdict", verdict(),
                "time", time(),
                "straggler", straggler(),
                "lines", lines(),
                "map", new HeatMap(profile.pes().size(), profile.operations()).html(),
                "sizes", sizes(),
                "calls", calls());
        try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream("profile.html"))) {
            // One pass, so that a program's name is never taken for a placeholder.
            return Pattern.compile("\\{\\{(\\w+)}}")
                    .matcher(new String(in.readAllBytes(), StandardCharsets.UTF_8))
                    .replaceAll(name -> Matcher.quoteReplacement(Objects.requireNonNull(parts.get(name.group(1)))));
        }
    }

    private String facts() {
        long wall =
                profile.pes().stream().mapToLong(Profile.Pe::wallNanos).max().orElse(0);
        int pes = profile.pes().size();
        String status = "exit status " + profile.exitStatus();
        return pes + (pes == 1 ? " PE · " : " PEs · ") + Html.time(wall) + " · "
                + (profile.exitStatus() == 0 ? status : "<b class='failed'>" + status + "</b>") + " · JShmem "
                + profile.jshmem();
    }

    private String verdict() {
        Profile.Straggler straggler = profile.straggler();
        if (straggler != null) {
            return "<b>PE " + straggler.pe() + "</b> is the straggler. The others wait for it in "
                    + place(straggler.operation(), straggler.line()) + ".";
        }
        long waiting =
                profile.pes().stream().mapToLong(Profile.Pe::waitingNanos).sum();
        long all = profile.pes().stream().mapToLong(Page::accounted).sum();
        if (all == 0) {
            return "No PE got through <code>Shmem.init()</code>, so nothing was recorded.";
        }
        List<Bottlenecks.Line> lines = Bottlenecks.lines(profile.pes());
        return "No PE holds the others up. Waiting takes " + Math.round(100.0 * waiting / all) + "% of the time"
                + (lines.isEmpty()
                        ? "."
                        : ", most of all in "
                                + place(
                                        lines.getFirst().operation(),
                                        lines.getFirst().line()) + ".");
    }

    private String time() {
        long longest = profile.pes().stream().mapToLong(Page::accounted).max().orElse(0);
        boolean many = profile.pes().size() > MOST_PES_IN_ONE_COLUMN;
        Profile.Straggler straggler = profile.straggler();
        StringBuilder html = new StringBuilder(many ? "<div class='many'>" : "<div>");
        for (Profile.Pe pe : profile.pes()) {
            String figures = Html.time(pe.computingNanos()) + " computing, " + Html.time(pe.movingNanos()) + " moving, "
                    + Html.time(pe.waitingNanos()) + " waiting";
            html.append(row(
                    straggler != null && straggler.pe() == pe.pe()
                            ? "<b class='failed'>PE " + pe.pe() + "</b>"
                            : "PE " + pe.pe(),
                    bar("computing", pe.computingNanos(), longest)
                            + bar("moving", pe.movingNanos(), longest)
                            + bar("waiting", pe.waitingNanos(), longest),
                    figures));
        }
        return html + "</div>";
    }

    private String straggler() {
        Profile.Straggler straggler = profile.straggler();
        return straggler == null
                ? "No PE works much longer than the others while they wait."
                : "PE " + straggler.pe() + " works " + Html.time(straggler.extraNanos())
                        + " longer than the median of the others.";
    }

    private String lines() {
        StringBuilder html = new StringBuilder();
        List<Bottlenecks.Line> lines = Bottlenecks.lines(profile.pes());
        for (Bottlenecks.Line line : lines.subList(0, Math.min(MOST_LINES, lines.size()))) {
            Profile.Times times = line.times();
            html.append(cells(
                    place(line.operation(), line.line()),
                    WaitReport.name(line.pes()),
                    Html.time(times.totalNanos()),
                    Html.count(times.count()),
                    Html.time(times.p50Nanos()),
                    Html.time(times.p99Nanos()),
                    Html.time(times.maxNanos())));
        }
        return html.toString();
    }

    private String sizes() {
        long most = profile.messageSizes().stream()
                .mapToLong(Profile.Size::count)
                .max()
                .orElse(0);
        StringBuilder html = new StringBuilder();
        for (Profile.Size size : profile.messageSizes()) {
            html.append(row(
                    "≤ " + Html.bytes(size.upToBytes()),
                    bar("moving", size.count(), most),
                    Html.count(size.count()) + " calls"));
        }
        return most == 0 ? "<p>No call moved data.</p>" : html.toString();
    }

    private String calls() {
        Map<Operation, long[]> totals = new EnumMap<>(Operation.class);
        for (Profile.Traffic traffic : profile.operations()) {
            long[] total = totals.computeIfAbsent(traffic.operation(), _ -> new long[2]);
            total[0] += traffic.count();
            total[1] += traffic.bytes();
        }
        StringBuilder html = new StringBuilder();
        totals.forEach((operation, total) -> html.append(cells(
                operation.name(),
                Html.count(total[0]),
                total[1] == 0 ? "" : Html.bytes(total[1]),
                total[1] == 0 ? "" : Html.bytes(total[1] / total[0]))));
        return html.toString();
    }

    /** More than the wall time if several threads wait at once. */
    private static long accounted(Profile.Pe pe) {
        return pe.busyNanos() + pe.waitingNanos();
    }

    private static String place(Operation operation, @Nullable String line) {
        return operation + (line == null ? " (short waits)" : " at <code>" + Html.escape(line) + "</code>");
    }

    private static String bar(String style, long part, long whole) {
        return "<i class='" + style + "' style='width:" + Html.percent((double) part, (double) whole) + "'></i>";
    }

    private static String row(String label, String bars, String figures) {
        return "<div class='row' title='" + figures + "'><span>" + label + "</span><div class='bar'>" + bars
                + "</div><span class='figures'>" + figures + "</span></div>\n";
    }

    private static String cells(String... cells) {
        return "<tr><td>" + String.join("</td><td>", cells) + "</td></tr>\n";
    }
}
