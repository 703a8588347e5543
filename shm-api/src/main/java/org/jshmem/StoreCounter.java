package org.jshmem;

import org.jshmem.atomics.Peer;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.session.Allocations;
import org.jshmem.internal.team.TeamState;
import org.jshmem.internal.waiting.ByteCounter;
import org.jshmem.internal.waiting.StoreSync;
import org.jspecify.annotations.Nullable;

/**
 * Counts, on each PE, the bytes that {@link RemoteLongs#store(long, long, StoreCounter) store} has delivered there.
 * Whoever sees the count sees the data. These are the signalling stores of Titanium and Split-C; OpenSHMEM has none.
 *
 * <p>Bytes carry no sender and no round: a fast neighbour's next round can stand in for a slow neighbour's present one.
 * So an exchange with several neighbours alternates two counters.
 */
public final class StoreCounter {
    final ByteCounter bytes;
    private final Allocations allocations;
    private final StoreSync storeSync;

    /** Null for the built-in counter, which is not on the heap. */
    final @Nullable Allocation allocation;

    StoreCounter(TeamState world, Allocations allocations, @Nullable Allocation allocation) {
        this.allocation = allocation;
        this.allocations = allocations;
        bytes = allocation == null ? ByteCounter.builtIn(world.epoch) : ByteCounter.in(allocation);
        storeSync = new StoreSync(world, bytes, allocation == null ? -1 : allocation.displacement());
    }

    /**
     * Waits until this PE has received that many bytes, and subtracts them. Split-C: {@code store_sync}.
     *
     * @param bytes how many, from any senders
     */
    public void await(long bytes) {
        this.bytes.await(bytes);
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.counted(allocation);
        }
    }

    /** {@return the bytes that this PE has received and not yet awaited} */
    public long received() {
        bytes.checkLive("received");
        Peer.flush();
        long count = bytes.count();
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.counted(allocation);
        }
        return count;
    }

    /**
     * Returns once every store of every PE has arrived, with the counter at 0; a collective of the world. Split-C:
     * {@code all_store_sync}.
     */
    public void allStoreSync() {
        storeSync.run();
    }

    /** Frees the counter, unless it is the built-in one; a collective of the world. C: {@code shmem_free}. */
    public void free() {
        if (allocation == null) {
            bytes.checkLive("free");
            throw new IllegalStateException("free: the built-in counter cannot be freed, only an allocated one");
        }
        allocations.free(allocation);
    }
}
