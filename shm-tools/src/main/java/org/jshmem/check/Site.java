package org.jshmem.check;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jshmem.atomics.sync.CallSite;
import org.jspecify.annotations.Nullable;

/**
 * A line of the program. A stack walk for each access would be far too slow, so {@link Instrumenter} numbers the lines,
 * and has each announce itself around its call of the library. A call that does not, such as one through a method
 * reference, gets the walk.
 */
public final class Site {
    private static final int NONE = 0;

    /** The thread that loads the agent is the main one. It makes most calls, and is spared the thread-local look-up. */
    private static final Thread MAIN = Thread.currentThread();

    private static final ThreadLocal<int[]> OTHERS = ThreadLocal.withInitial(() -> new int[1]);
    private static int ofMain;

    /** The class's monitor guards these, and changes to the array. */
    private static final Map<String, Site> BY_TEXT = new HashMap<>();

    private static volatile Site[] byNumber = new Site[1024];

    final String text;
    final int number;

    /** The origins of the line's last load, store and other access. Any thread may replace one with an equal. */
    final @Nullable Origin[] last = new Origin[Stamp.KIND + 1];

    /** The origins of the line's scalar {@code get} and {@code set} on an array. Any thread may replace them. */
    @Nullable
    Origin get;

    @Nullable
    Origin set;

    private Site(String text, int number) {
        this.text = text;
        this.number = number;
    }

    /** Instrumented code calls this before it calls the library. */
    @SuppressWarnings("ReferenceEquality")
    public static void enter(int number) {
        if (Thread.currentThread() == MAIN) {
            ofMain = number;
        } else {
            OTHERS.get()[0] = number;
        }
    }

    /** Instrumented code calls this when the library has returned. */
    public static void leave() {
        enter(NONE);
    }

    /** The line whose call of the library this thread is in. */
    @SuppressWarnings("ReferenceEquality")
    static Site current() {
        int number = Thread.currentThread() == MAIN ? ofMain : OTHERS.get()[0];
        return number == NONE ? of(CallSite.find()) : byNumber[number];
    }

    static Site of(int number) {
        return byNumber[number];
    }

    static synchronized Site of(String text) {
        Site site = BY_TEXT.get(text);
        if (site == null) {
            site = new Site(text, BY_TEXT.size() + 1);
            BY_TEXT.put(text, site);
            Site[] sites = site.number < byNumber.length ? byNumber : Arrays.copyOf(byNumber, 2 * site.number);
            sites[site.number] = site;
            byNumber = sites;
        }
        return site;
    }
}
