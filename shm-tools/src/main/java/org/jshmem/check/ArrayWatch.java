package org.jshmem.check;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** What instrumented code calls before it touches a Java array of numbers, which may be a pending call's buffer. */
public final class ArrayWatch {
    /**
     * Null until this PE's first {@code Nbi} call with a buffer, so that a program without one pays next to nothing. A
     * thread that is ordered after that call sees it set.
     */
    static @Nullable Checker checker;

    private ArrayWatch() {}

    public static void load(@Nullable Object array, int index, int site) {
        if (checker != null) {
            touch(array, index, 1, false, site);
        }
    }

    public static void store(@Nullable Object array, int index, int site) {
        if (checker != null) {
            touch(array, index, 1, true, site);
        }
    }

    /** A method of the JDK's is about to use a range, or all of the array if the count is the largest int. */
    public static void touch(@Nullable Object array, int from, int count, boolean write, int site) {
        Checker watching = checker;
        if (watching != null && array != null && watching.mayBePending(array)) {
            int length = array.getClass().isArray() ? Array.getLength(array) : 0;
            int used = count == Integer.MAX_VALUE ? length : count;
            if (from >= 0 && used > 0 && used <= length - from) { // Otherwise the access itself throws.
                watching.touch(array, from, used, write, Site.of(site));
            }
        }
    }
}
