package org.jshmem.internal.collective;

import org.jshmem.heap.Attachment;
import org.jshmem.heap.Pages;
import org.jshmem.heap.job.JobLayout;

/** This PE's staging buffer, which one collective at a time can borrow. It gets its memory on first use. */
public final class Staging {
    private final Pages pages;
    private final JobLayout layout;
    private final int myPe;
    private boolean backed;
    private boolean lent;

    public Staging(Attachment job) {
        pages = job.pages();
        layout = job.control().layout();
        myPe = job.pe();
    }

    /** The file offset of any PE's buffer. */
    long offsetOf(int pe) {
        return layout.stagingOffset(pe);
    }

    /** Returns false if another team has it, or if there is no memory for it. */
    synchronized boolean tryBorrow() {
        if (lent) {
            return false;
        }
        backed = backed || pages.backZeroed(offsetOf(myPe), JobLayout.STAGING_BYTES);
        lent = backed;
        return lent;
    }

    synchronized void giveBack() {
        lent = false;
    }
}
