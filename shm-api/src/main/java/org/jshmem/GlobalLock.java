package org.jshmem;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jshmem.atomics.sync.Breakable;
import org.jshmem.atomics.sync.CallSite;
import org.jshmem.atomics.sync.Deadlock;
import org.jshmem.atomics.sync.TicketLock;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.session.Allocations;
import org.jspecify.annotations.Nullable;

/**
 * One lock for the whole job, held by a thread and granted in order of arrival. It is not reentrant. A holder sees all
 * that earlier holders wrote. {@link Shmem#allocLock} makes one; in C it is a symmetric {@code long}.
 */
@SuppressWarnings("ReferenceEquality") // Of threads.
public final class GlobalLock {
    private final Allocations allocations;
    private final Allocation allocation;
    private final long displacement;

    /** How many locks of the allocation have not been freed. */
    private final AtomicInteger unfreed;

    private final TicketLock tickets;
    private boolean freed;

    /** Written only by the holder, and compared only with the reader's own thread, so a stale value does no harm. */
    private @Nullable Thread holder;

    private GlobalLock(Allocations allocations, Allocation allocation, int index, AtomicInteger unfreed) {
        this.allocations = allocations;
        this.allocation = allocation;
        this.unfreed = unfreed;
        displacement = allocation.displacement() + index * TicketLock.BYTES;
        tickets = new TicketLock(allocation.epoch, displacement, index % ThisPe.PES, allocations.hosts());
    }

    /** Allocates locks that share one block of the heap. */
    static List<GlobalLock> allocate(Allocations allocations, int count) {
        Allocation allocation = allocations.locks(count);
        AtomicInteger unfreed = new AtomicInteger(count);
        List<GlobalLock> locks = new ArrayList<>(count);
        for (int index = 0; allocation != null && index < count; index++) {
            locks.add(new GlobalLock(allocations, allocation, index, unfreed));
        }
        return List.copyOf(locks);
    }

    /**
     * Waits for the lock, and takes it. C: {@code shmem_set_lock}.
     *
     * @throws DeadlockException if this thread holds it already, its holder has left the job, or the lock is
     *     unusable because one of its calls ended with an {@link Error}, or a wait in the middle of its queue failed
     */
    public void lock() {
        checkLive("lock");
        if (holder == Thread.currentThread()) {
            throw new DeadlockException("lock, at " + CallSite.find() + ", can never end: this thread of PE "
                    + ThisPe.NUMBER + " holds the lock already, and a GlobalLock is not reentrant");
        }
        boolean notified = Listeners.before(Operation.LOCK, Listeners.NO_PE, 0);
        try {
            Thread self = Thread.currentThread();
            tickets.lock();
            holder = self; // Before any further call: if that finds no stack, this thread can still unlock.
            if (!allocation.isLive()) {
                holder = null;
                tickets.unlock(); // Another thread closed the library meanwhile, so this one could never unlock.
                throw allocation.dead("lock");
            }
            observeLocked();
        } catch (Deadlock proof) {
            throw new DeadlockException(proof.report());
        } finally {
            Listeners.after(notified, Operation.LOCK, Listeners.NO_PE, 0);
        }
    }

    /**
     * Takes the lock if nobody holds it or waits for it. C: {@code shmem_test_lock}, which returns 0 for success.
     *
     * @return whether this call took it
     * @throws IllegalStateException if the lock is unusable: see {@link #lock}
     */
    public boolean tryLock() {
        checkLive("tryLock");
        boolean notified = Listeners.before(Operation.TRY_LOCK, Listeners.NO_PE, 0);
        try {
            Thread self = Thread.currentThread();
            boolean taken = tickets.tryLock();
            if (taken) {
                holder = self;
                observeLocked();
            }
            return taken;
        } finally {
            Listeners.after(notified, Operation.TRY_LOCK, Listeners.NO_PE, 0);
        }
    }

    /**
     * Completes the holder's puts, and passes the lock on. C: {@code shmem_clear_lock}.
     *
     * @throws IllegalMonitorStateException if this thread does not hold it
     */
    public void unlock() {
        checkLive("unlock");
        if (holder != Thread.currentThread()) {
            throw new IllegalMonitorStateException("unlock: thread '"
                    + Thread.currentThread().getName() + "' of PE " + ThisPe.NUMBER
                    + " does not hold the lock; only the thread that locked it can unlock it");
        }
        boolean notified = Listeners.before(Operation.UNLOCK, Listeners.NO_PE, 0);
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.unlocking(allocation, displacement);
        }
        Thread self = holder;
        try {
            holder = null;
            tickets.unlock();
        } catch (VirtualMachineError e) {
            holder = self; // A second unlock then either passes the lock on, or says that the lock is unusable.
            throw e;
        } finally {
            Listeners.after(notified, Operation.UNLOCK, Listeners.NO_PE, 0);
        }
    }

    /** Frees the lock, which nobody may hold; a collective of the world. C: {@code shmem_free}. */
    public void free() {
        allocations.free(TicketLock.BYTES, displacement, this::checkFreeable, this::release);
    }

    private void observeLocked() {
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.locked(allocation, displacement);
        }
    }

    private void checkFreeable() {
        checkLive("free");
        if (holder != null) {
            throw new IllegalStateException("free: PE " + ThisPe.NUMBER + " holds the lock; unlock it first");
        }
        Breakable.announcePostponed(); // Later it would write to memory that has been freed.
        if (tickets.hasWaiters()) {
            throw new IllegalStateException(
                    "free: a thread of PE " + ThisPe.NUMBER + " waits for the lock; let it finish first");
        }
    }

    private void release() {
        freed = true;
        if (unfreed.decrementAndGet() == 0) {
            allocations.release(allocation);
        }
    }

    private void checkLive(String call) {
        allocation.checkLive(call);
        if (freed) {
            throw new IllegalStateException(call + ": this lock has been freed");
        }
    }
}
