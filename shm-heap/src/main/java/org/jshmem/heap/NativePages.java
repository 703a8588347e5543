package org.jshmem.heap;

import static org.jshmem.heap.PageSupplier.PAGE_BYTES;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.Sizes;
import org.jshmem.heap.linux.Errno;
import org.jshmem.heap.linux.Syscalls;

/** Pages managed by system calls: huge where the kernel allows, and given back when they are free. */
public final class NativePages implements Pages, PageSupplier.Calls {
    private final long descriptor;
    private final MemorySegment memory;
    private final PageSupplier supplier = new PageSupplier(this);

    /** Maps the whole of a job's file, for as long as the process lasts. */
    @SuppressWarnings("restricted")
    public NativePages(String path) {
        descriptor = Syscalls.open(path);
        if (descriptor < 0) {
            throw cannotOpen(path, (int) -descriptor);
        }
        long bytes = new File("/proc/self/fd", Long.toString(descriptor)).length();
        long address = Syscalls.mapAligned(descriptor, bytes, JobLayout.MAX_ALIGNMENT);
        if (address < 0) {
            throw cannotMap(path, bytes, (int) -address);
        }
        // A core dump would read, and so allocate, every hole.
        Syscalls.madvise(address, bytes, Syscalls.MADV_DONTDUMP);
        memory = MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    @Override
    public MemorySegment memory() {
        return memory;
    }

    /** Backs a range, and keeps its contents. Returns false if there is no room. */
    public boolean back(long offset, long bytes) {
        long start = Sizes.alignDown(offset, PAGE_BYTES);
        return supplier.populate(start, Sizes.alignUp(offset + bytes, PAGE_BYTES) - start) == 0;
    }

    @Override
    public boolean backZeroed(long offset, long bytes) {
        if (!back(offset, bytes)) {
            return false;
        }
        memory.asSlice(offset, bytes).fill((byte) 0);
        return true;
    }

    @Override
    public void backHugeZeroed(long offset, long bytes) throws IOException {
        // A segment() of a freed array may have written here since the range was released. New pages are zero.
        boolean empty = supplier.release(offset, bytes);
        if (empty) {
            supplier.tryHugePages(offset, bytes);
        }
        int errno = supplier.populate(offset, bytes);
        if (errno != 0) {
            throw new IOException(Errno.describe(errno));
        }
        if (!empty) {
            memory.asSlice(offset, bytes).fill((byte) 0);
        }
    }

    @Override
    public boolean canRelease() {
        return true;
    }

    @Override
    public boolean release(long offset, long bytes) {
        return supplier.release(offset, bytes);
    }

    @Override
    public int madvise(long offset, long bytes, int advice) {
        return Syscalls.madvise(memory.address() + offset, bytes, advice);
    }

    @Override
    public int fallocate(long offset, long bytes) {
        return Syscalls.fallocate(descriptor, offset, bytes);
    }

    private static HeapException cannotOpen(String path, int errno) {
        String start = "cannot open the job's heap file " + path + ": ";
        if (errno == Errno.EMFILE || errno == Errno.ENFILE) {
            return new HeapException(start + Errno.describe(errno) + ". Raise the limit on open files (ulimit -n)");
        }
        String cause = "it is not writable";
        try {
            new FileInputStream(path).close(); // For the C library's own words.
        } catch (IOException e) {
            cause = String.valueOf(e.getMessage());
        }
        return new HeapException(start + cause + ". A PE must run as the launcher's user and see the launcher in"
                + " /proc: start it with no setuid wrapper, sandbox or process namespace in between");
    }

    private static HeapException cannotMap(String path, long bytes, int errno) {
        String cure = errno == Errno.ENOMEM
                ? "raise the limit on virtual memory (ulimit -v), or give the JVM a smaller -Xmx"
                : Errno.describe(errno) + "; name a folder on a tmpfs with --shm-dir";
        return new HeapException(
                "cannot map the " + Sizes.show(bytes) + " of the job's heap file " + path + ": " + cure);
    }
}
