package org.jshmem.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.google.gson.GsonBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jshmem.bench.harness.Result;
import org.jspecify.annotations.Nullable;

/** The figures of one run, with where and how they were taken. Its components are the JSON form. */
record Report(int formatVersion, Map<String, Object> machine, Map<String, Object> settings, List<Result> results) {
    /** Goes up when a stored field is removed or changes its meaning. */
    static final int FORMAT_VERSION = 1;

    enum Format {
        TABLE,
        CSV,
        JSON
    }

    Report(Map<String, Object> machine, Map<String, Object> settings, List<Result> results) {
        this(FORMAT_VERSION, machine, settings, results);
    }

    String as(Format format) {
        return switch (format) {
            case TABLE -> table();
            case CSV -> csv();
            case JSON ->
                new GsonBuilder()
                                .setPrettyPrinting()
                                .disableHtmlEscaping()
                                .create()
                                .toJson(this) + "\n";
        };
    }

    /** Every row repeats the machine and the settings, so that files of several runs can be joined. */
    private String csv() {
        StringBuilder text = new StringBuilder();
        List<String> columns = List.of("formatVersion", "metric", "bytes", "statistic", "value", "unit");
        text.append(csvRow(columns, facts().keySet()));
        for (Result row : results) {
            List<?> cells = List.of(formatVersion, row.metric(), row.bytes(), row.statistic(), row.value(), row.unit());
            text.append(csvRow(cells, facts().values()));
        }
        return text.toString();
    }

    private static String csvRow(List<?> own, Collection<?> shared) {
        return Stream.concat(own.stream(), shared.stream())
                .map(String::valueOf)
                .map(cell -> cell.matches("[^\",\r\n]*") ? cell : '"' + cell.replace("\"", "\"\"") + '"')
                .collect(joining(",", "", "\n"));
    }

    private String table() {
        StringBuilder text = new StringBuilder();
        facts().forEach((key, value) ->
                text.append(("# " + key + ": " + value).strip()).append('\n'));
        List<Result> singles = new ArrayList<>();
        StringBuilder sweeps = new StringBuilder();
        grouped(results, Result::metric).forEach((metric, rows) -> {
            if (Metric.select(List.of("sweeps")).stream()
                    .anyMatch(sweep -> sweep.id().equals(metric))) {
                sweeps.append(sweep(metric, rows));
            } else {
                singles.addAll(rows);
            }
        });
        if (!singles.isEmpty()) {
            text.append(format("\n%-30s%12s%20s\n", "# Metric", "Size", "Value"));
        }
        for (Result row : singles) {
            String name = row.metric() + (row.statistic().equals("median") ? "" : " " + row.statistic());
            text.append(format("%-30s%12d%20.2f %s\n", name, row.bytes(), row.value(), row.unit()));
        }
        return text.append(sweeps).toString();
    }

    /** A row for each size and a column for each statistic, as the OSU micro-benchmarks print them. */
    private static String sweep(String metric, List<Result> rows) {
        StringBuilder text = new StringBuilder(format("\n# %s\n%-10s", metric, "# Size"));
        Map<Long, List<Result>> bySize = grouped(rows, Result::bytes);
        for (Result cell : bySize.values().iterator().next()) {
            text.append(format("%16s", cell.statistic() + (isCount(cell) ? "" : " (" + cell.unit() + ")")));
        }
        bySize.forEach((bytes, cells) -> {
            text.append(format("\n%-10d", bytes));
            cells.forEach(cell -> text.append(format(isCount(cell) ? "%16.0f" : "%16.2f", cell.value())));
        });
        return text.append('\n').toString();
    }

    private static boolean isCount(Result result) {
        return result.unit().equals("count");
    }

    private Map<String, Object> facts() {
        Map<String, Object> facts = new LinkedHashMap<>(machine);
        facts.putAll(settings);
        return facts;
    }

    private static <K> Map<K, List<Result>> grouped(List<Result> rows, Function<Result, K> key) {
        return rows.stream().collect(groupingBy(key, LinkedHashMap::new, toList()));
    }

    /** Formats with a decimal point, whatever the user's locale. */
    @SuppressWarnings("AnnotateFormatMethod") // That annotation would be a dependency.
    static String format(String format, @Nullable Object... arguments) {
        return String.format(Locale.ROOT, format, arguments);
    }
}
