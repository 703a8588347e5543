package org.jshmem.atomics.sync;

import org.jshmem.heap.job.ControlWords;
import org.jshmem.heap.job.JobControl;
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
    private static final long PROOFS_OFFSET = JobLayout.LOCK_FUTEX_BYTES;
    private static final long REPORT_OFFSET = PROOFS_OFFSET + Long.BYTES;

    private final ControlWords words;

    SyncArea(JobControl job) {
        words = job.syncArea();
    }

    /** The file offset of the futex word that a hash falls on. */
    static long lockFutex(long hash) {
        return JobLayout.SYNC_AREA_OFFSET + (hash & (LOCK_FUTEXES - 1)) * Long.BYTES;
    }

    long proofs() {
        return words.get(PROOFS_OFFSET);
    }

    /** Of the PEs that prove one deadlock, lets a single one write its report. */
    boolean claimProof(long proofsBefore) {
        return words.compareAndSet(PROOFS_OFFSET, proofsBefore, proofsBefore + 1);
    }

    SharedText deadlockReport() {
        return words.text(REPORT_OFFSET, JobLayout.peBlockOffset(0) - JobLayout.SYNC_AREA_OFFSET);
    }
}
