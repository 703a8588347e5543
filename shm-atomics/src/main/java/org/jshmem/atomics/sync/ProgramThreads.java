package org.jshmem.atomics.sync;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jshmem.heap.job.JobFile;

/** Tells the program's threads, which may yet write to the heap, from the JVM's. In doubt a thread is the program's. */
final class ProgramThreads {
    private ProgramThreads() {}

    /** Whether the program has no threads but the given ones. */
    static boolean areAllIn(Set<Thread> waiters) {
        for (Thread thread : platformThreads()) {
            if (!waiters.contains(thread) && !isInert(thread)) {
                return false;
            }
        }
        return true;
    }

    /** The program's threads that keep the JVM from exiting. */
    static List<Thread> notDaemons() {
        return platformThreads().stream()
                .filter(thread -> !thread.isDaemon() && !isInert(thread))
                .toList();
    }

    private static List<Thread> platformThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        for (int room = 64; ; room *= 4) {
            Thread[] threads = new Thread[room];
            int count = root.enumerate(threads);
            if (count < room) {
                return Arrays.asList(threads).subList(0, count);
            }
        }
    }

    /**
     * A program may give its threads any name, so a name counts only with the class or the stack that goes with it.
     *
     * <p>Missing on purpose: the debugger's threads; the process reaper and JFR's event streams, which exist to run the
     * program's callbacks; and the threads that serve virtual threads. The JDK cannot list virtual threads, so once
     * there has been one nothing is proved.
     */
    private static boolean isInert(Thread thread) {
        String type = thread.getClass().getName();
        boolean known = switch (thread.getName()) {
            case "Reference Handler", "Finalizer" -> type.startsWith("java.lang.ref.");
            case "Common-Cleaner" -> type.equals("jdk.internal.misc.InnocuousThread");
            // These run the JVM's native code, and have no Java frame while they are idle.
            case "Signal Dispatcher",
                    "Notification Thread",
                    "Attach Listener",
                    "DestroyJavaVM",
                    "JFR Recorder Thread" -> thread.getStackTrace().length == 0;
            case "JFR Periodic Tasks" -> runs(thread, "jdk.jfr.internal.PlatformRecorder", "periodicTask");
            case "JFR Recording Scheduler" -> type.equals("java.util.TimerThread");
            case JobFile.PEER_WATCH_THREAD, JobFile.FLUSHER_THREAD -> type.startsWith("org.jshmem.");
            default -> thread instanceof Poller || thread instanceof LingerWatch;
        };
        return known || awaitsShutdownHooks(thread);
    }

    /** A thread in {@code System.exit} never returns to the program. The hooks that it waits for are threads too. */
    private static boolean awaitsShutdownHooks(Thread thread) {
        return thread.getState() == Thread.State.WAITING
                && runs(thread, "java.lang.ApplicationShutdownHooks", "runHooks");
    }

    private static boolean runs(Thread thread, String className, String method) {
        for (StackTraceElement frame : thread.getStackTrace()) {
            if (frame.getClassName().equals(className) && frame.getMethodName().equals(method)) {
                return true;
            }
        }
        return false;
    }
}
