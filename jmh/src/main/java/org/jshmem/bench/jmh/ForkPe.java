package org.jshmem.bench.jmh;

import java.lang.reflect.Method;
import java.util.Arrays;
import org.jshmem.Shmem;

/** The program of a fork's two PEs. PE 0 runs JMH's fork; PE 1 waits, or takes its part in {@link Together}. */
final class ForkPe {
    private ForkPe() {}

    /** The arguments are JMH's main class for a fork, then that class's own. */
    public static void main(String[] args) throws ReflectiveOperationException {
        try (Shmem shmem = Data.SHMEM) {
            if (shmem.myPe() == 0) {
                Method fork = Class.forName(args[0]).getMethod("main", String[].class);
                fork.setAccessible(true);
                fork.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
                Together.dismissPartner();
            } else {
                Together.servePartner();
            }
        }
    }
}
