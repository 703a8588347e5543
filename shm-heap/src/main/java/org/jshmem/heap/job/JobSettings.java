package org.jshmem.heap.job;

/**
 * What is decided for a job before its file is made.
 *
 * @param pes the number of PEs
 * @param cpus the CPUs that they share
 * @param heapCap the most bytes that a PE may allocate, or {@link #NO_CAP}
 * @param verbose whether decisions are logged
 */
public record JobSettings(int pes, int cpus, long heapCap, boolean verbose) {
    public static final long NO_CAP = Long.MAX_VALUE;

    /** Whether PEs have to take turns on a CPU, so that a spinning one would hold up the one it waits for. */
    public boolean crowded() {
        return pes > cpus;
    }
}
