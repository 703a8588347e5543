package org.jshmem.profile;

import org.jshmem.Operation;

/**
 * Where a PE's counters lie in the profile's shared file. A PE counts there in place, so its counts survive if it is
 * killed. The file is sparse, and cells and sites are handed out in order of first use: a job pays for the pairs of
 * PEs that communicate, and not for all that could.
 *
 * <pre>
 * PE      | start | end | paused nanos | paused since | last thread | incomplete |  then THREADS threads
 * thread  | moving nanos | open operation | open since | sites used | cells used |  then sizes, cells and sites
 * sizes   | a count for each power of two |
 * cell    | calls of 0, 1, 2, 4, 8 bytes | other calls | their bytes | key |  for one operation and target
 * site    | operation | nanos | longest | source line | histogram buckets |  for the waits at one line
 * </pre>
 *
 * @param pes the number of PEs
 */
@SuppressWarnings("EnumOrdinal") // The launcher and its PEs load one copy of the library.
record CounterLayout(int pes) {
    static final int OPERATIONS = Operation.values().length;

    static final long START = 0;
    static final long END = 8;
    static final long PAUSED_NANOS = 16;
    static final long PAUSED_SINCE = 24;
    static final long LAST_THREAD = 32;

    /** Not 0 if the PE found no memory for a counter. */
    static final long INCOMPLETE = 40;

    /** A cell that is never read, for the calls that found no memory. */
    static final long DISCARDED_CELL = 64;

    private static final long PE_HEADER_BYTES = 128;

    /** Counters for this many threads. The first are shared, under a lock, by the threads that find no others free. */
    static final int THREADS = 9;

    static final long MOVING_NANOS = 0;
    static final long OPEN_OPERATION = 8;
    static final long OPEN_SINCE = 16;
    static final long SITES_USED = 24;
    static final long CELLS_USED = 32;
    static final long SIZES = 128;
    static final long THREAD_HEADER_BYTES = SIZES + (long) Long.SIZE * Long.BYTES;

    static final int SCALAR_SIZES = 5;
    static final long OTHER_CALLS = SCALAR_SIZES * Long.BYTES;
    static final long OTHER_BYTES = OTHER_CALLS + Long.BYTES;
    static final long CELL_KEY = OTHER_BYTES + Long.BYTES;
    static final long CELL_BYTES = CELL_KEY + Long.BYTES;

    /** The source lines that a thread keeps. Each operation has one more site, for its waits without a line. */
    static final int SOURCE_LINES = 256;

    static final long SITE_OPERATION = 0;
    static final long SITE_NANOS = 8;
    static final long SITE_LONGEST = 16;
    static final long SITE_LINE = 32;
    static final long SITE_LINE_BYTES = 480;
    static final long SITE_BUCKETS = SITE_LINE + SITE_LINE_BYTES;

    /** A bucket is a duration's exponent and first four fraction bits as a double: steps of at most 6%. */
    private static final int BUCKET_SHIFT = 48;

    private static final long FIRST_BUCKET = Double.doubleToRawLongBits(1) >> BUCKET_SHIFT;

    /** From 1 ns to 2^47 ns, a day and a half. */
    static final int BUCKETS = 47 * 16;

    static final long SITE_BYTES = SITE_BUCKETS + (long) BUCKETS * Long.BYTES;

    long fileBytes() {
        return pes * peBytes();
    }

    long peBytes() {
        return thread(THREADS);
    }

    /** From the start of a PE's part. */
    long thread(int thread) {
        return PE_HEADER_BYTES + thread * site(SOURCE_LINES + OPERATIONS);
    }

    /** From the start of a thread's part. */
    static long cell(int cell) {
        return THREAD_HEADER_BYTES + cell * CELL_BYTES;
    }

    /** From the start of a thread's part. */
    long site(int site) {
        return cell((pes + 1) * OPERATIONS) + site * SITE_BYTES;
    }

    /** Sorts by target, then by operation. The target is a PE's number, or -1. */
    static long cellKey(Operation operation, int target) {
        return (target + 1L) * OPERATIONS + operation.ordinal();
    }

    static int operationOf(long cellKey) {
        return (int) (cellKey % OPERATIONS);
    }

    static int targetOf(long cellKey) {
        return (int) (cellKey / OPERATIONS) - 1;
    }

    /** The power of two to which a size of at least one byte rounds up. */
    static int sizeClass(long bytes) {
        return Long.SIZE - Long.numberOfLeadingZeros(bytes - 1);
    }

    static int bucket(long nanos) {
        return Math.clamp((Double.doubleToRawLongBits((double) nanos) >> BUCKET_SHIFT) - FIRST_BUCKET, 0, BUCKETS - 1);
    }

    /** The duration in the middle of a bucket. */
    static long bucketNanos(int bucket) {
        return (long) Double.longBitsToDouble((2 * (FIRST_BUCKET + bucket) + 1) << (BUCKET_SHIFT - 1));
    }
}
