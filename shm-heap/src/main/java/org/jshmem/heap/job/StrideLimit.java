package org.jshmem.heap.job;

/** What set the distance between the heaps, and so their largest size. The job's header stores the name. */
public enum StrideLimit {
    /** Nothing was in the way: the heaps together are larger than the memory. */
    NONE("the size of the job's mapping", "run fewer PEs"),
    ADDRESS_SPACE("the size of this kernel's address space", "run fewer PEs, or use a kernel with 48-bit addresses"),
    VIRTUAL_MEMORY("the limit on virtual memory (ulimit -v)", "run fewer PEs, or raise that limit"),
    FILE_SIZE("the limit on file size (ulimit -f)", "run fewer PEs, or raise that limit");

    private final String description;
    private final String cure;

    StrideLimit(String description, String cure) {
        this.description = description;
        this.cure = cure;
    }

    /** A noun phrase for messages. */
    public String description() {
        return description;
    }

    /** What the user can do to get larger heaps. */
    public String cure() {
        return cure;
    }
}
