package org.jshmem.launcher.pe;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.DeadlockException;
import org.jshmem.heap.job.FailureRecord.Cause;
import org.jshmem.heap.job.FailureRecord.Kind;

/** Prepares an exception from the program's {@code main} for the launcher's report. */
final class Exceptions {
    private Exceptions() {}

    static Cause describe(Throwable thrown) {
        StringWriter text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        String trace = text.toString();
        String summary = String.valueOf(thrown);
        String frames = trace.startsWith(summary) ? trace.substring(summary.length()) : trace;
        boolean collective = thrown instanceof DeadlockException || thrown instanceof CollectiveMismatchException;
        Kind kind = collective ? Kind.COLLECTIVE_EXCEPTION : Kind.EXCEPTION;
        return new Cause(kind, thrown.getClass().getName(), frames.hashCode(), summary, trace);
    }

    /** Makes the trace end at the program's {@code main}, as it does under plain {@code java}. */
    static void hideBootFrames(Throwable thrown) {
        hideBootFrames(thrown, Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    private static void hideBootFrames(Throwable thrown, Set<Throwable> seen) {
        if (!seen.add(thrown)) {
            return;
        }
        StackTraceElement[] frames = thrown.getStackTrace();
        int kept = frames.length;
        while (kept > 0 && callsMain(frames[kept - 1].getClassName())) {
            kept--;
        }
        if (kept > 0 && frames[frames.length - 1].getClassName().equals(Boot.class.getName())) {
            thrown.setStackTrace(Arrays.copyOf(frames, kept));
        }
        for (Throwable suppressed : thrown.getSuppressed()) {
            hideBootFrames(suppressed, seen);
        }
        if (thrown.getCause() != null) {
            hideBootFrames(thrown.getCause(), seen);
        }
    }

    private static boolean callsMain(String className) {
        return className.startsWith("org.jshmem.launcher.")
                || className.startsWith("java.lang.invoke.")
                || className.startsWith("java.lang.reflect.")
                || className.startsWith("jdk.internal.");
    }
}
