package org.jshmem.profile;

import net.openhft.chronicle.core.util.Histogram;
import org.jshmem.Operation;

/**
 * Where a PE's tallies lie in the profile's shared file. They are counted there in place, so those of a PE that is
 * killed are not lost. The file is sparse: a lane or a site is backed when it is first used.
 *
 * <pre>
 * PE     | start | end | paused nanos | paused since | lanes used |  then LANES lanes, one for each thread
 * lane   | moving nanos | open operation | open since | sites used |  then sizes, cells, and SITES sites
 * sizes  | a count for each power of two |
 * cell   | calls of 0, 1, 2, 4, 8 bytes | other calls | their bytes |  one for each operation and target
 * site   | operation | count | nanos | longest | source line | histogram buckets |
 * </pre>
 *
 * @param pes the number of PEs
 */
@SuppressWarnings("EnumOrdinal") // The launcher and its PEs load one copy of the library.
record TallyLayout(int pes) {
    static final long START = 0;
    static final long END = 8;
    static final long PAUSED_NANOS = 16;
    static final long PAUSED_SINCE = 24;
    static final long LANES_USED = 32;
    static final long PE_HEADER_BYTES = 128;

    /** The first is shared, under a lock, by the threads that find no other free. */
    static final int LANES = 9;

    static final long MOVING_NANOS = 0;
    static final long OPEN_OPERATION = 8;
    static final long OPEN_SINCE = 16;
    static final long SITES_USED = 24;
    static final long SIZES = 128;

    static final int SCALAR_SIZES = 5;
    static final long OTHER_CALLS = SCALAR_SIZES * Long.BYTES;
    static final long OTHER_BYTES = OTHER_CALLS + Long.BYTES;

    static final int SITES = 320;
    static final long SITE_OPERATION = 0;
    static final long SITE_COUNT = 8;
    static final long SITE_NANOS = 16;
    static final long SITE_LONGEST = 24;
    static final long SITE_LINE = 32;
    static final long SITE_LINE_BYTES = 480;
    static final long SITE_BUCKETS = SITE_LINE + SITE_LINE_BYTES;

    /** From 1 ns to a day and a half, in steps of about 6%. */
    private static final int POWERS_OF_TWO = 47;

    private static final int FRACTION_BITS = 4;
    static final int BUCKETS = POWERS_OF_TWO << FRACTION_BITS;
    static final long SITE_BYTES = SITE_BUCKETS + (long) BUCKETS * Long.BYTES;

    private static final long CELLS = SIZES + (long) Long.SIZE * Long.BYTES;
    private static final long CELL_BYTES = 64;
    private static final int OPERATIONS = Operation.values().length;

    static Histogram newHistogram() {
        return new Histogram(POWERS_OF_TWO, FRACTION_BITS, 1);
    }

    long fileBytes() {
        return pes * peBytes();
    }

    long peBytes() {
        return lane(LANES);
    }

    /** From the start of a PE's part. */
    long lane(int lane) {
        return PE_HEADER_BYTES + lane * site(SITES);
    }

    /** From the start of a lane. The target is a PE's number, or -1. */
    static long cell(Operation operation, int target) {
        return CELLS + ((target + 1L) * OPERATIONS + operation.ordinal()) * CELL_BYTES;
    }

    /** From the start of a lane. */
    long site(int site) {
        return CELLS + (pes + 1L) * OPERATIONS * CELL_BYTES + site * SITE_BYTES;
    }

    /** The power of two to which a size of at least one byte rounds up. */
    static int sizeClass(long bytes) {
        return Long.SIZE - Long.numberOfLeadingZeros(bytes - 1);
    }
}
