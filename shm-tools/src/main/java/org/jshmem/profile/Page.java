package org.jshmem.profile;

import com.samskivert.mustache.Mustache;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jshmem.Operation;
import org.jshmem.atomics.sync.WaitReport;
import org.jspecify.annotations.Nullable;

/** The values for {@code profile.html.mustache}, which holds all the markup and escapes every value. */
final class Page {
    private static final int MOST_LINES = 15;
    private static final int MOST_PES_IN_ONE_COLUMN = 16;

    /** A bar's parts, as percentages of the longest bar. */
    record Bar(String computing, String moving, String waiting) {}

    record PeRow(int pe, boolean slow, Bar bar, String figures) {}

    record WaitRow(
            Operation operation,
            @Nullable String line,
            String pes,
            String total,
            String count,
            String p50,
            String p99,
            String longest) {}

    record SizeRow(String upTo, String width, String count) {}

    record CallRow(Operation operation, String count, String bytes, String mean) {}

    private final Profile profile;

    Page(Profile profile) {
        this.profile = profile;
    }

    void write(Writer out) throws IOException {
        try (Reader template = new InputStreamReader(
                Objects.requireNonNull(Page.class.getResourceAsStream("profile.html.mustache")),
                StandardCharsets.UTF_8)) {
            Mustache.compiler().compile(template).execute(values(), out);
        }
    }

    private Map<String, @Nullable Object> values() {
        List<Profile.Pe> pes = profile.pes();
        Profile.Straggler straggler = profile.straggler();
        long wall = pes.stream().mapToLong(Profile.Pe::wallNanos).max().orElse(0);
        long waiting = pes.stream().mapToLong(Profile.Pe::waitingNanos).sum();
        long all = pes.stream().mapToLong(Page::accounted).sum();
        List<WaitRow> waits = waitRows();
        Map<String, @Nullable Object> values = new HashMap<>();
        values.put("program", profile.program());
        values.put("arguments", String.join(" ", profile.arguments()));
        values.put("size", pes.size() + (pes.size() == 1 ? " PE" : " PEs"));
        values.put("wall", Units.time(wall));
        values.put("exitStatus", profile.exitStatus());
        values.put("failed", profile.exitStatus() != 0);
        values.put("release", profile.jshmem());
        values.put("recorded", all > 0);
        values.put("straggler", straggler);
        values.put("lead", straggler == null ? "" : Units.time(straggler.extraNanos()));
        values.put("waitingPercent", Math.round(100.0 * waiting / Math.max(1, all)));
        values.put("costliestWait", waits.isEmpty() ? null : waits.getFirst());
        values.put("manyPes", pes.size() > MOST_PES_IN_ONE_COLUMN);
        values.put("peRows", peRows());
        values.put("waitRows", waits);
        values.put("heatMap", new HeatMap(pes.size(), profile.operations()).draw());
        values.put("sizeRows", sizeRows());
        values.put("callRows", callRows());
        return values;
    }

    private List<PeRow> peRows() {
        long longest = profile.pes().stream().mapToLong(Page::accounted).max().orElse(0);
        Profile.Straggler straggler = profile.straggler();
        List<PeRow> rows = new ArrayList<>();
        for (Profile.Pe pe : profile.pes()) {
            Bar bar = new Bar(
                    Units.percent(pe.computingNanos(), longest),
                    Units.percent(pe.movingNanos(), longest),
                    Units.percent(pe.waitingNanos(), longest));
            String figures = Units.time(pe.computingNanos()) + " computing, " + Units.time(pe.movingNanos())
                    + " moving, " + Units.time(pe.waitingNanos()) + " waiting";
            rows.add(new PeRow(pe.pe(), straggler != null && straggler.pe() == pe.pe(), bar, figures));
        }
        return rows;
    }

    private List<WaitRow> waitRows() {
        return Bottlenecks.lines(profile.pes()).stream()
                .limit(MOST_LINES)
                .map(line -> new WaitRow(
                        line.operation(),
                        line.line(),
                        WaitReport.name(line.pes()),
                        Units.time(line.times().totalNanos()),
                        Units.count(line.times().count()),
                        Units.time(line.times().p50Nanos()),
                        Units.time(line.times().p99Nanos()),
                        Units.time(line.times().maxNanos())))
                .toList();
    }

    private List<SizeRow> sizeRows() {
        List<Profile.Size> sizes = profile.messageSizes();
        long most = sizes.stream().mapToLong(Profile.Size::count).max().orElse(0);
        return sizes.stream()
                .map(size -> new SizeRow(
                        Units.bytes(size.upToBytes()), Units.percent(size.count(), most), Units.count(size.count())))
                .toList();
    }

    private List<CallRow> callRows() {
        Map<Operation, Long> counts = new EnumMap<>(Operation.class);
        Map<Operation, Long> totalBytes = new EnumMap<>(Operation.class);
        for (Profile.Traffic traffic : profile.operations()) {
            counts.merge(traffic.operation(), traffic.count(), Long::sum);
            totalBytes.merge(traffic.operation(), traffic.bytes(), Long::sum);
        }
        List<CallRow> rows = new ArrayList<>();
        counts.forEach((operation, count) -> {
            long bytes = totalBytes.getOrDefault(operation, 0L);
            rows.add(new CallRow(
                    operation,
                    Units.count(count),
                    bytes == 0 ? "" : Units.bytes(bytes),
                    bytes == 0 ? "" : Units.bytes(bytes / count)));
        });
        return rows;
    }

    /** More than the wall time if several threads wait at once. */
    private static long accounted(Profile.Pe pe) {
        return pe.busyNanos() + pe.waitingNanos();
    }
}
