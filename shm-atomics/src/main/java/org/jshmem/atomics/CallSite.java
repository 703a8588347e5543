package org.jshmem.atomics;

import java.lang.StackWalker.StackFrame;
import java.util.Set;

/** Finds the line of the user's program that called the library. A stack walk: for slow paths only. */
public final class CallSite {
    private static final Set<String> LIBRARY_PACKAGES =
            Set.of("org.jshmem", "org.jshmem.atomics", "org.jshmem.profile");

    private static final String AT = ", at ";

    private CallSite() {}

    /** Returns, for instance, {@code App.main(App.java:12)}. */
    public static String find() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(CallSite::isUsers).findFirst())
                .map(frame -> frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName() + ":"
                        + frame.getLineNumber() + ")")
                .orElse("an unknown line");
    }

    /** Adds the calling line to the description of a wait. */
    static String append(String description, String site) {
        return description + AT + site;
    }

    /** Returns the source line of the first of a PE's published waits; empty if there is none. */
    public static String in(String waits) {
        String first = waits.lines().findFirst().orElse("");
        return first.contains(AT) ? first.substring(first.indexOf(AT) + AT.length()) : "";
    }

    private static boolean isUsers(StackFrame frame) {
        String name = frame.getClassName();
        return !name.startsWith("java.")
                && !LIBRARY_PACKAGES.contains(name.substring(0, Math.max(0, name.lastIndexOf('.'))));
    }
}
