package org.jshmem.heap;

import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobFile;

/** This PE's number and its job's shape, as constants for the JIT. Use this class only after {@link Attachment#get}. */
public final class ThisPe {
    public static final JobControl JOB = Attachment.get().control();
    public static final int NUMBER = Attachment.get().pe();
    public static final int PES = JOB.settings().pes();

    /** The bytes from one PE's heap to the next one's. */
    public static final long HEAP_STRIDE = JOB.layout().heapStride();

    /** Whether PEs take turns on a CPU, so that a spinning one would hold up the one that it waits for. */
    public static final boolean OVERSUBSCRIBED = JOB.settings().crowded();

    /** Whether a tool sees every access. If none does, the JIT removes each hook that this guards. */
    public static final boolean OBSERVED = JobFile.launcherProperty(JobFile.OBSERVER_PROPERTY) != null;

    /** Whether some PE cannot wake another process, so that every wait has to poll. */
    public static final boolean POLLED = JOB.isPolled();

    private static final long FIRST_HEAP = JOB.layout().heapStart(0);

    private ThisPe() {}

    /** The offset of a displacement in a PE's heap. */
    public static long offsetOf(int pe, long displacement) {
        return FIRST_HEAP + pe * HEAP_STRIDE + displacement;
    }
}
