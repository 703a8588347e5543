package org.jshmem.profile;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jshmem.Operation;
import org.jshmem.heap.job.SharedText;

/** Reads the counters of a job whose PEs are gone. It touches only what they have backed. */
final class CounterReader {
    private static final Operation[] OPERATIONS = Operation.values();

    private record Site(Operation operation, String line, boolean unfinished) {}

    private final CounterLayout layout;
    private final List<Profile.Traffic> traffic = new ArrayList<>();
    private final long[] sizes = new long[Long.SIZE];
    private boolean incomplete;

    /** The part of the PE that is being read. */
    private MemorySegment part = MemorySegment.NULL;

    CounterReader(CounterLayout layout) {
        this.layout = layout;
    }

    /**
     * Reads one PE, and adds its calls to {@link #traffic} and {@link #sizes}.
     *
     * @param part that PE's part of the file
     * @param jobEnd when the job ended, for a PE that was killed before it could stop its own clock
     * @param lastLine where it last said that it waits, or nothing
     */
    Profile.Pe read(int pe, MemorySegment part, long jobEnd, String lastLine) {
        this.part = part;
        incomplete |= get(CounterLayout.INCOMPLETE) != 0;
        long start = get(CounterLayout.START);
        long end = firstSet(get(CounterLayout.PAUSED_SINCE), get(CounterLayout.END), jobEnd);
        long wall = start == 0 ? 0 : Math.max(0, end - start - get(CounterLayout.PAUSED_NANOS));
        long moving = 0;
        Map<Site, Durations> sites = new LinkedHashMap<>();
        Map<Long, Profile.Traffic> cells = new TreeMap<>();
        for (int i = 0; i <= (int) get(CounterLayout.LAST_THREAD); i++) {
            long thread = layout.thread(i);
            moving += get(thread + CounterLayout.MOVING_NANOS);
            readSites(thread, sites);
            long since = get(thread + CounterLayout.OPEN_SINCE);
            if (since != 0) {
                Site site = new Site(OPERATIONS[(int) get(thread + CounterLayout.OPEN_OPERATION)], lastLine, true);
                sites.computeIfAbsent(site, _ -> new Durations()).addOne(Math.max(0, end - since));
            }
            for (int size = 0; size < sizes.length; size++) {
                sizes[size] += get(thread + CounterLayout.SIZES + (long) size * Long.BYTES);
            }
            for (int cell = 0; cell < (int) get(thread + CounterLayout.CELLS_USED); cell++) {
                readCell(pe, thread + CounterLayout.cell(cell), cells);
            }
        }
        traffic.addAll(cells.values());
        return summarise(pe, wall, moving, sites);
    }

    /** Whether a PE found no memory for some of its counters. */
    boolean incomplete() {
        return incomplete;
    }

    List<Profile.Traffic> traffic() {
        return traffic;
    }

    List<Profile.Size> sizes() {
        List<Profile.Size> found = new ArrayList<>();
        for (int size = 0; size < Long.SIZE - 1; size++) {
            if (sizes[size] > 0) {
                found.add(new Profile.Size(1L << size, sizes[size]));
            }
        }
        return found;
    }

    private static Profile.Pe summarise(int pe, long wall, long moving, Map<Site, Durations> sites) {
        Durations all = new Durations();
        List<Profile.Waits> waits = new ArrayList<>();
        sites.forEach((site, durations) -> {
            all.addAll(durations);
            String line = site.line.isEmpty() ? null : site.line;
            waits.add(new Profile.Waits(site.operation, line, site.unfinished, durations.times()));
        });
        waits.sort(Comparator.comparingLong(each -> -each.times().totalNanos()));
        Profile.Times times = all.times();
        long waiting = times.totalNanos();
        return new Profile.Pe(pe, wall, Math.max(0, wall - moving - waiting), moving, waiting, times, waits);
    }

    private void readSites(long thread, Map<Site, Durations> sites) {
        int used = (int) get(thread + CounterLayout.SITES_USED);
        for (int i = 0; i < used; i++) {
            long site = thread + layout.site(i);
            String line = new SharedText(part, site + CounterLayout.SITE_LINE, CounterLayout.SITE_LINE_BYTES).read();
            Site key = new Site(OPERATIONS[(int) get(site + CounterLayout.SITE_OPERATION)], line, false);
            Durations durations = sites.computeIfAbsent(key, _ -> new Durations());
            durations.addTotals(get(site + CounterLayout.SITE_NANOS), get(site + CounterLayout.SITE_LONGEST));
            for (int bucket = 0; bucket < CounterLayout.BUCKETS; bucket++) {
                durations.addBucket(bucket, get(site + CounterLayout.SITE_BUCKETS + (long) bucket * Long.BYTES));
            }
        }
    }

    private void readCell(int pe, long cell, Map<Long, Profile.Traffic> cells) {
        long key = get(cell + CounterLayout.CELL_KEY);
        Operation operation = OPERATIONS[CounterLayout.operationOf(key)];
        long count = get(cell + CounterLayout.OTHER_CALLS);
        long bytes = get(cell + CounterLayout.OTHER_BYTES);
        for (int i = 0; i < CounterLayout.SCALAR_SIZES; i++) {
            long calls = get(cell + (long) i * Long.BYTES);
            count += calls;
            bytes += calls * ((1L << i) / 2);
            if (i > 0 && OperationKind.movesData(operation)) {
                sizes[i - 1] += calls;
            }
        }
        if (count > 0) {
            int target = CounterLayout.targetOf(key);
            cells.merge(key, new Profile.Traffic(operation, pe, target, count, bytes), Profile.Traffic::plus);
        }
    }

    private long get(long offset) {
        return part.get(JAVA_LONG_UNALIGNED, offset);
    }

    private static long firstSet(long first, long second, long otherwise) {
        if (first != 0) {
            return first;
        }
        return second != 0 ? second : otherwise;
    }
}
