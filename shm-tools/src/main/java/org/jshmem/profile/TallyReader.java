package org.jshmem.profile;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.Operation;
import org.jshmem.heap.job.SharedText;

/** Reads the tallies of a job whose PEs are gone. It touches only what they have backed. */
final class TallyReader {
    private static final Operation[] OPERATIONS = Operation.values();

    private record Site(Operation operation, String line, boolean unfinished) {}

    private final MemorySegment file;
    private final TallyLayout layout;
    private final List<Profile.Traffic> traffic = new ArrayList<>();
    private final long[] sizes = new long[Long.SIZE];

    TallyReader(MemorySegment file, TallyLayout layout) {
        this.file = file;
        this.layout = layout;
    }

    /**
     * Reads one PE, and adds its calls to {@link #traffic} and {@link #sizes}.
     *
     * @param jobEnd when the job ended, for a PE that was killed before it could stop its own clock
     * @param lastLine where it last said that it waits, or nothing
     */
    Profile.Pe read(int pe, long jobEnd, String lastLine) {
        long header = pe * layout.peBytes();
        long start = get(header + TallyLayout.START);
        long end = firstSet(get(header + TallyLayout.PAUSED_SINCE), get(header + TallyLayout.END), jobEnd);
        long wall = start == 0 ? 0 : Math.max(0, end - start - get(header + TallyLayout.PAUSED_NANOS));
        long[] lanes = new long[(int) get(header + TallyLayout.LANES_USED) + 1];
        long moving = 0;
        Map<Site, Durations> sites = new LinkedHashMap<>();
        for (int i = 0; i < lanes.length; i++) {
            lanes[i] = header + layout.lane(i);
            moving += get(lanes[i] + TallyLayout.MOVING_NANOS);
            readSites(lanes[i], sites);
            long since = get(lanes[i] + TallyLayout.OPEN_SINCE);
            if (since != 0) {
                Site site = new Site(OPERATIONS[(int) get(lanes[i] + TallyLayout.OPEN_OPERATION)], lastLine, true);
                sites.computeIfAbsent(site, _ -> new Durations()).addOne(Math.max(0, end - since));
            }
            for (int size = 0; size < sizes.length; size++) {
                sizes[size] += get(lanes[i] + TallyLayout.SIZES + (long) size * Long.BYTES);
            }
        }
        for (int target = -1; target < layout.pes(); target++) {
            for (Operation operation : OPERATIONS) {
                readCell(pe, lanes, operation, target);
            }
        }
        return summarise(pe, wall, moving, sites);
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

    private void readSites(long lane, Map<Site, Durations> sites) {
        int used = (int) get(lane + TallyLayout.SITES_USED);
        for (int i = 0; i < used; i++) {
            long site = lane + layout.site(i);
            String line = new SharedText(file, site + TallyLayout.SITE_LINE, TallyLayout.SITE_LINE_BYTES).read();
            Site key = new Site(OPERATIONS[(int) get(site + TallyLayout.SITE_OPERATION)], line, false);
            Durations durations = sites.computeIfAbsent(key, _ -> new Durations());
            durations.addTotals(get(site + TallyLayout.SITE_NANOS), get(site + TallyLayout.SITE_LONGEST));
            for (int bucket = 0; bucket < TallyLayout.BUCKETS; bucket++) {
                durations.addBucket(bucket, get(site + TallyLayout.SITE_BUCKETS + (long) bucket * Long.BYTES));
            }
        }
    }

    private void readCell(int pe, long[] lanes, Operation operation, int target) {
        long count = 0;
        long bytes = 0;
        for (long lane : lanes) {
            long cell = lane + TallyLayout.cell(operation, target);
            count += get(cell + TallyLayout.OTHER_CALLS);
            bytes += get(cell + TallyLayout.OTHER_BYTES);
            for (int i = 0; i < TallyLayout.SCALAR_SIZES; i++) {
                long calls = get(cell + (long) i * Long.BYTES);
                count += calls;
                bytes += calls * ((1L << i) / 2);
                if (i > 0 && calls > 0 && Kinds.movesData(operation)) {
                    sizes[i - 1] += calls;
                }
            }
        }
        if (count > 0) {
            traffic.add(new Profile.Traffic(operation, pe, target, count, bytes));
        }
    }

    private long get(long offset) {
        return file.get(JAVA_LONG_UNALIGNED, offset);
    }

    private static long firstSet(long first, long second, long otherwise) {
        if (first != 0) {
            return first;
        }
        return second != 0 ? second : otherwise;
    }
}
