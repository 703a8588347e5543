package org.jshmem;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import org.jshmem.atomics.sync.Breakable;
import org.jshmem.atomics.sync.CallSite;
import org.jshmem.atomics.sync.Deadlock;
import org.jshmem.atomics.sync.TicketLock;
import org.jshmem.atomics.sync.Wait;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.session.Allocations;
import org.jspecify.annotations.Nullable;

/**
 * One lock for the whole job, held by a thread and granted in order of arrival. It is not reentrant, and has no
 * conditions. A holder sees all that earlier holders wrote. {@link Shmem#allocLock} makes one; in C it is a symmetric
 * {@code long}.
 */
@SuppressWarnings("ReferenceEquality") // Of threads.
public final class GlobalLock implements Lock {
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
    @Override
    public void lock() {
        checkNotHeld("lock");
        acquire("lock", false, Wait.FOREVER);
    }

    /**
     * As {@link #lock}, but gives up at an interrupt. While eight or more hold the lock or wait for it, later callers of
     * {@code lock} may overtake this one.
     *
     * @throws InterruptedException if this thread is interrupted before or while it waits. The lock stays usable
     * @throws DeadlockException as {@link #lock} does
     */
    @Override
    public void lockInterruptibly() throws InterruptedException {
        checkNotHeld("lockInterruptibly");
        checkInterrupt("lockInterruptibly");
        if (!acquire("lockInterruptibly", true, Wait.FOREVER)) {
            Thread.interrupted(); // The flag decides nothing here, since a listener may have cleared it.
            throw interruption("lockInterruptibly");
        }
    }

    /**
     * As {@link #lockInterruptibly}, for a limited time. The lock stays usable if the time runs out.
     *
     * @param time how long to wait; with 0 or less this is {@link #tryLock()}
     * @param unit the unit of {@code time}
     * @return whether this call took the lock
     * @throws InterruptedException if this thread is interrupted before or while it waits
     * @throws IllegalStateException if the lock is unusable: see {@link #lock}
     */
    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        checkLive("tryLock");
        checkInterrupt("tryLock");
        long nanos = Math.min(unit.toNanos(time), Wait.FOREVER - 1);
        if (nanos <= 0 ? tryLock() : acquire("tryLock", true, nanos)) {
            return true;
        }
        checkInterrupt("tryLock");
        return false;
    }

    /**
     * Takes the lock if nobody holds it or waits for it. C: {@code shmem_test_lock}, which returns 0 for success.
     *
     * @return whether this call took it
     * @throws IllegalStateException if the lock is unusable: see {@link #lock}
     */
    @Override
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
    @Override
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

    /**
     * Refuses, since a condition's waiters and signals would have to span PEs.
     *
     * @throws UnsupportedOperationException always
     */
    @Override
    public Condition newCondition() {
        throw new UnsupportedOperationException(
                "newCondition: a GlobalLock has no conditions; unlock it, and use waitUntil on a symmetric array");
    }

    /** Frees the lock, which nobody may hold; a collective of the world. C: {@code shmem_free}. */
    public void free() {
        allocations.free(TicketLock.BYTES, displacement, this::checkFreeable, this::release);
    }

    /** Returns false if the wait may give up, and has. */
    private boolean acquire(String call, boolean mayGiveUp, long timeoutNanos) {
        boolean notified = Listeners.before(Operation.LOCK, Listeners.NO_PE, 0);
        try {
            Thread self = Thread.currentThread();
            if (!mayGiveUp) {
                tickets.lock();
            } else if (!tickets.lockOrGiveUp(timeoutNanos)) {
                return false;
            }
            holder = self; // Before any further call: if that finds no stack, this thread can still unlock.
            if (!allocation.isLive()) {
                holder = null;
                tickets.unlock(); // Another thread closed the library meanwhile, so this one could never unlock.
                throw allocation.dead(call);
            }
            observeLocked();
            return true;
        } catch (Deadlock proof) {
            throw new DeadlockException(proof.report());
        } finally {
            Listeners.after(notified, Operation.LOCK, Listeners.NO_PE, 0);
        }
    }

    private void checkNotHeld(String call) {
        checkLive(call);
        if (holder == Thread.currentThread()) {
            throw new DeadlockException(call + ", at " + CallSite.find() + ", can never end: this thread of PE "
                    + ThisPe.NUMBER + " holds the lock already, and a GlobalLock is not reentrant");
        }
    }

    private static void checkInterrupt(String call) throws InterruptedException {
        if (Thread.interrupted()) {
            throw interruption(call);
        }
    }

    private static InterruptedException interruption(String call) {
        return new InterruptedException(call + ": this thread was interrupted, and has not taken the lock");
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
