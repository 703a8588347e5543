package org.jshmem.atomics.sync;

import org.jshmem.atomics.Action;
import org.jshmem.atomics.Far;
import org.jshmem.atomics.LongAccess;
import org.jshmem.heap.ThisPe;

/**
 * The words of a {@link TicketLock} that waiters watch. In a job of several hosts each has a copy of them, so that a
 * waiter polls its own host's memory. They only go up, so it does no harm that two holders' messages can cross.
 */
final class LockCopies {
    private final long displacement;

    /** For each host, the PE that has its copy. */
    private final int[] keepers;

    LockCopies(long displacement, int homePe) {
        this.displacement = displacement;
        keepers = TeamHosts.firstPes().clone();
        for (int host = 0; host < keepers.length; host++) {
            keepers[host] = keepers[host] == TeamHosts.firstBeside(homePe) ? homePe : keepers[host];
        }
    }

    /** The PE that has this host's copy: the home PE, if it is here. */
    static int keeper(int homePe) {
        return ThisPe.isFar(homePe) ? TeamHosts.firstBeside(ThisPe.NUMBER) : homePe;
    }

    int[] keepers() {
        return keepers;
    }

    /** Raises a word of every other host's copy. */
    void raise(long word, long value) {
        for (int pe : keepers) {
            if (ThisPe.isFar(pe)) {
                LongAccess.updateFar(pe, Action.MAX, ThisPe.offsetOf(pe, displacement) + word, value);
            }
        }
    }

    /** It waits, so that whoever learns of an unlock afterwards, on any host, finds the lock free. */
    void wakeAndWait(long futex) {
        for (int pe : keepers) {
            if (ThisPe.isFar(pe)) {
                Far.TRANSPORT.wake(pe, futex);
            }
        }
        Far.TRANSPORT.quiet();
    }
}
