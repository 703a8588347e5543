/** The job's file: its layout, mapping, allocator and backing pages. Internal to JShmem. */
@SuppressWarnings("module") // The siblings are compiled later.
module org.jshmem.heap {
    requires static org.jspecify;
    requires static org.slf4j;

    exports org.jshmem.heap to
            org.jshmem.atomics,
            org.jshmem,
            org.jshmem.ucx,
            org.jshmem.tools,
            org.jshmem.launcher;
    exports org.jshmem.heap.job to
            org.jshmem.atomics,
            org.jshmem,
            org.jshmem.ucx,
            org.jshmem.tools,
            org.jshmem.launcher;
    exports org.jshmem.heap.join to
            org.jshmem.launcher;
    exports org.jshmem.heap.linux to
            org.jshmem.atomics,
            org.jshmem,
            org.jshmem.ucx,
            org.jshmem.tools,
            org.jshmem.launcher;
}
