package org.jshmem.check;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.function.Supplier;

/**
 * The parts of Java arrays and segments that this PE's {@code Nbi} calls are still using. No peer can reach them, so they
 * need no shadow. Where two calls that complete alike use one byte, only the later is kept. The detector's monitor guards it.
 */
final class Buffers {
    /** Stands for the array of every native segment, whose bytes are counted from address 0. */
    static final Object NATIVE = new Object();

    /** Beyond this many all uses are dropped, so that a program that never calls quiet does not fill its heap. */
    private static final int MOST_USES = 100_000;

    private static final int FILTER_SIZE = 4096;

    /** Some bytes of an array, whose elements have {@code 1 << shift} each. */
    record Range(Object array, int shift, long from, long to) {
        String describe(int pe, long at) {
            if (!array.getClass().isArray()) {
                return "byte " + (at - from) + " of a segment of PE " + pe;
            }
            return "index " + (at >> shift) + " of PE " + pe + "'s Java array "
                    + array.getClass().componentType() + "[" + Array.getLength(array) + "]";
        }
    }

    interface Reporter {
        void report(Origin earlier, long tick, Origin later, Supplier<String> place);
    }

    private record Use(long from, long to, Origin origin, long tick) {}

    /** Whatever completes a call completes the earlier calls of the same series. */
    private record Series(Mode mode, int context, int lane, int peer) {
        static Series of(Origin origin) {
            return new Series(
                    origin.mode(),
                    origin.context(),
                    origin.lane(),
                    origin.description().peer());
        }
    }

    private final CheckFile file;
    private final Clock clock;

    /** An array's own equality is its identity. Within one array and series, the uses do not overlap. */
    private final Map<Object, Map<Series, NavigableMap<Long, Use>>> uses = new WeakHashMap<>();

    /** Read without the monitor: a thread that is ordered after the call sees its mark. */
    private final boolean[] filter = new boolean[FILTER_SIZE];

    private int count;

    Buffers(CheckFile file, Clock clock) {
        this.file = file;
        this.clock = clock;
    }

    boolean anyPending() {
        return count > 0;
    }

    boolean mayBePending(Object array) {
        return count > 0 && filter[slot(array)];
    }

    void use(Range range, Origin origin, long tick, Reporter reporter) {
        if (range.from == range.to) {
            return;
        }
        for (NavigableMap<Long, Use> ofSeries :
                uses.getOrDefault(range.array, Map.of()).values()) {
            for (Use use : overlapping(ofSeries, range)) {
                if (isOver(use)) {
                    remove(ofSeries, use);
                } else if (origin.conflictsWith(use.origin)) {
                    long at = Math.max(use.from, range.from);
                    reporter.report(use.origin, use.tick, origin, () -> range.describe(origin.pe(), at));
                }
            }
        }
        if (origin.mode().isPending()) {
            keep(range, origin, tick);
        }
    }

    void dropCompleted() {
        if (count == 0) {
            return;
        }
        count = 0;
        uses.values().removeIf(ofArray -> {
            ofArray.values().removeIf(ofSeries -> {
                ofSeries.values().removeIf(this::isOver);
                count += ofSeries.size();
                return ofSeries.isEmpty();
            });
            return ofArray.isEmpty();
        });
        if (count == 0) {
            forgetAll();
        }
    }

    private void keep(Range range, Origin origin, long tick) {
        if (count >= 2 * MOST_USES) { // Twice the limit, so that sweeps are far apart.
            dropCompleted();
            if (count > MOST_USES) {
                file.noteDropped("a PE has over " + MOST_USES + " Nbi calls pending. Check a smaller problem, or call"
                        + " quiet now and then");
                forgetAll();
            }
        }
        NavigableMap<Long, Use> ofSeries = uses.computeIfAbsent(range.array, _ -> new HashMap<>())
                .computeIfAbsent(Series.of(origin), _ -> new TreeMap<>());
        for (Use use : overlapping(ofSeries, range)) {
            remove(ofSeries, use);
            add(ofSeries, new Use(use.from, range.from, use.origin, use.tick));
            add(ofSeries, new Use(range.to, use.to, use.origin, use.tick));
        }
        add(ofSeries, new Use(range.from, range.to, origin, tick));
        filter[slot(range.array)] = true;
    }

    private void remove(NavigableMap<Long, Use> ofSeries, Use use) {
        ofSeries.remove(use.from);
        count--;
    }

    private void forgetAll() {
        uses.clear();
        count = 0;
        Arrays.fill(filter, false);
    }

    private boolean isOver(Use use) {
        return clock.covers(use.origin, use.tick, use.origin.pe(), 0);
    }

    private void add(NavigableMap<Long, Use> ofSeries, Use use) {
        if (use.from < use.to) {
            ofSeries.put(use.from, use);
            count++;
        }
    }

    private static List<Use> overlapping(NavigableMap<Long, Use> ofSeries, Range range) {
        Map.Entry<Long, Use> before = ofSeries.floorEntry(range.from);
        long start = before != null && before.getValue().to > range.from ? before.getKey() : range.from;
        return new ArrayList<>(ofSeries.subMap(start, range.to).values());
    }

    private static int slot(Object array) {
        return System.identityHashCode(array) & (FILTER_SIZE - 1);
    }
}
