package org.jshmem.internal.listener;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jshmem.Operation;
import org.jshmem.ShmemListener;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobFile;
import org.jspecify.annotations.Nullable;

/** Notifies the listeners. The listener is a constant, so the JIT inlines one and removes the hook if there is none. */
public final class Listeners {
    public static final int NO_PE = -1;

    /** Whether a thread is inside a listener. */
    private static final class Guard {
        boolean inside;
    }

    /** The thread that called {@code init} makes most calls, and is spared the thread-local look-up. */
    private static final Thread FIRST_THREAD = Thread.currentThread();

    private static final Guard FIRST_GUARD = new Guard();
    private static final ThreadLocal<Guard> GUARDS = ThreadLocal.withInitial(Guard::new);
    private static final @Nullable ShmemListener LISTENER = find();
    private static final @Nullable InnerListener INNER = innerOf(LISTENER);
    private static volatile boolean paused;

    private Listeners() {}

    /** Initialises this class, once the library is ready for a listener's constructor to call it. */
    public static void load() {}

    /** Ends any pause, so that the next session starts afresh. */
    public static void resume() {
        paused = false;
    }

    /** Whether this PE has a listener. */
    public static boolean any() {
        return LISTENER != null;
    }

    /** Whether {@link #reached} is of use. */
    public static boolean countsTargets() {
        return INNER != null;
    }

    /** Tells the profiler how a batch divides among the PEs. The listeners have been notified of the batch itself. */
    public static void reached(Operation batch, int[] pes, int count, int shift) {
        if (INNER == null) {
            return;
        }
        int[] elements = new int[ThisPe.PES];
        for (int i = 0; i < count; i++) {
            elements[Math.clamp(pes[i], 0, ThisPe.PES - 1)]++; // Another thread may change the caller's array.
        }
        for (int pe = 0; pe < elements.length; pe++) {
            if (elements[pe] > 0) {
                INNER.reached(batch, pe, (long) elements[pe] << shift);
            }
        }
    }

    /** See {@link InnerListener#runOutsideWait}. */
    public static void runOutsideWait(Runnable code) {
        if (INNER == null) {
            code.run();
        } else {
            INNER.runOutsideWait(code);
        }
    }

    /** Returns whether the listeners were notified, for {@link #after}. */
    public static boolean before(Operation operation, int pe, long bytes) {
        return LISTENER != null && !paused && notifyBefore(LISTENER, operation, pe, bytes);
    }

    public static void after(boolean notified, Operation operation, int pe, long bytes) {
        if (LISTENER != null && notified) {
            notifyAfter(LISTENER, operation, pe, bytes);
        }
    }

    /** Tells of the bytes, if any, that a call has sent to one PE. It follows the call, so listeners may make calls. */
    public static void sentPart(Operation part, int pe, long bytes) {
        if (bytes > 0) {
            after(before(part, pe, bytes), part, pe, bytes);
        }
    }

    public static void pcontrol(int level) {
        paused = level <= 0;
        Guard guard = guard();
        if (LISTENER != null && !guard.inside) {
            guard.inside = true;
            try {
                LISTENER.pcontrol(level);
            } finally {
                guard.inside = false;
            }
        }
    }

    private static boolean notifyBefore(ShmemListener listener, Operation operation, int pe, long bytes) {
        Guard guard = guard();
        if (guard.inside) {
            return false;
        }
        guard.inside = true;
        try {
            listener.before(operation, pe, bytes);
        } finally {
            guard.inside = false;
        }
        return true;
    }

    private static void notifyAfter(ShmemListener listener, Operation operation, int pe, long bytes) {
        Guard guard = guard();
        guard.inside = true;
        try {
            listener.after(operation, pe, bytes);
        } finally {
            guard.inside = false;
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static Guard guard() {
        return Thread.currentThread() == FIRST_THREAD ? FIRST_GUARD : GUARDS.get();
    }

    private static @Nullable ShmemListener find() {
        List<ShmemListener> found = new ArrayList<>();
        for (ShmemListener listener : ServiceLoader.load(ShmemListener.class)) {
            found.add(listener);
        }
        String launchers = System.getProperty(JobFile.LISTENER_PROPERTY);
        if (launchers != null) {
            found.add(create(launchers)); // Innermost, so that a profile does not time the other listeners.
        }
        if (found.size() > 1) {
            return new Several(found.toArray(new ShmemListener[0]));
        }
        return found.isEmpty() ? null : found.getFirst();
    }

    private static @Nullable InnerListener innerOf(@Nullable ShmemListener listener) {
        ShmemListener last =
                listener instanceof Several several ? several.listeners[several.listeners.length - 1] : listener;
        return last instanceof InnerListener inner ? inner : null;
    }

    private static ShmemListener create(String className) {
        try {
            Constructor<? extends ShmemListener> constructor =
                    Class.forName(className).asSubclass(ShmemListener.class).getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new ServiceConfigurationError("cannot load " + className, e);
        }
    }

    /** Nests listeners: the first to hear {@code before} is the last to hear {@code after}. */
    private static final class Several implements ShmemListener {
        private final ShmemListener[] listeners;

        Several(ShmemListener[] listeners) {
            this.listeners = listeners;
        }

        @Override
        public void before(Operation operation, int pe, long bytes) {
            for (int i = 0; i < listeners.length; i++) {
                try {
                    listeners[i].before(operation, pe, bytes);
                } catch (RuntimeException | Error e) {
                    afterFirst(i, operation, pe, bytes);
                    throw e;
                }
            }
        }

        @Override
        public void after(Operation operation, int pe, long bytes) {
            afterFirst(listeners.length, operation, pe, bytes);
        }

        /** Each listener that has heard {@code before} hears {@code after}, even if another throws. */
        private void afterFirst(int count, Operation operation, int pe, long bytes) {
            if (count > 0) {
                try {
                    listeners[count - 1].after(operation, pe, bytes);
                } finally {
                    afterFirst(count - 1, operation, pe, bytes);
                }
            }
        }

        @Override
        public void pcontrol(int level) {
            for (ShmemListener listener : listeners) {
                listener.pcontrol(level);
            }
        }
    }
}
