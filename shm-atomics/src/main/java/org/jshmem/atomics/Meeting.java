package org.jshmem.atomics;

import static org.jshmem.atomics.Words.LONG;
import static org.jshmem.heap.Memory.ALL;

import java.lang.invoke.VarHandle;
import java.util.BitSet;
import org.jshmem.heap.job.PeBlock;

/**
 * A team's barrier, at which each member leaves a message for all the others. What any member wrote before {@link
 * #meet} is visible to every member after it. One thread of a PE uses it at a time.
 */
public final class Meeting extends Wait {
    /*
     * Each member writes its arrival to a cache line of its own and reads everyone else's. That is one hop at any team
     * size, the misses overlap, and no line has two writers.
     *
     * Visibility: the header is stored with release and loaded with acquire.
     *
     * Reuse: rounds alternate between two arrivals. A member that writes round r + 2 has seen everyone arrive at r + 1,
     * and nobody arrives before it has finished reading round r.
     *
     * Wake-up: every member rings after it has seen all arrive. A sleeper has fenced between its arrival and its last
     * look, so the member that fences last sees them all and does not sleep.
     */

    private final int[] pes;
    private final long[] slots;
    private final long[] otherSlots;
    private final long ownSlot;
    private final long bell;
    private long epoch;
    private final boolean acrossEpochs;

    private int round;
    private long header;
    private int seen;
    private boolean agreed;
    private String label = "";

    /**
     * @param pes the members' world numbers
     * @param slots the offsets of their slots
     * @param acrossEpochs whether this is the meeting of {@code init}, to which a closed PE may yet come
     */
    public Meeting(int[] pes, long[] slots, int me, boolean acrossEpochs) {
        this.pes = pes;
        this.slots = slots;
        this.acrossEpochs = acrossEpochs;
        ownSlot = slots[me];
        bell = slots[0] + TeamSlot.BELL_OFFSET;
        otherSlots = new long[slots.length - 1];
        for (int i = 0; i < otherSlots.length; i++) {
            otherSlots[i] = slots[(me + 1 + i) % slots.length];
        }
        epoch = Self.STATUS.epoch();
    }

    /** Carries the meeting of {@code init} over into the PE's present epoch. */
    public void renew() {
        epoch = Self.STATUS.epoch();
    }

    /** The offset of the arrival that this member fills in for its next {@link #meet}. */
    public long nextArrival() {
        return ownSlot + TeamSlot.arrivalOffset(round + 1);
    }

    /** The offset of a member's arrival at the last {@link #meet}. It stays as it is until this member's next. */
    public long arrival(int member) {
        return slots[member] + TeamSlot.arrivalOffset(round);
    }

    /** The call with which a member came to the last {@link #meet}. */
    public int call(int member) {
        return (int) (long) LONG.get(ALL, arrival(member));
    }

    /**
     * Arrives, and waits for all the others. It ends with a full fence.
     *
     * @param label the name of the call, for reports
     * @return whether all came with the same call
     */
    public boolean meet(int call, String label) {
        round++;
        announce(call);
        seen = 0;
        agreed = true;
        if (!isOver()) {
            this.label = label;
            await(FOREVER);
        }
        VarHandle.fullFence(); // Here rather than at the arrival, so that the store and the loads travel together.
        Bell.ring(bell);
        return agreed;
    }

    /** Shows this call for the present round. After a {@link #meet} that threw, it replaces that one's. */
    public void announce(int call) {
        header = (long) round << Integer.SIZE | Integer.toUnsignedLong(call);
        LONG.setRelease(ALL, ownSlot + TeamSlot.arrivalOffset(round), header);
    }

    @Override
    protected boolean isOver() {
        long arrival = TeamSlot.arrivalOffset(round);
        for (; seen < otherSlots.length; seen++) {
            long theirs = (long) LONG.getAcquire(ALL, otherSlots[seen] + arrival);
            if (theirs != header) {
                if (!isOfThisRound(theirs)) {
                    return false;
                }
                agreed = false;
            }
        }
        return true;
    }

    @Override
    protected String describe() {
        BitSet missing = new BitSet();
        for (int member = 0; member < pes.length; member++) {
            missing.set(pes[member], !hasArrived(member));
        }
        return label + ", waiting for " + WaitReport.name(missing);
    }

    @Override
    protected int neededButGone() {
        for (int member = 0; member < pes.length; member++) {
            PeBlock status = Self.JOB.pe(pes[member]);
            // In this order: a member may arrive, and then leave.
            if ((acrossEpochs ? status.hasExited() : status.hasLeft(epoch)) && !hasArrived(member)) {
                return pes[member];
            }
        }
        return PeBlock.NOBODY;
    }

    @Override
    protected long bell() {
        return bell;
    }

    @Override
    protected boolean isPolled() {
        return false;
    }

    @Override
    protected long epoch() {
        return epoch;
    }

    @Override
    protected boolean endsWithinEpoch() {
        return !acrossEpochs;
    }

    private boolean hasArrived(int member) {
        return isOfThisRound((long) LONG.getAcquire(ALL, arrival(member)));
    }

    private boolean isOfThisRound(long theirs) {
        return (int) (theirs >>> Integer.SIZE) == round;
    }
}
