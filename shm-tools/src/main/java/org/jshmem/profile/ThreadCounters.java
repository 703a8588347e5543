package org.jshmem.profile;

import static org.jshmem.profile.CounterLayout.CELLS_USED;
import static org.jshmem.profile.CounterLayout.CELL_BYTES;
import static org.jshmem.profile.CounterLayout.CELL_KEY;
import static org.jshmem.profile.CounterLayout.DISCARDED_CELL;
import static org.jshmem.profile.CounterLayout.INCOMPLETE;
import static org.jshmem.profile.CounterLayout.MOVING_NANOS;
import static org.jshmem.profile.CounterLayout.OPEN_OPERATION;
import static org.jshmem.profile.CounterLayout.OPEN_SINCE;
import static org.jshmem.profile.CounterLayout.OPERATIONS;
import static org.jshmem.profile.CounterLayout.OTHER_BYTES;
import static org.jshmem.profile.CounterLayout.OTHER_CALLS;
import static org.jshmem.profile.CounterLayout.SITES_USED;
import static org.jshmem.profile.CounterLayout.SITE_BUCKETS;
import static org.jshmem.profile.CounterLayout.SITE_BYTES;
import static org.jshmem.profile.CounterLayout.SITE_LINE;
import static org.jshmem.profile.CounterLayout.SITE_LINE_BYTES;
import static org.jshmem.profile.CounterLayout.SITE_LONGEST;
import static org.jshmem.profile.CounterLayout.SITE_NANOS;
import static org.jshmem.profile.CounterLayout.SITE_OPERATION;
import static org.jshmem.profile.CounterLayout.SIZES;
import static org.jshmem.profile.CounterLayout.SOURCE_LINES;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jshmem.Operation;
import org.jshmem.heap.job.SharedText;

/** The counters of one thread at a time, which therefore need no atomics. */
@SuppressWarnings("EnumOrdinal")
final class ThreadCounters {
    private static final int NONE = 0;

    private final long offset;

    /** The offset of each cell, by operation and then by target + 1. A row grows as its targets are first used. */
    private final int[][] cells = new int[OPERATIONS][0];

    /** By operation: the site of the waits that have no source line. */
    private final long[] sitesWithoutLine = new long[OPERATIONS];

    private final Map<String, Long> sitesWithLine = new HashMap<>();

    ThreadCounters(long offset) {
        this.offset = offset;
    }

    void count(Operation operation, int target, long bytes) {
        int[] row = cells[operation.ordinal()];
        long cell = target + 1 < row.length ? row[target + 1] : NONE;
        if (cell == NONE) {
            cell = newCell(operation, target);
        }
        if (bytes <= Long.BYTES && (bytes & (bytes - 1)) == 0) {
            CounterFile.add(cell + (Long.SIZE - Long.numberOfLeadingZeros(bytes)) * (long) Long.BYTES, 1);
        } else {
            countOther(operation, cell, bytes);
        }
    }

    /** Notes a wait that has begun, in case the job ends during it. A time of 0 takes that back. */
    void open(Operation operation, long now) {
        CounterFile.set(offset + OPEN_OPERATION, operation.ordinal());
        CounterFile.set(offset + OPEN_SINCE, now);
    }

    void moved(long nanos) {
        CounterFile.add(offset + MOVING_NANOS, nanos);
    }

    /** The line is empty for a wait that was too short to look it up. */
    void waited(Operation operation, String line, long nanos) {
        CounterFile.set(offset + OPEN_SINCE, 0);
        long site = line.isEmpty() ? NONE : siteWithLine(operation, line);
        if (site == NONE) {
            site = siteWithoutLine(operation);
        }
        if (site != NONE) {
            CounterFile.add(site + SITE_NANOS, nanos);
            CounterFile.set(site + SITE_LONGEST, Math.max(nanos, CounterFile.get(site + SITE_LONGEST)));
            CounterFile.add(site + SITE_BUCKETS + (long) CounterLayout.bucket(nanos) * Long.BYTES, 1);
        }
    }

    private void countOther(Operation operation, long cell, long bytes) {
        CounterFile.add(cell + OTHER_CALLS, 1);
        CounterFile.add(cell + OTHER_BYTES, bytes);
        if (bytes > 0 && OperationKind.movesData(operation)) {
            CounterFile.add(offset + SIZES + (long) CounterLayout.sizeClass(bytes) * Long.BYTES, 1);
        }
    }

    private long newCell(Operation operation, int target) {
        int used = (int) CounterFile.get(offset + CELLS_USED);
        long cell = offset + CounterLayout.cell(used);
        if (reserve(cell, CELL_BYTES)) {
            CounterFile.set(cell + CELL_KEY, CounterLayout.cellKey(operation, target));
            CounterFile.set(offset + CELLS_USED, used + 1L);
        } else {
            cell = DISCARDED_CELL;
        }
        int[] row = cells[operation.ordinal()];
        if (target + 1 >= row.length) {
            row = Arrays.copyOf(row, Math.max(target + 2, 2 * row.length));
            cells[operation.ordinal()] = row;
        }
        row[target + 1] = Math.toIntExact(cell);
        return cell;
    }

    private long siteWithoutLine(Operation operation) {
        if (sitesWithoutLine[operation.ordinal()] == NONE) {
            sitesWithoutLine[operation.ordinal()] = newSite(operation, "");
        }
        return sitesWithoutLine[operation.ordinal()];
    }

    private long siteWithLine(Operation operation, String line) {
        String key = operation.name().concat(line);
        Long site = sitesWithLine.get(key);
        if (site == null && sitesWithLine.size() < SOURCE_LINES) {
            site = newSite(operation, line);
            sitesWithLine.put(key, site);
        }
        return site == null ? NONE : site;
    }

    private long newSite(Operation operation, String line) {
        int used = (int) CounterFile.get(offset + SITES_USED);
        long site = offset + CounterFile.LAYOUT.site(used);
        if (!reserve(site, SITE_BYTES)) {
            return NONE;
        }
        CounterFile.set(site + SITE_OPERATION, operation.ordinal());
        new SharedText(CounterFile.MEMORY, site + SITE_LINE, SITE_LINE_BYTES).write(line);
        CounterFile.set(offset + SITES_USED, used + 1L);
        return site;
    }

    /** A full file system must not fail the program's call. The launcher reports it after the job. */
    private static boolean reserve(long offset, long bytes) {
        boolean backed = CounterFile.back(offset, bytes);
        if (!backed) {
            CounterFile.set(INCOMPLETE, 1);
        }
        return backed;
    }
}
