package org.jshmem.check;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.function.Supplier;

/**
 * The parts of Java arrays and segments that this PE's {@code Nbi} calls are still using. No peer can reach them, so they
 * need no shadow. Where two calls use one byte, only the later is kept. The detector's monitor guards it.
 */
final class Buffers {
    /** Stands for the array of every native segment, whose bytes are counted from address 0. */
    static final Object NATIVE = new Object();

    /** Beyond this many it forgets them all, so that a program that never calls quiet does not fill its heap. */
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

    private final Clock clock;

    /** An array's own equality is its identity. The uses of one array do not overlap. */
    private final Map<Object, NavigableMap<Long, Use>> uses = new WeakHashMap<>();

    /** Read without the monitor: a thread that is ordered after the call sees its mark. */
    private final boolean[] filter = new boolean[FILTER_SIZE];

    private int count;

    Buffers(Clock clock) {
        this.clock = clock;
    }

    boolean anyPending() {
        return count > 0;
    }

    boolean mayBePending(Object array) {
        return count > 0 && filter[slot(array)];
    }

    void use(Range range, Origin origin, long tick, Reporter reporter) {
        boolean pending = origin.mode().isPending();
        if (pending && count >= MOST_USES) {
            forgetAll();
        }
        NavigableMap<Long, Use> ofArray =
                pending ? uses.computeIfAbsent(range.array, _ -> new TreeMap<>()) : uses.get(range.array);
        if (ofArray == null || range.from == range.to) {
            return;
        }
        for (Use use : overlapping(ofArray, range)) {
            boolean over = isOver(use);
            if (!over && origin.conflictsWith(use.origin)) {
                reporter.report(
                        use.origin,
                        use.tick,
                        origin,
                        () -> range.describe(origin.pe(), Math.max(use.from, range.from)));
            }
            if (over || pending) {
                ofArray.remove(use.from);
                count--;
            }
            if (!over && pending) {
                add(ofArray, new Use(use.from, range.from, use.origin, use.tick));
                add(ofArray, new Use(range.to, use.to, use.origin, use.tick));
            }
        }
        if (pending) {
            add(ofArray, new Use(range.from, range.to, origin, tick));
            filter[slot(range.array)] = true;
        }
    }

    void dropCompleted() {
        if (count == 0) {
            return;
        }
        count = 0;
        uses.entrySet().removeIf(entry -> {
            entry.getValue().values().removeIf(this::isOver);
            count += entry.getValue().size();
            return entry.getValue().isEmpty();
        });
        if (count == 0) {
            forgetAll();
        }
    }

    private void forgetAll() {
        uses.clear();
        count = 0;
        Arrays.fill(filter, false);
    }

    private boolean isOver(Use use) {
        return clock.covers(use.origin, use.tick, use.origin.pe(), 0);
    }

    private void add(NavigableMap<Long, Use> ofArray, Use use) {
        if (use.from < use.to) {
            ofArray.put(use.from, use);
            count++;
        }
    }

    private static List<Use> overlapping(NavigableMap<Long, Use> ofArray, Range range) {
        Map.Entry<Long, Use> before = ofArray.floorEntry(range.from);
        long start = before != null && before.getValue().to > range.from ? before.getKey() : range.from;
        return new ArrayList<>(ofArray.subMap(start, range.to).values());
    }

    private static int slot(Object array) {
        return System.identityHashCode(array) & (FILTER_SIZE - 1);
    }
}
