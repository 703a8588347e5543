package org.jshmem;

import java.util.concurrent.atomic.AtomicInteger;
import org.jshmem.atomics.CallSite;
import org.jshmem.atomics.Deadlock;
import org.jshmem.atomics.Self;
import org.jshmem.atomics.TicketLock;
import org.jspecify.annotations.Nullable;

/**
 * One lock for the whole job, held by a thread and granted in order of arrival. It is not reentrant. A holder sees all
 * that earlier holders wrote. {@link Shmem#allocLock} makes one; in C it is a symmetric {@code long}.
 */
@SuppressWarnings("ReferenceEquality") // Of threads.
public final class GlobalLock {
    final Allocation allocation;
    final long place;

    /** How many locks of the allocation have not been freed. */
    final AtomicInteger siblings;

    private final TicketLock tickets;
    private boolean freed;

    /** Written only by the holder, and compared only with the reader's own thread, so a stale value does no harm. */
    private @Nullable Thread holder;

    GlobalLock(Allocation allocation, int index, AtomicInteger siblings) {
        this.allocation = allocation;
        this.siblings = siblings;
        place = allocation.block.displacement() + index * TicketLock.BYTES;
        tickets = new TicketLock(place, index % Self.PES);
    }

    /**
     * Waits for the lock, and takes it. C: {@code shmem_set_lock}.
     *
     * @throws DeadlockException if this thread holds it already, or its holder has left the job
     */
    public void lock() {
        checkLive("lock");
        if (holder == Thread.currentThread()) {
            throw new DeadlockException("lock, at " + CallSite.find() + ", can never end: this thread of PE " + Self.PE
                    + " holds the lock already, and a GlobalLock is not reentrant");
        }
        boolean told = Hooks.before(Operation.LOCK, Hooks.NO_PE, 0);
        try {
            tickets.lock();
            if (!allocation.isLive()) {
                tickets.unlock(); // Another thread closed the library meanwhile, so this one could never unlock.
                throw allocation.dead("lock");
            }
            holder = Thread.currentThread();
        } catch (Deadlock proof) {
            throw DeadlockException.of(proof);
        } finally {
            Hooks.after(told, Operation.LOCK, Hooks.NO_PE, 0);
        }
    }

    /**
     * Takes the lock if nobody holds it or waits for it. C: {@code shmem_test_lock}, which returns 0 for success.
     *
     * @return whether this call took it
     */
    public boolean tryLock() {
        checkLive("tryLock");
        boolean told = Hooks.before(Operation.TRY_LOCK, Hooks.NO_PE, 0);
        boolean taken = tickets.tryLock();
        if (taken) {
            holder = Thread.currentThread();
        }
        Hooks.after(told, Operation.TRY_LOCK, Hooks.NO_PE, 0);
        return taken;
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
                    + Thread.currentThread().getName() + "' of PE " + Self.PE
                    + " does not hold the lock; only the thread that locked it can unlock it");
        }
        boolean told = Hooks.before(Operation.UNLOCK, Hooks.NO_PE, 0);
        holder = null;
        tickets.unlock();
        Hooks.after(told, Operation.UNLOCK, Hooks.NO_PE, 0);
    }

    /** Frees the lock, which nobody may hold; a collective of the world. C: {@code shmem_free}. */
    public void free() {
        allocation.session.allocations.free(this);
    }

    void checkFreeable() {
        checkLive("free");
        if (holder != null) {
            throw new IllegalStateException("free: PE " + Self.PE + " holds the lock; unlock it first");
        }
    }

    void markFreed() {
        freed = true;
    }

    private void checkLive(String call) {
        allocation.checkLive(call);
        if (freed) {
            throw new IllegalStateException(call + ": this lock has been freed");
        }
    }
}
