package org.jshmem.atomics;

import java.lang.reflect.InvocationTargetException;
import org.jshmem.heap.job.JobFile;

/** The way to PEs on other hosts. A job on one host never loads this class. */
public final class Far {
    public static final Transport TRANSPORT = load();

    private Far() {}

    /**
     * Connects this PE, unless it is connected already.
     *
     * @throws LinkageError if it cannot; the message says why
     */
    public static void connect() {}

    private static Transport load() {
        try {
            return Class.forName(System.getProperty(JobFile.TRANSPORT_PROPERTY))
                    .asSubclass(Transport.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
            throw new LinkageError(
                    cause instanceof RuntimeException ? cause.getMessage() : String.valueOf(cause), cause);
        }
    }
}
