/** Atomics, waiting, barriers and locks on the job's file. Internal to JShmem. */
@SuppressWarnings("module") // The siblings are compiled later.
module org.jshmem.atomics {
    requires static org.jspecify;
    requires org.jshmem.heap;

    exports org.jshmem.atomics to
            org.jshmem,
            org.jshmem.ucx,
            org.jshmem.launcher;
    exports org.jshmem.atomics.sync to
            org.jshmem,
            org.jshmem.ucx,
            org.jshmem.tools,
            org.jshmem.launcher;
}
