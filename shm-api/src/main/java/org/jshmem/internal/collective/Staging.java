package org.jshmem.internal.collective;

import org.jshmem.heap.Pages;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobLayout;

/** This PE's staging buffer, which one collective at a time can borrow. It gets its memory on first use. */
public final class Staging {
    private final Pages pages;
    private boolean backed;
    private boolean lent;

    public Staging(Pages pages) {
        this.pages = pages;
    }

    /** Returns false if another team has it, or if there is no memory for it. */
    synchronized boolean tryBorrow() {
        if (lent) {
            return false;
        }
        backed = backed || pages.backZeroed(ThisPe.JOB.layout().stagingOffset(ThisPe.NUMBER), JobLayout.STAGING_BYTES);
        lent = backed;
        return lent;
    }

    synchronized void giveBack() {
        lent = false;
    }
}
