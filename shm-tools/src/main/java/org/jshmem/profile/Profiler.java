package org.jshmem.profile;

import static org.jshmem.profile.CounterLayout.END;
import static org.jshmem.profile.CounterLayout.LAST_THREAD;
import static org.jshmem.profile.CounterLayout.PAUSED_NANOS;
import static org.jshmem.profile.CounterLayout.PAUSED_SINCE;
import static org.jshmem.profile.CounterLayout.START;
import static org.jshmem.profile.CounterLayout.THREADS;
import static org.jshmem.profile.CounterLayout.THREAD_HEADER_BYTES;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.Operation;
import org.jshmem.atomics.sync.CallSite;
import org.jshmem.internal.listener.InnerListener;
import org.jshmem.internal.listener.Listeners;
import org.jspecify.annotations.Nullable;

/** The listener in each PE. It counts every call, and times those that wait or move more than one word. */
final class Profiler implements InnerListener {
    /** A stack walk takes microseconds, so only a wait this long is given its source line. */
    private static final long LONG_WAIT_NANOS = 100_000;

    /** A thread, its counters, and when its present call began. */
    private static final class Caller {
        final Thread thread = Thread.currentThread();
        final ThreadCounters counters;
        long since;

        /** The wait that it is in, if any. */
        @Nullable
        Operation wait;

        /** The wait that a mailbox's handler has interrupted, if any, and how long that had lasted. */
        @Nullable
        Operation interrupted;

        long interruptedAfter;

        Caller(ThreadCounters counters) {
            this.counters = counters;
        }
    }

    private static final ThreadCounters SHARED = new ThreadCounters(CounterFile.LAYOUT.thread(0));
    private static final List<Caller> OWNERS = new ArrayList<>();
    private static final ThreadLocal<Caller> CALLERS = ThreadLocal.withInitial(Profiler::register);

    /** The thread that called {@code init} makes most calls, so it skips the thread-local look-up. */
    private static final Caller FIRST = CALLERS.get();

    Profiler() {
        Thread stopwatch = new Thread(() -> CounterFile.set(END, System.nanoTime()), "jshmem-profile");
        Runtime.getRuntime().addShutdownHook(stopwatch);
        CallSite.find(); // The first walk loads classes, which would show as time spent by whoever waited first.
        CounterFile.set(START, System.nanoTime());
    }

    @Override
    public void before(Operation operation, int pe, long bytes) {
        Caller caller = caller();
        if (!isBatch(operation, pe, bytes)) {
            count(caller, operation, pe, bytes);
        }
        if (isTimed(operation, bytes)) {
            begin(caller, operation);
        } else if (operation == Operation.HANDLE) {
            interruptWait(caller);
        }
    }

    @Override
    public void after(Operation operation, int pe, long bytes) {
        if (isTimed(operation, bytes)) {
            end(caller(), operation);
        } else if (operation == Operation.HANDLE) {
            resumeWait(caller());
        }
    }

    @Override
    public void reached(Operation batch, int pe, long bytes) {
        count(caller(), batch, pe, bytes);
    }

    /** The code may make any call, another collective with code of its own too, so the wait is kept on the stack. */
    @Override
    public void runOutsideWait(Runnable code) {
        Caller caller = caller();
        Operation wait = caller.wait;
        if (wait == null) { // The profile is paused.
            code.run();
            return;
        }
        long waited = System.nanoTime() - caller.since;
        caller.wait = null;
        if (!isShared(caller.counters)) {
            caller.counters.open(wait, 0);
        }
        try {
            code.run();
        } finally {
            caller.since = System.nanoTime() - waited;
            open(caller, wait);
        }
    }

    @Override
    public synchronized void pcontrol(int level) {
        long since = CounterFile.get(PAUSED_SINCE);
        if (level <= 0 && since == 0) {
            CounterFile.set(PAUSED_SINCE, System.nanoTime());
        } else if (level > 0 && since != 0) {
            CounterFile.add(PAUSED_NANOS, System.nanoTime() - since);
            CounterFile.set(PAUSED_SINCE, 0);
        }
    }

    /** A batch counts as one call to each PE that it {@link #reached}, and so shows in the heat map. */
    private static boolean isBatch(Operation operation, int pe, long bytes) {
        return pe == Listeners.NO_PE
                && bytes > 0
                && (operation == Operation.GATHER
                        || operation == Operation.SCATTER
                        || operation == Operation.ATOMIC_UPDATE);
    }

    private static void count(Caller caller, Operation operation, int pe, long bytes) {
        if (isShared(caller.counters)) {
            synchronized (SHARED) {
                SHARED.count(operation, pe, bytes);
            }
        } else {
            caller.counters.count(operation, pe, bytes);
        }
    }

    private static boolean isTimed(Operation operation, long bytes) {
        return bytes > Long.BYTES || OperationKind.waits(operation);
    }

    private static void begin(Caller caller, Operation operation) {
        caller.since = System.nanoTime();
        if (OperationKind.waits(operation)) {
            open(caller, operation);
        }
    }

    private static void open(Caller caller, Operation wait) {
        caller.wait = wait;
        if (!isShared(caller.counters)) {
            caller.counters.open(wait, caller.since);
        }
    }

    /** A handler's time is the program's, and its calls are timed by themselves. Handlers are never nested. */
    private static void interruptWait(Caller caller) {
        caller.interrupted = caller.wait;
        if (caller.wait != null) {
            caller.interruptedAfter = System.nanoTime() - caller.since;
            if (!isShared(caller.counters)) {
                caller.counters.open(caller.wait, 0);
            }
        }
    }

    private static void resumeWait(Caller caller) {
        if (caller.interrupted != null) {
            caller.since = System.nanoTime() - caller.interruptedAfter;
            open(caller, caller.interrupted);
        }
    }

    private static void end(Caller caller, Operation operation) {
        caller.wait = null;
        long nanos = System.nanoTime() - caller.since;
        String line = nanos > LONG_WAIT_NANOS && OperationKind.waits(operation) ? CallSite.find() : "";
        if (isShared(caller.counters)) {
            synchronized (SHARED) {
                record(SHARED, operation, line, nanos);
            }
        } else {
            record(caller.counters, operation, line, nanos);
        }
    }

    private static void record(ThreadCounters counters, Operation operation, String line, long nanos) {
        if (OperationKind.waits(operation)) {
            counters.waited(operation, line, nanos);
        } else {
            counters.moved(nanos);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isShared(ThreadCounters counters) {
        return counters == SHARED;
    }

    @SuppressWarnings("ReferenceEquality")
    private static Caller caller() {
        return Thread.currentThread() == FIRST.thread ? FIRST : CALLERS.get();
    }

    /** Gives a new thread the counters of one that has ended, or fresh ones, or else the shared ones. */
    private static synchronized Caller register() {
        for (int i = 0; i < OWNERS.size(); i++) {
            // Seeing a thread ended also makes its writes visible.
            if (!OWNERS.get(i).thread.isAlive()) {
                OWNERS.set(i, new Caller(OWNERS.get(i).counters));
                return OWNERS.get(i);
            }
        }
        int index = OWNERS.size() + 1;
        if (index == THREADS || !CounterFile.back(CounterFile.LAYOUT.thread(index), THREAD_HEADER_BYTES)) {
            return new Caller(SHARED);
        }
        CounterFile.set(LAST_THREAD, index);
        OWNERS.add(new Caller(new ThreadCounters(CounterFile.LAYOUT.thread(index))));
        return OWNERS.getLast();
    }
}
