package org.jshmem.check;

/**
 * One access to one granule of memory, as a word.
 *
 * <pre>
 * 63          30 29        10 9      2 1    0
 * +-------------+------------+--------+------+
 * | tick        | origin     | bytes  | kind |
 * +-------------+------------+--------+------+
 * </pre>
 *
 * The tick is the PE's own count of its releases. The origin's number starts with the PE's. There is a bit for each
 * byte of the granule. The kind lets plain accesses be judged without a look at the origin; a word of kind 0 is no
 * stamp.
 */
final class Stamp {
    static final int READ = 1;
    static final int WRITE = 2;
    static final int OTHER = 3;
    static final int KIND = 3;

    static final int ORIGIN_BITS = 20;
    static final long BYTES = 0xff << 2;
    static final int ORIGIN_SHIFT = 10;
    static final int TICK_SHIFT = ORIGIN_SHIFT + ORIGIN_BITS;
    static final long LAST_TICK = -1L >>> TICK_SHIFT;

    private Stamp() {}

    /** The bits for some bytes of a granule. */
    static long bytes(int first, int count) {
        return ((1L << count) - 1) << (first + 2);
    }

    static int firstByte(long stamp) {
        return Long.numberOfTrailingZeros(stamp & BYTES) - 2;
    }

    static long tick(long stamp) {
        return stamp >>> TICK_SHIFT;
    }

    static int origin(long stamp) {
        return (int) (stamp >>> ORIGIN_SHIFT) & ((1 << ORIGIN_BITS) - 1);
    }

    /** How many low bits of an origin's number count within its PE. */
    static int originBitsOfPe(int pes) {
        return ORIGIN_BITS - (Integer.SIZE - Integer.numberOfLeadingZeros(pes - 1));
    }
}
