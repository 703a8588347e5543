package org.jshmem.atomics.sync;

import java.util.BitSet;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.Words;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.linux.CpuTopology;
import org.jshmem.heap.linux.Syscalls;
import org.jspecify.annotations.Nullable;

/**
 * A team's barrier, at which each member leaves an <i>arrival</i> for the others to read: its call, that call's
 * arguments, and a payload. What any member wrote before {@link #meet} is visible to every member after it. One thread
 * of a PE uses it at a time.
 */
public abstract class Rendezvous extends Wait {
    /*
     * Reuse: rounds alternate between two arrivals. A member that writes round r + 2 has seen everyone arrive at r + 1,
     * and nobody arrives before it has finished reading round r.
     */

    /** The largest team that meets flat. Tests lower it, to run everything on groups. */
    private static final int FLAT_LIMIT = Integer.getInteger("jshmem.internal.flatLimit", 16);

    final long[] slots;
    final long ownSlot;
    final long futex;

    int round;

    /** What this member wrote at the start of its arrival. Members that agree have equal headers. */
    long header;

    /** How much of the next payload other hosts need. A value always goes. */
    long carried = Long.BYTES;

    private final int[] pes;
    private final long[] arguments = new long[TeamSlot.ARGUMENTS];
    private int argumentCount;
    private int arrivedRound;
    private int completedRound;
    private String label = "";

    Rendezvous(int[] pes, long[] slots, int me, long futexOffset) {
        this.pes = pes;
        this.slots = slots;
        ownSlot = slots[me];
        futex = slots[0] + futexOffset;
    }

    /**
     * Makes this member's side of a team's rendezvous, in the form that suits the team's size.
     *
     * @param pes the members' world numbers
     * @param slots the offsets of their slots
     * @param hosts the members' hosts
     * @param localities for each PE of the world, what {@link #locality} gave there
     */
    public static Rendezvous of(int[] pes, long[] slots, int me, TeamHosts hosts, long[] localities) {
        if (pes.length <= FLAT_LIMIT || hosts.areSeveral()) {
            return new FlatRendezvous(pes, slots, me, hosts);
        }
        long[] ofMembers = new long[pes.length];
        for (int member = 0; member < pes.length; member++) {
            ofMembers[member] = localities[pes[member]];
        }
        return new GroupedRendezvous(pes, slots, me, GroupTree.of(ofMembers));
    }

    /** Where the calling PE runs: its NUMA node and L3 cache. Small jobs form no groups, and are spared finding out. */
    public static long locality() {
        if (ThisPe.PES <= FLAT_LIMIT || !Syscalls.AVAILABLE) {
            return 0;
        }
        CpuTopology topology = CpuTopology.current();
        int cpu = Syscalls.currentCpu();
        return GroupTree.locality(topology.numaNode(cpu), topology.l3(cpu));
    }

    /** Sets an argument on which all must agree at the next {@link #meet}. */
    public final void setArgument(int index, long value) {
        arguments[index] = value;
        Words.set(argumentOffset(ownSlot, round + 1, index), value);
    }

    /** The last value given to {@link #setArgument}. */
    public final long ownArgument(int index) {
        return arguments[index];
    }

    /** The offset of the payload that this member brings to the next {@link #meet}. */
    public final long outbox() {
        return ownSlot + TeamSlot.arrivalOffset(round + 1) + TeamSlot.PAYLOAD_OFFSET;
    }

    /** Says that the next payload has at least that many bytes. Other hosts get no more than were announced. */
    public final void carry(long bytes) {
        carried = Math.max(carried, bytes);
    }

    /** Brings one word in place of a payload, where reading all members' words is cheapest. */
    public abstract void setValue(long value);

    /**
     * Arrives, and waits for all the others. It acts as a full fence.
     *
     * @param argumentCount how many of the arguments have to agree
     * @param label the name of the call, for reports
     * @param combiner if {@link #hasCombiner}, what one member runs for all once they have arrived and agree
     * @return whether all came with the same call and arguments
     */
    public final boolean meet(Epoch epoch, int call, int argumentCount, String label, @Nullable Runnable combiner) {
        arrive(call, argumentCount, combiner);
        if (!isOver()) {
            this.label = label;
            await(epoch, FOREVER);
        }
        completedRound = round;
        return depart();
    }

    /** Whether one member can work out a result for all, and leave it at {@link #result}. */
    public abstract boolean hasCombiner();

    /** The offset of {@link TeamSlot#RESULT_BYTES} for a combiner's result. It lasts until this member's next round. */
    public final long result() {
        return slots[0] + TeamSlot.RESULT_OFFSET;
    }

    /** The rounds that this member has arrived at, wrapping. */
    public final int round() {
        return round;
    }

    /** The call with which a member came to the last round. Like all of an arrival, it lasts until this one's next. */
    public final int call(int member) {
        return (int) Words.get(slots[member] + TeamSlot.arrivalOffset(round));
    }

    public final long argument(int member, int index) {
        return Words.get(argumentOffset(slots[member], round, index));
    }

    /** The offset of the payload that a member brought to the last round. */
    public final long inbox(int member) {
        return slots[member] + TeamSlot.arrivalOffset(round) + TeamSlot.PAYLOAD_OFFSET;
    }

    /** The word that a member brought to the last round. */
    public abstract long value(int member);

    /**
     * Leaves the team for good, after a collective that ended early on this member. Whoever waits for it in a later
     * round is told.
     *
     * @param call what replaces this member's call in an unfinished round, so that a late member does not carry it out
     */
    public final void abandon(int call) {
        if (arrivedRound != round) {
            // Stopped halfway through arriving. The header of an earlier round makes it count as missing.
            Words.setRelease(ownSlot + TeamSlot.arrivalOffset(round), headerOf(round - 2, call));
        } else if (completedRound != round) {
            Words.setRelease(ownSlot + TeamSlot.arrivalOffset(round), headerOf(round, call));
            markDisagreed();
        }
        Words.setVolatile(ownSlot + TeamSlot.ABANDONED_OFFSET, 1);
        announceAbandoned();
    }

    /** The first step of a round, which never waits. {@link #isOver} is the second, and {@link #depart} the last. */
    final void arrive(int call, int argumentCount, @Nullable Runnable combiner) {
        Peer.completePending(); // The counterpart of the release below, for writes to other hosts.
        this.argumentCount = argumentCount;
        header = headerOf(++round, call);
        // Releases the arguments, the payload and all earlier writes to whoever acquires the header.
        Words.setRelease(ownSlot + TeamSlot.arrivalOffset(round), header);
        announce(combiner);
        arrivedRound = round;
    }

    /** Makes this member's arrival, which has been written, count. */
    abstract void announce(@Nullable Runnable combiner);

    /** Ends a round that is over, and returns whether all agreed. */
    abstract boolean depart();

    /** Makes the unfinished round end in disagreement, though this member's header may have been compared already. */
    abstract void markDisagreed();

    /** Tells the team's other hosts, if it has any. */
    void announceAbandoned() {}

    /** Compares this member's arguments with those in the slot of one that has arrived. */
    final boolean argumentsMatch(long slot) {
        for (int index = 0; index < argumentCount; index++) {
            if (Words.get(argumentOffset(slot, round, index)) != arguments[index]) {
                return false;
            }
        }
        return true;
    }

    final boolean isOfThisRound(long word) {
        return (int) (word >>> Integer.SIZE) == round;
    }

    static long headerOf(int round, int call) {
        return (long) round << Integer.SIZE | Integer.toUnsignedLong(call);
    }

    @Override
    protected final String describe() {
        BitSet missing = new BitSet();
        for (int member = 0; member < pes.length; member++) {
            missing.set(pes[member], !hasArrived(member));
        }
        return missing.isEmpty() ? label : label + ", waiting for " + WaitReport.name(missing);
    }

    @Override
    protected final int neededButGone(Epoch epoch) {
        int abandoned = WaitStatus.NOBODY;
        for (int member = 0; member < pes.length; member++) {
            int pe = pes[member];
            // In this order: a member may arrive, and then leave.
            if ((endsWithinEpoch() ? epoch.hasLeft(pe) : ThisPe.JOB.pe(pe).hasExited()) && !hasArrived(member)) {
                return pe;
            }
            if (hasAbandoned(member) && !hasArrived(member)) {
                abandoned = pe;
            }
        }
        return abandoned;
    }

    @Override
    protected final boolean mayNeed(int pe) {
        for (int member : pes) {
            if (member == pe) {
                return true;
            }
        }
        return false;
    }

    @Override
    protected final String explainGone(int pe) {
        for (int member = 0; member < pes.length; member++) {
            if (pes[member] == pe && hasAbandoned(member)) {
                return "PE " + pe + " has given up a collective of this team, which is unusable since. The exception"
                        + " that it got there says why.";
            }
        }
        return super.explainGone(pe);
    }

    @Override
    protected final long futex() {
        return futex;
    }

    @Override
    protected final boolean isPolled() {
        return false;
    }

    private boolean hasArrived(int member) {
        return isOfThisRound(Words.getAcquire(slots[member] + TeamSlot.arrivalOffset(round)));
    }

    private boolean hasAbandoned(int member) {
        return Words.getVolatile(slots[member] + TeamSlot.ABANDONED_OFFSET) != 0;
    }

    private static long argumentOffset(long slot, int round, int index) {
        return slot + TeamSlot.arrivalOffset(round) + TeamSlot.ARGUMENTS_OFFSET + (long) index * Long.BYTES;
    }
}
