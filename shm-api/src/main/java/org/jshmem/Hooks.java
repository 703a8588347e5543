package org.jshmem;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jshmem.heap.job.JobFile;
import org.jspecify.annotations.Nullable;

/** Tells the listeners. The listener is a constant, so the JIT inlines one and removes the hook if there is none. */
final class Hooks {
    static final int NO_PE = -1;

    /** Whether a thread is inside a listener. */
    private static final class Guard {
        boolean inside;
    }

    /** The thread that called {@code init} makes most calls, and is spared the thread-local look-up. */
    private static final Thread FIRST_THREAD = Thread.currentThread();

    private static final Guard FIRST_GUARD = new Guard();
    private static final ThreadLocal<Guard> GUARDS = ThreadLocal.withInitial(Guard::new);
    private static final @Nullable ShmemListener LISTENER = find();
    private static volatile boolean paused;

    private Hooks() {}

    /** Initialises this class, once the library is ready for a listener's constructor to call it. */
    static void load() {}

    /** Ends any pause, so that the next session starts afresh. */
    static void resume() {
        paused = false;
    }

    /** Returns whether the listeners were told, for {@link #after}. */
    static boolean before(Operation operation, int pe, long bytes) {
        return LISTENER != null && !paused && tellBefore(LISTENER, operation, pe, bytes);
    }

    static void after(boolean told, Operation operation, int pe, long bytes) {
        if (LISTENER != null && told) {
            tellAfter(LISTENER, operation, pe, bytes);
        }
    }

    static void pcontrol(int level) {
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

    private static boolean tellBefore(ShmemListener listener, Operation operation, int pe, long bytes) {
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

    private static void tellAfter(ShmemListener listener, Operation operation, int pe, long bytes) {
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
            for (ShmemListener listener : listeners) {
                listener.before(operation, pe, bytes);
            }
        }

        @Override
        public void after(Operation operation, int pe, long bytes) {
            for (int i = listeners.length - 1; i >= 0; i--) {
                listeners[i].after(operation, pe, bytes);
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
