package org.jshmem.atomics;

import java.lang.reflect.InvocationTargetException;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobFile;

/** The way to PEs on other hosts. A job on one host never loads this class. */
public final class Far {
    public static final Transport TRANSPORT = load();

    private Far() {}

    private static Transport load() {
        try {
            return Class.forName(System.getProperty(JobFile.TRANSPORT_PROPERTY))
                    .asSubclass(Transport.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
            throw new LinkageError("PE " + ThisPe.NUMBER + " cannot reach the other hosts: " + cause, cause);
        }
    }
}
