package org.jshmem.internal.memory;

/** The argument checks that many calls share. Messages are built in methods of their own, off the fast path. */
public final class Checks {
    /** The most elements that every JVM allows in an array. */
    public static final long LONGEST_JAVA_ARRAY = Integer.MAX_VALUE - 8;

    private Checks() {}

    public static void range(String call, String what, long from, long count, long length) {
        if ((from | count) < 0 || count > length - from) {
            throw badRange(call, what, from, count, length);
        }
    }

    /** Checks a range of a Java array. */
    public static void buffer(String call, int from, int count, int length) {
        range(call, "the buffer", from, count, length);
    }

    public static void pe(String call, int pe, int pes) {
        if (pe < 0 || pe >= pes) {
            throw badPe(call, pe, pes);
        }
    }

    public static boolean overlap(long offset, long bytes, long otherOffset, long otherBytes) {
        return offset < otherOffset + otherBytes && otherOffset < offset + bytes && bytes > 0 && otherBytes > 0;
    }

    public static void disjoint(String call, long offset, long bytes, long otherOffset, long otherBytes) {
        if (overlap(offset, bytes, otherOffset, otherBytes)) {
            throw overlapping(call, Math.abs(offset - otherOffset));
        }
    }

    public static IllegalArgumentException overlapping(String call, long distance) {
        return new IllegalArgumentException(call + ": the source and the destination overlap (they start " + distance
                + " bytes apart); use separate arrays, or separate parts of one");
    }

    public static IndexOutOfBoundsException badIndex(String call, long index, long length) {
        return new IndexOutOfBoundsException(call + ": index " + index + " is outside the array of length " + length
                + (length == 0 ? "" : " (0 to " + (length - 1) + ")"));
    }

    public static IllegalArgumentException badPe(String call, int pe, int pes) {
        return new IllegalArgumentException(
                call + ": there is no PE " + pe + " among " + pes + "; the numbers are 0 to " + (pes - 1));
    }

    private static IndexOutOfBoundsException badRange(String call, String what, long from, long count, long length) {
        return new IndexOutOfBoundsException(call + ": " + count + " elements from index " + from + " do not fit "
                + what + " of length " + length + (length == 0 ? "" : " (0 to " + (length - 1) + ")"));
    }
}
