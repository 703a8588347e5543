package org.jshmem.check;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The bytes for which this PE has called {@code allowRaces}. They are the same in every PE's copy of an allocation. */
final class AllowedRaces {
    /** For each shadow, the end of each range by its start. The ranges neither overlap nor touch. */
    private final Map<Shadow, TreeMap<Long, Long>> ranges = new HashMap<>();

    void add(Shadow shadow, long from, long to) {
        TreeMap<Long, Long> ends = ranges.computeIfAbsent(shadow, _ -> new TreeMap<>());
        long start = from;
        long end = to;
        for (var met = ends.floorEntry(end); met != null && met.getValue() >= start; met = ends.floorEntry(end)) {
            start = Math.min(start, met.getKey());
            end = Math.max(end, met.getValue());
            ends.remove(met.getKey());
        }
        ends.put(start, end);
    }

    /**
     * Returns those of a granule's bytes on which a race is to be reported.
     *
     * @param granule the byte of the allocation at which the granule starts
     * @param bytes some of its bytes, as a {@link Stamp} has them
     */
    long reportable(Shadow shadow, long granule, long bytes) {
        TreeMap<Long, Long> ends = ranges.get(shadow);
        long left = bytes;
        for (long at = granule; ends != null && at < granule + (1 << shadow.shift()); at++) {
            Map.Entry<Long, Long> range = ends.floorEntry(at);
            left &= range != null && at < range.getValue() ? ~shadow.bytesAt(at, 1) : -1;
        }
        return left;
    }

    void forget(Shadow shadow) {
        ranges.remove(shadow);
    }
}
