package org.jshmem.heap.job;

/**
 * What is decided for a job before its file is made.
 *
 * @param pes the number of PEs
 * @param hostPes how many of them run on this host
 * @param cpus the CPUs that those share
 * @param heapCap the most bytes that a PE may allocate, or {@link #NO_CAP}
 * @param verbose whether decisions are logged
 */
public record JobSettings(int pes, int hostPes, int cpus, long heapCap, boolean verbose) {
    public static final long NO_CAP = Long.MAX_VALUE;

    /** For a job on one host. */
    public JobSettings(int pes, int cpus, long heapCap, boolean verbose) {
        this(pes, pes, cpus, heapCap, verbose);
    }

    /** Whether PEs have to take turns on a CPU, so that a spinning one would hold up the one it waits for. */
    public boolean crowded() {
        return hostPes > cpus;
    }
}
