package org.jshmem.profile;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.Operation;
import org.jspecify.annotations.Nullable;

/** Finds where a job waits, and for whom. */
final class Bottlenecks {
    /** A smaller lead, as a part of the PE's whole time, is noise. */
    private static final double LEAST_LEAD = 0.1;

    private record Place(Operation operation, @Nullable String line) {}

    /** Some PEs' waits in one kind of call at one source line. The percentiles are the worst PE's. */
    record Line(Operation operation, @Nullable String line, BitSet pes, Profile.Times times) {
        private Line plus(Line other) {
            BitSet both = (BitSet) pes.clone();
            both.or(other.pes);
            Profile.Times more = other.times;
            return new Line(
                    operation,
                    line,
                    both,
                    new Profile.Times(
                            times.count() + more.count(),
                            times.totalNanos() + more.totalNanos(),
                            Math.max(times.p50Nanos(), more.p50Nanos()),
                            Math.max(times.p99Nanos(), more.p99Nanos()),
                            Math.max(times.p999Nanos(), more.p999Nanos()),
                            Math.max(times.maxNanos(), more.maxNanos())));
        }
    }

    private Bottlenecks() {}

    /** The places at which these PEs wait, the costliest first. */
    static List<Line> lines(List<Profile.Pe> pes) {
        Map<Place, Line> lines = new LinkedHashMap<>();
        for (Profile.Pe pe : pes) {
            BitSet only = new BitSet();
            only.set(pe.pe());
            for (Profile.Waits waits : pe.waits()) {
                Line line = new Line(waits.operation(), waits.line(), only, waits.times());
                lines.merge(new Place(waits.operation(), waits.line()), line, Line::plus);
            }
        }
        List<Line> sorted = new ArrayList<>(lines.values());
        sorted.sort(Comparator.comparingLong(line -> -line.times.totalNanos()));
        return sorted;
    }

    /** The PE that works longest, if it is well ahead of the others' median and they spend that time waiting. */
    static Profile.@Nullable Straggler straggler(List<Profile.Pe> pes) {
        List<Profile.Pe> others = new ArrayList<>(pes);
        others.sort(Comparator.comparingLong(Profile.Pe::busyNanos));
        Profile.Pe slowest = others.removeLast();
        List<Line> lines = lines(others);
        if (lines.isEmpty()) {
            return null;
        }
        long lead = slowest.busyNanos() - others.get((others.size() - 1) / 2).busyNanos();
        long waited = others.stream().mapToLong(Profile.Pe::waitingNanos).max().orElse(0);
        if (Math.min(lead, waited) < LEAST_LEAD * slowest.wallNanos()) {
            return null;
        }
        return new Profile.Straggler(slowest.pe(), lead, lines.getFirst().operation, lines.getFirst().line);
    }
}
