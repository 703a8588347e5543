package org.jshmem.atomics;

import org.jshmem.heap.Attachment;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.PeBlock;

/** This PE's place in its job, as constants for the JIT. Touch this class only after {@link Attachment#get}. */
public final class Self {
    static final JobControl JOB = Attachment.get().control();

    public static final int PE = Attachment.get().pe();
    public static final int PES = JOB.settings().pes();

    /** The bytes from a place in one PE's heap to the same place in the next one's. */
    public static final long HEAP_STRIDE = JOB.layout().heapStride();

    public static final long FIRST_HEAP_OFFSET = JOB.layout().heapStart(0);

    static final PeBlock STATUS = JOB.pe(PE);
    static final boolean CROWDED = JOB.settings().crowded();

    private Self() {}

    /** The offset of a place in a PE's heap. */
    public static long offsetOf(int pe, long place) {
        return FIRST_HEAP_OFFSET + pe * HEAP_STRIDE + place;
    }
}
