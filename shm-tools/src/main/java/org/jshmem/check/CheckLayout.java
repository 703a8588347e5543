package org.jshmem.check;

import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.Sizes;

/**
 * Where the parts of the checker's file lie. All zeroes is the initial state.
 *
 * <pre>
 *     0 +-----------+
 *       | header    |  the job-wide words below
 * 4 KiB +-----------+
 *       | log       |  the reports, for the launcher; see ReportLog
 *       +-----------+
 *       | arrivals  |  two entries for each team slot of each PE; see Meetings
 *       +-----------+
 *       | PE blocks |  a few words, the origins and the history of each PE
 *       +-----------+  fixedBytes(): everything before it is backed from the start
 *       | pool      |  capacity bytes: long cells and the origins' text; backed as it is used
 *       +-----------+
 *       | shadows   |  twice that, to allow for gaps; backed at allocation
 *       +-----------+
 * </pre>
 *
 * @param capacity the most memory that the checker could get, a multiple of 1 MiB
 */
record CheckLayout(int pes, long capacity) {
    /** Not 0 once the check has been given up. */
    static final long STOPPED = 0;

    /** Not 0 once the check has dropped a record, and so may have missed a race. */
    static final long DROPPED = 8;

    static final long POOL_USED = 128;
    static final long WORLD_MEETINGS = 256;
    static final long LOG_LOCK = 384;
    static final long LOG_USED = 392;

    /** Not 0 once a race has been found, whether or not its report fitted into the log. */
    static final long RACED = 400;

    static final long LOG = 4 * Sizes.KIB;
    static final long LOG_BYTES = Sizes.MIB - LOG;
    static final long ARRIVAL_BYTES = 16;

    // Within a PE's block.
    static final long LAST_QUIET = 0;
    static final long COUNTER_CELL = 128;
    static final long SNAPSHOT_COUNT = 256;
    static final long SNAPSHOT_WORDS_USED = 264;
    static final long FREE_LOCK = 384;
    static final long FREE_LISTS = 392;
    static final long ORIGINS = 4 * Sizes.KIB;
    static final int MAX_ORIGINS = 1 << 14;
    static final long SNAPSHOT_INDEX = ORIGINS + MAX_ORIGINS * (long) Long.BYTES;
    static final int MAX_SNAPSHOTS = 1 << 14;
    static final long SNAPSHOTS = SNAPSHOT_INDEX + MAX_SNAPSHOTS * 2L * Long.BYTES;
    static final int SNAPSHOT_WORDS = 1 << 18;
    static final long PE_BYTES = SNAPSHOTS + SNAPSHOT_WORDS * (long) Long.BYTES;

    static CheckLayout ofFile(int pes, long fileBytes) {
        return new CheckLayout(pes, (fileBytes - new CheckLayout(pes, 0).fixedBytes()) / 3);
    }

    static long arrival(int place, int parity) {
        return LOG + LOG_BYTES + (2L * place + parity) * ARRIVAL_BYTES;
    }

    long peBlock(int pe) {
        return arrival(JobLayout.TEAM_SLOTS * pes, 0) + pe * PE_BYTES;
    }

    long fixedBytes() {
        return Sizes.alignUp(peBlock(pes), Sizes.MIB);
    }

    long shadows() {
        return fixedBytes() + capacity;
    }

    long fileBytes() {
        return shadows() + 2 * capacity;
    }
}
