package org.jshmem.internal.session;

import org.jshmem.atomics.Peer;
import org.jshmem.atomics.sync.Epoch;
import org.jshmem.heap.Heap;
import org.jshmem.internal.collective.Staging;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.team.TeamSlots;
import org.jshmem.internal.team.TeamState;

/**
 * What lives from the outermost {@code init} to the last {@code close}. {@code Shmem} hands each part to the objects that
 * need it.
 */
public record Session(
        Epoch epoch,
        Heap heap,
        TeamSlots slots,
        Staging staging,
        TeamState world,
        TeamState shared,
        Allocations allocations) {
    /** Ends the use of this PE's objects, and tells the other PEs. It waits for none of them. */
    public void close() {
        try {
            Peer.drain(); // The last arrivals too, since the process may end now.
        } finally {
            epoch.close();
            allocations.killAll();
            Listeners.resume();
        }
    }
}
