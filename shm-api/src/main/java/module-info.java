/** OpenSHMEM 1.6 for the JVM, on Linux. Start at {@link org.jshmem.Shmem}. */
module org.jshmem {
    requires static java.management;
    requires static org.jspecify;
    requires org.jshmem.atomics;
    requires org.jshmem.heap;

    exports org.jshmem;

    uses org.jshmem.ShmemListener;
}
