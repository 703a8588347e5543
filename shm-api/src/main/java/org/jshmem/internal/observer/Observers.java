package org.jshmem.internal.observer;

import java.util.ServiceConfigurationError;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobFile;

/** Holds this PE's observer. Use it only if {@link ThisPe#OBSERVED}, so that no other job loads this package. */
public final class Observers {
    public static final AccessObserver OBSERVER = create(System.getProperty(JobFile.OBSERVER_PROPERTY));

    private Observers() {}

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
