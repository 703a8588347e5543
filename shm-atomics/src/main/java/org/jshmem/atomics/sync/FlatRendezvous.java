package org.jshmem.atomics.sync;

import java.lang.invoke.VarHandle;
import org.jshmem.atomics.WaitWords;
import org.jspecify.annotations.Nullable;

/**
 * The rendezvous of a small team. Each member writes a cache line of its own and reads everyone else's: that is one
 * hop, the misses overlap, and no line has two writers.
 */
public class FlatRendezvous extends Rendezvous {
    /*
     * Visibility: a header is stored with release and loaded with acquire.
     *
     * Wake-up: every member wakes the team after it has seen all arrive. A sleeper has fenced between its arrival and
     * its last test, so the member that fences last sees them all and does not sleep.
     */

    private final long[] otherSlots;
    private int seen;
    private boolean agreed;

    public FlatRendezvous(int[] pes, long[] slots, int me) {
        super(pes, slots, me, TeamSlot.FUTEX_OFFSET);
        otherSlots = new long[slots.length - 1];
        for (int i = 0; i < otherSlots.length; i++) {
            otherSlots[i] = slots[(me + 1 + i) % slots.length];
        }
    }

    @Override
    public final void setValue(long value) {
        WaitWords.store(outbox(), value);
    }

    @Override
    public final long value(int member) {
        return WaitWords.load(inbox(member));
    }

    @Override
    public final boolean hasCombiner() {
        return false;
    }

    @Override
    final void announce(@Nullable Runnable combiner) {
        seen = 0;
        agreed = true;
    }

    @Override
    protected final boolean isOver() {
        long arrival = TeamSlot.arrivalOffset(round);
        for (; seen < otherSlots.length; seen++) {
            long theirs = WaitWords.load(otherSlots[seen] + arrival);
            if (!isOfThisRound(theirs)) {
                return false;
            }
            agreed &= theirs == header && argumentsMatch(otherSlots[seen]);
        }
        return true;
    }

    @Override
    final boolean depart() {
        VarHandle.fullFence(); // Here rather than at the arrival, so that the store and the loads travel together.
        FutexWord.wake(futex, WaitWords.load(futex));
        return agreed;
    }

    /** Nothing to do: a late member compares every header itself. */
    @Override
    final void markDisagreed() {}
}
