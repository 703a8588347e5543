package org.jshmem.atomics;

import java.util.Set;

/** Tells the program's threads, which may yet write to the heap, from the JVM's. In doubt a thread is the program's. */
final class ProgramThreads {
    /**
     * Not on the list, on purpose: the debugger's threads, the process reaper, which runs callbacks, and the threads
     * that serve virtual threads. The JDK cannot list virtual threads, so once there has been one nothing is proved.
     */
    private static final Set<String> JVM_THREADS = Set.of(
            "Reference Handler",
            "Finalizer",
            "Signal Dispatcher",
            "Notification Thread",
            "Common-Cleaner",
            "Attach Listener",
            "DestroyJavaVM");

    private ProgramThreads() {}

    static boolean areAllIn(Set<Thread> waiters) {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[waiters.size() + 64];
        int count = root.enumerate(threads);
        for (int i = 0; i < count; i++) {
            if (!waiters.contains(threads[i]) && !isInert(threads[i].getName())) {
                return false;
            }
        }
        return count < threads.length;
    }

    private static boolean isInert(String name) {
        return JVM_THREADS.contains(name) || name.startsWith("JFR ");
    }
}
