/** OpenSHMEM 1.6 for the JVM, on Linux. Start at {@link org.jshmem.Shmem}. */
@SuppressWarnings("module") // The launcher is compiled later.
module org.jshmem {
    requires static java.management;
    requires static org.jspecify;
    requires org.jshmem.atomics;
    requires org.jshmem.heap;

    exports org.jshmem;
    exports org.jshmem.internal.jit to
            org.jshmem.launcher;

    uses org.jshmem.ShmemListener;
}
