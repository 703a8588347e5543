package org.jshmem.heap;

import static org.jshmem.heap.Pages.HUGE_PAGE_BYTES;
import static org.jshmem.heap.linux.Errno.EAGAIN;
import static org.jshmem.heap.linux.Errno.EINTR;

import org.jshmem.heap.job.Sizes;
import org.jshmem.heap.linux.Syscalls;

/** Asks the kernel for the pages of a mapped file, and knows which of its errors are worth another try. */
final class PageSupplier {
    /** The largest base page of any supported kernel; {@code madvise} wants a multiple of the real one. */
    static final long PAGE_BYTES = 64 * Sizes.KIB;

    /** EAGAIN means that a page is busy, perhaps for long, so the tries are few. */
    private static final int BUSY_TRIES = 3;

    /** The system calls on a range of the file. Each returns 0 or an errno. */
    interface Calls {
        int madvise(long offset, long bytes, int advice);

        int fallocate(long offset, long bytes);
    }

    private final Calls calls;

    PageSupplier(Calls calls) {
        this.calls = calls;
    }

    /** Puts memory behind every hole of a range. Returns 0 or an errno. */
    int populate(long offset, long bytes) {
        // Before Linux 5.14 only fallocate exists. Where there is no room, fallocate also gives the reason.
        return advise(offset, bytes, Syscalls.MADV_POPULATE_WRITE) == 0 ? 0 : fallocate(offset, bytes);
    }

    /** Backs an empty range with huge pages, as far as the kernel has them. {@link #populate} does the rest. */
    void tryHugePages(long offset, long bytes) {
        for (long page = offset; page < offset + bytes; page += HUGE_PAGE_BYTES) {
            // The kernel collapses only a range that has a page; collapsing a full one would copy it all.
            if (advise(page, 1, Syscalls.MADV_POPULATE_WRITE) != 0) {
                return;
            }
            int errno = advise(page, HUGE_PAGE_BYTES, Syscalls.MADV_COLLAPSE);
            // EAGAIN is about this page alone. The others mean that there are no huge pages to be had.
            if (errno != 0 && errno != EAGAIN) {
                return;
            }
        }
    }

    /** Makes a range a hole again. Returns false if the file system cannot. */
    boolean release(long offset, long bytes) {
        return advise(offset, bytes, Syscalls.MADV_REMOVE) == 0;
    }

    private int advise(long offset, long bytes, int advice) {
        int busy = 0;
        while (true) {
            int errno = calls.madvise(offset, bytes, advice);
            if (errno != EINTR && (errno != EAGAIN || ++busy == BUSY_TRIES)) {
                return errno;
            }
        }
    }

    private int fallocate(long offset, long bytes) {
        long step = bytes;
        for (long done = 0; done < bytes; ) {
            long part = Math.min(step, bytes - done);
            int errno = calls.fallocate(offset + done, part);
            if (errno == 0) {
                done += part;
            } else if (errno == EINTR) {
                // tmpfs undoes an interrupted call, so under a profiler's timer a long one would never finish.
                step = Sizes.alignUp(part / 2, PAGE_BYTES);
            } else {
                return errno;
            }
        }
        return 0;
    }
}
