package org.jshmem;

import static org.jshmem.atomics.Words.LONG;
import static org.jshmem.heap.Memory.ALL;

import org.jshmem.atomics.Bell;
import org.jshmem.atomics.Self;
import org.jshmem.atomics.Wait;
import org.jspecify.annotations.Nullable;

/**
 * Counts, on each PE, the bytes that {@link RemoteLongs#store(long, long, StoreCounter) store} has delivered there.
 * Whoever sees the count sees the data. These are the signalling stores of Titanium and Split-C; OpenSHMEM has none.
 *
 * <p>Bytes carry no sender and no round: a fast neighbour's next round can stand in for a slow neighbour's present one.
 * So an exchange with several neighbours alternates two counters.
 */
public final class StoreCounter {
    private static final ThreadLocal<Arrival> ARRIVALS = ThreadLocal.withInitial(Arrival::new);

    /** Null for the built-in counter, which is not on the heap. */
    final @Nullable Allocation allocation;

    private final Session session;
    private final long firstOffset;
    private final long stride;

    StoreCounter(Session session, @Nullable Allocation allocation, long firstOffset, long stride) {
        this.session = session;
        this.allocation = allocation;
        this.firstOffset = firstOffset;
        this.stride = stride;
    }

    /**
     * Waits until this PE has received that many bytes, and subtracts them. Split-C: {@code store_sync}.
     *
     * @param bytes how many, from any senders
     */
    public void await(long bytes) {
        checkLive("await");
        if (bytes < 0) {
            throw new IllegalArgumentException("await: cannot wait for " + bytes + " bytes; give 0 or more");
        }
        boolean told = Hooks.before(Operation.AWAIT, Hooks.NO_PE, bytes);
        try {
            while (!take(bytes)) {
                Arrival arrival = ARRIVALS.get();
                arrival.counter = this;
                arrival.bytes = bytes;
                arrival.run(session, Wait.FOREVER);
            }
        } finally {
            Hooks.after(told, Operation.AWAIT, Hooks.NO_PE, bytes);
        }
    }

    /** {@return the bytes that this PE has received and not yet awaited} */
    public long received() {
        checkLive("received");
        return count();
    }

    /**
     * Returns once every store of every PE has arrived, with the counter at 0; a collective of the world. Split-C:
     * {@code all_store_sync}.
     */
    public void allStoreSync() {
        Crew world = session.world.crew;
        world.enter(Call.ALL_STORE_SYNC, Hooks.NO_PE, 0);
        try {
            try {
                checkLive("allStoreSync");
            } catch (RuntimeException e) {
                throw world.refuse(e);
            }
            world.setArgument(0, allocation == null ? -1 : allocation.block.displacement());
            world.meet();
            reset();
            world.finish(); // Or the reset could wipe a fast PE's next store.
        } finally {
            world.leave();
        }
    }

    /** Frees the counter, unless it is the built-in one; a collective of the world. C: {@code shmem_free}. */
    public void free() {
        session.allocations.free(this);
    }

    void checkLive(String call) {
        if (allocation == null) {
            session.checkOpen(call);
        } else {
            allocation.checkLive(call);
        }
    }

    /** Volatile: it releases the data to whoever sees the count, and precedes the look at the bell. */
    void add(int pe, long bytes) {
        long _ = (long) LONG.getAndAdd(ALL, offsetOn(pe), bytes);
        Bell.ring(Bell.of(pe));
    }

    /** For use between two meetings, which order it. */
    void reset() {
        LONG.setOpaque(ALL, offsetOn(Self.PE), 0L);
    }

    /** Compares and swaps, since other threads may await too and the count must never go below 0. */
    private boolean take(long bytes) {
        for (long count = count(); count >= bytes; ) {
            long found = (long) LONG.compareAndExchange(ALL, offsetOn(Self.PE), count, count - bytes);
            if (found == count) {
                return true;
            }
            count = found;
        }
        return false;
    }

    /** Acquires what {@link #add} released. */
    private long count() {
        return (long) LONG.getAcquire(ALL, offsetOn(Self.PE));
    }

    private long offsetOn(int pe) {
        return firstOffset + pe * stride;
    }

    private static final class Arrival extends LocalWait {
        @SuppressWarnings("NullAway.Init") // Set before each wait.
        private StoreCounter counter;

        private long bytes;

        @Override
        protected boolean isOver() {
            counter.checkLive("await"); // Another thread may free the counter, or close the library.
            return counter.count() >= bytes;
        }

        @Override
        protected String describe() {
            return "await, waiting for " + bytes + " stored bytes (" + counter.count() + " have come)";
        }
    }
}
