package org.jshmem.atomics.sync;

import java.util.Set;
import org.jshmem.heap.job.JobFile;

/** Tells the program's threads, which may yet write to the heap, from the JVM's. In doubt a thread is the program's. */
final class ProgramThreads {
    /**
     * Missing on purpose: the debugger's threads; the process reaper and JFR's event streams, which exist to run the
     * program's callbacks; and the threads that serve virtual threads. The JDK cannot list virtual threads, so once
     * there has been one nothing is proved.
     */
    private static final Set<String> JVM_THREADS = Set.of(
            "Reference Handler",
            "Finalizer",
            "Signal Dispatcher",
            "Notification Thread",
            "Common-Cleaner",
            "Attach Listener",
            "DestroyJavaVM",
            "JFR Recorder Thread",
            "JFR Periodic Tasks",
            "JFR Recording Scheduler");

    private ProgramThreads() {}

    static boolean areAllIn(Set<Thread> waiters) {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[waiters.size() + 64];
        int count = root.enumerate(threads);
        for (int i = 0; i < count; i++) {
            if (!waiters.contains(threads[i]) && !isInert(threads[i])) {
                return false;
            }
        }
        return count < threads.length;
    }

    private static boolean isInert(Thread thread) {
        return thread instanceof Poller
                || thread.getName().equals(JobFile.PEER_WATCH_THREAD)
                || thread.getName().equals(JobFile.FLUSHER_THREAD)
                || JVM_THREADS.contains(thread.getName())
                || awaitsShutdownHooks(thread);
    }

    /** A thread in {@code System.exit} never returns to the program. The hooks that it waits for are threads too. */
    private static boolean awaitsShutdownHooks(Thread thread) {
        if (thread.getState() != Thread.State.WAITING) {
            return false;
        }
        for (StackTraceElement frame : thread.getStackTrace()) {
            if (frame.getClassName().equals("java.lang.ApplicationShutdownHooks")) {
                return frame.getMethodName().equals("runHooks");
            }
        }
        return false;
    }
}
