package org.jshmem.heap;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.Sizes;
import org.jshmem.heap.linux.Syscalls;

/** Pages managed by system calls: huge where the kernel allows, and given back when they are free. */
final class NativePages implements Pages {
    /** The largest base page of any supported kernel; {@code madvise} wants a multiple of the real one. */
    private static final long PAGE_BYTES = 64 * Sizes.KIB;

    private final long descriptor;
    private final MemorySegment memory;

    @SuppressWarnings("restricted")
    NativePages(String path) {
        descriptor = Syscalls.open(path);
        if (descriptor == -1) {
            throw cannotOpen(path);
        }
        long bytes = new File("/proc/self/fd", Long.toString(descriptor)).length();
        long address = Syscalls.mapAligned(descriptor, bytes, JobLayout.MAX_ALIGNMENT);
        if (address == -1) {
            throw new HeapException("cannot map the " + Sizes.show(bytes) + " of the job's heap file " + path
                    + ": raise the limit on virtual memory (ulimit -v), or give the JVM a smaller -Xmx");
        }
        // A core dump would read, and so allocate, every hole.
        Syscalls.madvise(address, bytes, Syscalls.MADV_DONTDUMP);
        memory = MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    @Override
    public MemorySegment memory() {
        return memory;
    }

    @Override
    public boolean backZeroed(long offset, long bytes) {
        long start = Sizes.alignDown(offset, PAGE_BYTES);
        if (!populate(start, Sizes.alignUp(offset + bytes, PAGE_BYTES) - start)) {
            return false;
        }
        memory.asSlice(offset, bytes).fill((byte) 0);
        return true;
    }

    @Override
    public boolean backHugeZeroed(long offset, long bytes) {
        // A stale segment() may have written here since the range was released.
        if (!release(offset, bytes)) {
            return backZeroed(offset, bytes);
        }
        // The kernel collapses only a range that has a page; collapsing a full one would copy it all.
        for (long page = offset; page < offset + bytes; page += HUGE_PAGE_BYTES) {
            if (!advise(page, 1, Syscalls.MADV_POPULATE_WRITE)
                    || !advise(page, HUGE_PAGE_BYTES, Syscalls.MADV_COLLAPSE)) {
                break; // Small pages will do for the rest.
            }
        }
        return populate(offset, bytes);
    }

    @Override
    public boolean release(long offset, long bytes) {
        return advise(offset, bytes, Syscalls.MADV_REMOVE);
    }

    /** Before Linux 5.14 only the second way exists; with no room, both fail. */
    private boolean populate(long offset, long bytes) {
        return advise(offset, bytes, Syscalls.MADV_POPULATE_WRITE) || Syscalls.fallocate(descriptor, offset, bytes);
    }

    private boolean advise(long offset, long bytes, int advice) {
        return Syscalls.madvise(memory.address() + offset, bytes, advice);
    }

    /** Tries again through Java, which tells the cause. */
    private static HeapException cannotOpen(String path) {
        String cause = "it is not writable";
        try {
            new FileInputStream(path).close();
        } catch (IOException e) {
            cause = String.valueOf(e.getMessage());
        }
        return new HeapException("cannot open the job's heap file " + path + ": " + cause + ". A PE must run as the"
                + " launcher's user and see the launcher in /proc: start it with no setuid wrapper, sandbox or"
                + " process namespace in between");
    }
}
