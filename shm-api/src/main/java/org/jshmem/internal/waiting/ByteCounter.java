package org.jshmem.internal.waiting;

import org.jshmem.Operation;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.Words;
import org.jshmem.atomics.sync.Epoch;
import org.jshmem.atomics.sync.Wait;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.PeBlock;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Allocation;
import org.jspecify.annotations.Nullable;

/** The word on each PE to which signalling stores add their bytes, and the wait for it. */
public final class ByteCounter {
    /** Two cache lines, because processors fetch them in pairs. */
    public static final long BYTES = 128;

    private static final ThreadLocal<CountWait> WAITS = new ThreadLocal<>();

    private final Epoch epoch;
    private final @Nullable Allocation allocation;
    private final long firstOffset;
    private final long stride;

    private ByteCounter(Epoch epoch, @Nullable Allocation allocation, long firstOffset, long stride) {
        this.epoch = epoch;
        this.allocation = allocation;
        this.firstOffset = firstOffset;
        this.stride = stride;
    }

    /** The job's own counter, which lies in the PE blocks. */
    public static ByteCounter builtIn(Epoch epoch) {
        long first = JobLayout.peBlockOffset(0);
        return new ByteCounter(epoch, null, first + PeBlock.STORE_COUNTER_OFFSET, JobLayout.peBlockOffset(1) - first);
    }

    public static ByteCounter in(Allocation allocation) {
        return new ByteCounter(
                allocation.epoch, allocation, ThisPe.offsetOf(0, allocation.displacement()), ThisPe.HEAP_STRIDE);
    }

    public void checkLive(String call) {
        if (allocation == null) {
            epoch.checkOpen(call);
        } else {
            allocation.checkLive(call);
        }
    }

    /** Releases the stored data to whoever sees the count. */
    public void add(int pe, long bytes) {
        Peer.addAndWake(pe, offsetOn(pe), bytes);
    }

    /** Acquires what {@link #add} released. */
    public long count() {
        return Words.getAcquire(offsetOn(ThisPe.NUMBER));
    }

    /** For use between two rendezvous, which order it. */
    public void reset() {
        Words.set(offsetOn(ThisPe.NUMBER), 0);
    }

    /** Waits until this PE has received that many bytes, and subtracts them. */
    public void await(long bytes) {
        checkLive("await");
        if (bytes < 0) {
            throw new IllegalArgumentException("await: cannot wait for " + bytes + " bytes; give 0 or more");
        }
        boolean notified = Listeners.before(Operation.AWAIT, Listeners.NO_PE, bytes);
        try {
            if (!take(bytes)) {
                awaitAndTake(bytes);
            }
        } finally {
            Listeners.after(notified, Operation.AWAIT, Listeners.NO_PE, bytes);
        }
    }

    private void awaitAndTake(long bytes) {
        CountWait wait = WAITS.get();
        if (wait == null) {
            wait = new CountWait();
            WAITS.set(wait);
        }
        wait.counter = this;
        wait.bytes = bytes;
        epoch.pin();
        try {
            do {
                wait.run(epoch, Wait.FOREVER);
            } while (!take(bytes));
        } finally {
            epoch.unpin();
        }
    }

    /** Compares and swaps, since other threads may await too and the count must never go below 0. */
    private boolean take(long bytes) {
        for (long count = count(); count >= bytes; ) {
            long found = Words.compareAndExchange(offsetOn(ThisPe.NUMBER), count, count - bytes);
            if (found == count) {
                return true;
            }
            count = found;
        }
        return false;
    }

    public long offsetOn(int pe) {
        return firstOffset + pe * stride;
    }

    private static final class CountWait extends LocalWait {
        @SuppressWarnings("NullAway.Init") // Set before each wait.
        private ByteCounter counter;

        private long bytes;

        @Override
        protected boolean isOver() {
            long count = counter.count();
            counter.checkLive("await"); // After the load: another thread may free the counter, or close the library.
            return count >= bytes;
        }

        @Override
        protected String describe() {
            return "await, waiting for " + bytes + " stored bytes (" + counter.count() + " have come)";
        }
    }
}
