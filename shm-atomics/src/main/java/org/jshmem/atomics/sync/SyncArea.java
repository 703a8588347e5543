package org.jshmem.atomics.sync;

import org.jshmem.atomics.Words;
import org.jshmem.heap.Memory;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.SharedText;

/**
 * The job-wide words of this package, after the file's header.
 *
 * <pre>
 *     0 +-----------------+
 *       | lock futexes    |  1,024 words, shared by all locks
 * 8 KiB +-----------------+
 *       | proofs          |  deadlocks proved so far
 *       | deadlock report |  of the last one
 *       +-----------------+
 * </pre>
 */
final class SyncArea {
    private static final int LOCK_FUTEXES = (int) (JobLayout.LOCK_FUTEX_BYTES / Long.BYTES);
    private static final long PROOFS_OFFSET = JobLayout.SYNC_AREA_OFFSET + (long) LOCK_FUTEXES * Long.BYTES;
    private static final long REPORT_OFFSET = PROOFS_OFFSET + Long.BYTES;

    private SyncArea() {}

    /** The offset of the futex word that a hash falls on. */
    static long lockFutex(long hash) {
        return JobLayout.SYNC_AREA_OFFSET + (hash & (LOCK_FUTEXES - 1)) * Long.BYTES;
    }

    static long proofs() {
        return Words.getVolatile(PROOFS_OFFSET);
    }

    /** Of the PEs that prove one deadlock, lets a single one write its report. */
    static boolean claimProof(long proofsBefore) {
        return Words.compareAndExchange(PROOFS_OFFSET, proofsBefore, proofsBefore + 1) == proofsBefore;
    }

    static SharedText deadlockReport() {
        return new SharedText(Memory.ALL, REPORT_OFFSET, JobLayout.peBlockOffset(0) - REPORT_OFFSET);
    }
}
