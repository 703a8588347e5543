package org.jshmem.atomics.sync;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import org.jshmem.heap.ThisPe;
import org.jspecify.annotations.Nullable;

/**
 * This PE's time from one outermost {@code init} to the last {@code close}. Every wait belongs to one, and ends with an
 * exception once it is closed. The next epoch reuses the memory, so it begins only when this one is idle.
 */
public final class Epoch {
    private final long number;
    private final AtomicInteger writers = new AtomicInteger();

    /**
     * Not volatile, so that the JIT can lift the check out of a loop that does not synchronise. Waits and collectives
     * read it after an acquiring access, and {@link #close} fences.
     */
    private boolean open = true;

    /** The first of the postponed repairs. This object's lock guards the list. */
    @Nullable
    Repairable postponed;

    private Epoch(long number) {
        this.number = number;
    }

    /** Tells the other PEs that this one has begun {@code init}. */
    public static Epoch begin() {
        LongWaits.load();
        return new Epoch(ThisPe.JOB.pe(ThisPe.NUMBER).advanceEpoch());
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
        return ThisPe.JOB.pe(pe).hasLeft(number);
    }

    /** Tells this PE's waiting threads, and then the other PEs. It never blocks. */
    public void close() {
        synchronized (this) {
            repair(); // The last chance: afterwards the memory may be the next epoch's.
            open = false;
        }
        VarHandle.fullFence(); // Pairs with pin: either the waiter sees the close, or the next init sees the waiter.
        ThisPe.JOB.pe(ThisPe.NUMBER).advanceEpoch();
        LongWaits.wakeAll();
    }

    /**
     * Notes a repair that the calling thread could not make. Whoever is held up by the damage soon holds this PE up
     * too, whose long wait or close then makes the repair.
     */
    public synchronized void postpone(Repairable damaged) {
        if (!damaged.postponed) {
            damaged.postponed = true;
            damaged.nextPostponed = postponed;
            postponed = damaged;
        }
    }

    /**
     * Makes the postponed repairs, as far as the stack and the memory allow. After the close that takes a thread that
     * still holds the next epoch back.
     */
    public synchronized void repair() {
        try {
            for (Repairable damaged; (open || !isIdle()) && (damaged = postponed) != null; ) {
                damaged.repair();
                damaged.postponed = false;
                postponed = damaged.nextPostponed;
            }
        } catch (VirtualMachineError e) {
            // It stays on the list.
        }
    }

    /** Holds the next epoch back until {@link #unpin}. For a wait that writes to the heap as it ends. */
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
