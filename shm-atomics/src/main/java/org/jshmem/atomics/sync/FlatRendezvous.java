package org.jshmem.atomics.sync;

import java.lang.invoke.VarHandle;
import org.jshmem.atomics.FutexWord;
import org.jshmem.atomics.Words;
import org.jspecify.annotations.Nullable;

/**
 * The rendezvous of a small team. Each member writes a cache line of its own and reads everyone else's: that is one
 * hop, the misses overlap, and no line has two writers. A team of any size that spans hosts meets so too.
 */
public class FlatRendezvous extends Rendezvous {
    /*
     * Visibility: a header is stored with release and loaded with acquire.
     *
     * Wake-up: every member wakes the team after it has seen all arrive. A sleeper has fenced between its arrival and
     * its last test, so the member that fences last sees them all and does not sleep.
     */

    private final long[] otherSlots;
    private final @Nullable ArrivalRelay relay;
    private int seen;
    private boolean agreed;

    public FlatRendezvous(int[] pes, long[] slots, int me, TeamHosts hosts) {
        super(pes, slots, me, TeamSlot.FUTEX_OFFSET);
        otherSlots = new long[slots.length - 1];
        for (int i = 0; i < otherSlots.length; i++) {
            otherSlots[i] = slots[(me + 1 + i) % slots.length];
        }
        relay = hosts.areSeveral() ? new ArrivalRelay(hosts, pes, slots, me, futex) : null;
    }

    @Override
    public final void setValue(long value) {
        Words.set(outbox(), value);
    }

    @Override
    public final long value(int member) {
        return Words.get(inbox(member));
    }

    @Override
    public final boolean hasCombiner() {
        return false;
    }

    @Override
    final void announce(@Nullable Runnable combiner) {
        seen = 0;
        agreed = true;
        if (relay != null) {
            relay.arrive(round, carried);
            carried = Long.BYTES;
        }
    }

    @Override
    protected final boolean isOver() {
        long arrival = TeamSlot.arrivalOffset(round);
        for (; seen < otherSlots.length; seen++) {
            long theirs = Words.getAcquire(otherSlots[seen] + arrival);
            if (!isOfThisRound(theirs)) {
                return false;
            }
            agreed &= theirs == header && argumentsMatch(otherSlots[seen]);
        }
        return relay == null || relay.isSent(round);
    }

    @Override
    final boolean depart() {
        VarHandle.fullFence(); // Here rather than at the arrival, so that the store and the loads travel together.
        FutexWord.wake(futex);
        return agreed;
    }

    /** Nothing to do: a late member compares every header itself. */
    @Override
    final void markDisagreed() {}

    @Override
    final void announceAbandoned() {
        if (relay != null) {
            relay.abandon(round);
        }
    }

    @Override
    final void becameLong() {
        if (relay != null) {
            relay.sendAlone(round);
        }
    }
}
