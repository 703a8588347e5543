package org.jshmem;

import org.jshmem.atomics.Self;
import org.jshmem.heap.Heap;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.PeBlock;

/** Everything that lives from the outermost {@code init} to the last {@code close}. */
final class Session {
    final long epoch;
    final Heap heap;
    final TeamSlots slots;
    final Team world;
    final Team shared;
    final Context defaultContext;
    final StoreCounter storeCounter;
    final Allocations allocations;

    /** Not volatile, for the reason given at {@link Allocation#liveMask}. */
    private boolean open = true;

    Session(long epoch, Heap heap, TeamSlots slots) {
        this.epoch = epoch;
        this.heap = heap;
        this.slots = slots;
        world = predefined(TeamSlots.WORLD);
        shared = predefined(TeamSlots.SHARED);
        defaultContext = new Context(world, true);
        storeCounter = new StoreCounter(
                this,
                null,
                JobLayout.peBlockOffset(0) + PeBlock.STORE_COUNTER_OFFSET,
                JobLayout.peBlockOffset(1) - JobLayout.peBlockOffset(0));
        allocations = new Allocations(this, world.crew, heap);
    }

    static int[] allPes() {
        int[] pes = new int[Self.PES];
        for (int pe = 0; pe < pes.length; pe++) {
            pes[pe] = pe;
        }
        return pes;
    }

    boolean isOpen() {
        return open;
    }

    void checkOpen(String call) {
        if (!open) {
            throw closed(call);
        }
    }

    void close() {
        open = false;
        allocations.killAll();
    }

    static IllegalStateException closed(String call) {
        return new IllegalStateException(call + ": the Shmem has been closed; make the call before close, or use the"
                + " objects of a new Shmem.init()");
    }

    private Team predefined(int slot) {
        return new Team(new Crew(this, allPes(), slots.offsets(slot), Self.PE, slot));
    }
}
