package org.jshmem.atomics.sync;

import org.jshmem.atomics.Far;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.Words;
import org.jshmem.heap.ThisPe;

/**
 * The copies of the words that a {@link TicketLock}'s waiters watch. Each host has one, so that a waiter polls its own
 * host's memory. The words only go up, so it does no harm that two holders' messages can cross.
 */
final class LockCopies {
    private final long displacement;

    /** The PE that has this host's copy: the home PE if it is here, and otherwise the host's first PE. */
    final int nearKeeper;

    /** The PEs that have the other hosts' copies. */
    final int[] farKeepers;

    LockCopies(long displacement, int homePe, TeamHosts world) {
        this.displacement = displacement;
        nearKeeper = world.isFar(homePe) ? world.nearPes[0] : homePe;
        farKeepers = world.farLeaders.clone();
        for (int i = 0; i < farKeepers.length; i++) {
            if (world.hostOf(farKeepers[i]) == world.hostOf(homePe)) {
                farKeepers[i] = homePe;
            }
        }
    }

    /** Raises a word of every other host's copy. */
    void raise(long word, long value) {
        for (int pe : farKeepers) {
            Peer.maxLong(pe, ThisPe.offsetOf(pe, displacement) + word, value);
        }
    }

    /** Wakes the other hosts' waiters. It waits, so that whoever learns of an unlock afterwards finds the lock free. */
    void wakeAndWait(long futex) {
        for (int pe : farKeepers) {
            Far.TRANSPORT.wake(pe, futex);
        }
        Peer.completePending();
    }

    /** A word of a PE's own part of the lock, without a round trip: 0 if the PE is on another host. */
    long peek(int pe, long word) {
        return ThisPe.isFar(pe) ? 0 : Words.getVolatile(ThisPe.offsetOf(pe, displacement) + word);
    }
}
