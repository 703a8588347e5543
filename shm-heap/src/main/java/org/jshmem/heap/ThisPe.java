package org.jshmem.heap;

import org.jshmem.heap.job.HostMap;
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

    /** Whether the job has several hosts. If not, the JIT removes each branch that this guards. */
    public static final boolean SPANS_HOSTS = JOB.spansHosts();

    private static final long FIRST_HEAP = JOB.layout().heapStart(0);
    private static final boolean[] FAR = SPANS_HOSTS ? farPes() : new boolean[0];

    private ThisPe() {}

    /** Whether a PE is on another host. Its heap is then a hole in this host's file, which nothing may touch. */
    public static boolean isFar(int pe) {
        return SPANS_HOSTS && FAR[pe];
    }

    /** The offset of a displacement in a PE's heap. */
    public static long offsetOf(int pe, long displacement) {
        return FIRST_HEAP + pe * HEAP_STRIDE + displacement;
    }

    private static boolean[] farPes() {
        HostMap hosts = JOB.hosts().orElseThrow();
        boolean[] far = new boolean[PES];
        for (int pe = 0; pe < PES; pe++) {
            far[pe] = hosts.hostOf(pe) != hosts.hostOf(NUMBER);
        }
        return far;
    }
}
