package org.jshmem.profile;

import static org.jshmem.profile.TallyLayout.BUCKETS;
import static org.jshmem.profile.TallyLayout.MOVING_NANOS;
import static org.jshmem.profile.TallyLayout.OPEN_OPERATION;
import static org.jshmem.profile.TallyLayout.OPEN_SINCE;
import static org.jshmem.profile.TallyLayout.OTHER_BYTES;
import static org.jshmem.profile.TallyLayout.OTHER_CALLS;
import static org.jshmem.profile.TallyLayout.SITES;
import static org.jshmem.profile.TallyLayout.SITES_USED;
import static org.jshmem.profile.TallyLayout.SITE_BUCKETS;
import static org.jshmem.profile.TallyLayout.SITE_BYTES;
import static org.jshmem.profile.TallyLayout.SITE_COUNT;
import static org.jshmem.profile.TallyLayout.SITE_LINE;
import static org.jshmem.profile.TallyLayout.SITE_LINE_BYTES;
import static org.jshmem.profile.TallyLayout.SITE_LONGEST;
import static org.jshmem.profile.TallyLayout.SITE_NANOS;
import static org.jshmem.profile.TallyLayout.SITE_OPERATION;
import static org.jshmem.profile.TallyLayout.SIZES;

import java.util.HashMap;
import java.util.Map;
import net.openhft.chronicle.core.util.Histogram;
import org.jshmem.Operation;
import org.jshmem.heap.job.SharedText;

/** The tallies of one thread at a time, which therefore need no atomics. */
@SuppressWarnings("EnumOrdinal")
final class Lane {
    private static final int OPERATIONS = Operation.values().length;
    private static final long NONE = 0;

    private final long offset;

    /** By operation: the site of the waits that have no source line. */
    private final long[] unplacedSites = new long[OPERATIONS];

    private final Map<String, Long> placedSites = new HashMap<>();

    /** Only chooses buckets: the counts are in the file. */
    private final Histogram scale = TallyLayout.newHistogram();

    Lane(long offset) {
        this.offset = offset;
    }

    void count(Operation operation, int target, long bytes) {
        long cell = offset + TallyLayout.cell(operation, target);
        if (bytes <= Long.BYTES && (bytes & (bytes - 1)) == 0) {
            Tallies.add(cell + (Long.SIZE - Long.numberOfLeadingZeros(bytes)) * (long) Long.BYTES, 1);
        } else {
            countOther(operation, cell, bytes);
        }
    }

    /** Notes a wait that has begun, in case the job ends during it. */
    void open(Operation operation, long now) {
        Tallies.set(offset + OPEN_OPERATION, operation.ordinal());
        Tallies.set(offset + OPEN_SINCE, now);
    }

    void moved(long nanos) {
        Tallies.add(offset + MOVING_NANOS, nanos);
    }

    /** The line is empty for a wait that was too short to look it up. */
    void waited(Operation operation, String line, long nanos) {
        Tallies.set(offset + OPEN_SINCE, 0);
        long site = line.isEmpty() ? NONE : placedSite(operation, line);
        if (site == NONE) {
            site = unplacedSite(operation);
        }
        if (site != NONE) {
            Tallies.add(site + SITE_COUNT, 1);
            Tallies.add(site + SITE_NANOS, nanos);
            Tallies.set(site + SITE_LONGEST, Math.max(nanos, Tallies.get(site + SITE_LONGEST)));
            int bucket = Math.clamp(scale.sample((double) Math.max(1, nanos)), 0, BUCKETS - 1);
            Tallies.add(site + SITE_BUCKETS + (long) bucket * Long.BYTES, 1);
        }
    }

    private void countOther(Operation operation, long cell, long bytes) {
        Tallies.add(cell + OTHER_CALLS, 1);
        Tallies.add(cell + OTHER_BYTES, bytes);
        if (bytes > 0 && Kinds.movesData(operation)) {
            Tallies.add(offset + SIZES + (long) TallyLayout.sizeClass(bytes) * Long.BYTES, 1);
        }
    }

    private long unplacedSite(Operation operation) {
        if (unplacedSites[operation.ordinal()] == NONE) {
            unplacedSites[operation.ordinal()] = newSite(operation, "");
        }
        return unplacedSites[operation.ordinal()];
    }

    /** Leaves room for the sites without a line, which take the waits of any further lines. */
    private long placedSite(Operation operation, String line) {
        String key = operation.name().concat(line);
        Long site = placedSites.get(key);
        if (site == null && placedSites.size() < SITES - Long.SIZE) {
            site = newSite(operation, line);
            placedSites.put(key, site);
        }
        return site == null ? NONE : site;
    }

    private long newSite(Operation operation, String line) {
        int used = (int) Tallies.get(offset + SITES_USED);
        long site = offset + Tallies.LAYOUT.site(used);
        if (!Tallies.back(site, SITE_BYTES)) {
            return NONE;
        }
        Tallies.set(site + SITE_OPERATION, operation.ordinal());
        new SharedText(Tallies.MEMORY, site + SITE_LINE, SITE_LINE_BYTES).write(line);
        Tallies.set(offset + SITES_USED, used + 1L);
        return site;
    }
}
