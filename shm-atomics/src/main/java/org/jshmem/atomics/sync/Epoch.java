package org.jshmem.atomics.sync;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.PeBlock;

/**
 * This PE's time from one outermost {@code init} to the last {@code close}. Every wait belongs to one, and ends with an
 * exception once it is closed. The next epoch reuses the memory, so it begins only when this one is idle.
 */
public final class Epoch {
    private final PeBlock[] blocks;
    private final PeBlock own;
    private final long number;
    private final AtomicInteger writers = new AtomicInteger();

    /**
     * Not volatile, so that the JIT can lift the check out of a loop that does not synchronise. Waits and collectives
     * read it after an acquiring access, and {@link #close} fences.
     */
    private boolean open = true;

    private Epoch(JobControl job, PeBlock own) {
        blocks = new PeBlock[job.settings().pes()];
        for (int pe = 0; pe < blocks.length; pe++) {
            blocks[pe] = job.pe(pe);
        }
        this.own = own;
        number = own.advanceEpoch();
    }

    /** Tells the other PEs that this one has begun {@code init}. */
    @SuppressWarnings("exports") // Every reader of this module reads the heap's too.
    public static Epoch begin(JobControl job, int pe) {
        LongWaits.load();
        return new Epoch(job, job.pe(pe));
    }

    public static IllegalStateException closed(String call) {
        return new IllegalStateException(call + ": the Shmem has been closed; make the call before close, or use the"
                + " objects of a new Shmem.init()");
    }

    long number() {
        return number;
    }

    public boolean isFirst() {
        return number == 1;
    }

    public boolean isOpen() {
        return open;
    }

    public void checkOpen(String call) {
        if (!open) {
            throw closed(call);
        }
    }

    /** Whether a PE has closed this epoch, or exited. */
    public boolean hasLeft(int pe) {
        return blocks[pe].hasLeft(number);
    }

    /** Tells this PE's waiting threads, and then the other PEs. It never blocks. */
    public void close() {
        Breakable.announcePostponed(); // The last chance: afterwards the memory may be the next epoch's.
        open = false;
        VarHandle.fullFence(); // Pairs with pin: either the waiter sees the close, or the next init sees the waiter.
        own.advanceEpoch();
        LongWaits.wakeAll();
    }

    /** Holds the next epoch back until {@link #unpin}. For a wait whose end writes to the heap. */
    public void pin() {
        writers.incrementAndGet();
    }

    public void unpin() {
        writers.decrementAndGet();
    }

    public boolean isIdle() {
        return writers.get() == 0;
    }
}
