package org.jshmem.internal.observer;

import java.util.ServiceConfigurationError;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobFile;
import org.jspecify.annotations.Nullable;

/** Holds this PE's observer. Use it only if {@link ThisPe#OBSERVED}, so that no other job loads this package. */
public final class Observers {
    public static final AccessObserver OBSERVER = create(System.getProperty(JobFile.OBSERVER_PROPERTY));

    private Observers() {}

    /** Announces a call's use of a Java array. No peer can reach a Java array, so this may follow the call. */
    public static void used(String call, boolean write, @Nullable Object array, int from, int count) {
        if (array != null) {
            OBSERVER.local(call, write, Span.of(array, from, count));
        }
    }

    private static AccessObserver create(String className) {
        try {
            return Class.forName(className)
                    .asSubclass(AccessObserver.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new ServiceConfigurationError("cannot load " + className, e);
        }
    }
}
