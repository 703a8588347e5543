package org.jshmem;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jshmem.atomics.Deadlock;
import org.jshmem.atomics.Meeting;
import org.jshmem.atomics.Self;
import org.jshmem.atomics.TeamSlot;
import org.jshmem.heap.Memory;
import org.jshmem.heap.job.SharedText;
import org.jspecify.annotations.Nullable;

/**
 * A team as its algorithms see it: the members, and the steps that every collective is made of.
 *
 * <pre>
 * crew.enter(call, ...);
 * try {
 *     try { check the arguments } catch (RuntimeException e) { throw crew.refuse(e); }
 *     crew.setArgument(...);   // and perhaps a payload, at crew.outbox()
 *     crew.meet(...);          // all have entered, and agree
 *     read the members' payloads, or their arrays
 *     crew.finish();           // only if their arrays were touched
 * } finally {
 *     crew.leave();
 * }
 * </pre>
 */
final class Crew {
    /** Up to this size data travels with the arrival, which saves the second meeting. */
    static final int SMALL_BYTES = 512;

    private static final int SCRATCH_ARRAYS = 3;
    private static final VarHandle BUSY = busyHandle();

    final Session session;
    final int[] pes;
    final long[] slots;
    final int me;
    final int size;

    /** The number of this member's slot. */
    final int slot;

    private final Meeting meeting;
    private final @Nullable Object[] scratch = new Object[SCRATCH_ARRAYS * Element.values().length];

    @SuppressWarnings("UnusedVariable") // Through BUSY.
    private int busy;

    private boolean destroyed;
    private @Nullable String ruin;
    private int @Nullable [] members;

    private Call call = Call.SYNC;
    private boolean told;
    private int toldPe;
    private long toldBytes;

    Crew(Session session, int[] pes, long[] slots, int me, int slot) {
        this.session = session;
        this.pes = pes;
        this.slots = slots;
        this.me = me;
        this.slot = slot;
        size = pes.length;
        meeting = new Meeting(pes, slots, me, false);
    }

    void checkLive(String name) {
        session.checkOpen(name);
        if (destroyed) {
            throw new IllegalStateException(name + ": this team has been destroyed");
        }
    }

    void markDestroyed() {
        destroyed = true;
    }

    int worldPe(String name, int member) {
        checkLive(name);
        Checks.pe(name, member, size);
        return pes[member];
    }

    /** For listeners, which hear of a call before its root is checked. */
    int worldPeOrNone(int member) {
        return member >= 0 && member < size ? pes[member] : Hooks.NO_PE;
    }

    /** The team's number for a world number, or -1. */
    synchronized int memberOf(int worldPe) {
        if (members == null) {
            members = new int[Self.PES];
            Arrays.fill(members, -1);
            for (int member = 0; member < size; member++) {
                members[pes[member]] = member;
            }
        }
        return members[worldPe];
    }

    void enter(Call call, int pe, long bytes) {
        checkLive(call.label);
        // First, so that a listener can run collectives on this team.
        boolean told = Hooks.before(call.operation, pe, bytes);
        // Acquires this object's state from the thread that left last.
        if (ruin != null || (int) BUSY.compareAndExchangeAcquire(this, 0, 1) != 0) {
            Hooks.after(told, call.operation, pe, bytes);
            throw unusable(call);
        }
        if (this.call != call) {
            this.call = call; // Storing a reference costs a collector's barrier, and most calls repeat the last.
        }
        this.told = told;
        toldPe = pe;
        toldBytes = bytes;
    }

    void leave() {
        boolean told = this.told;
        Operation operation = call.operation;
        int pe = toldPe;
        long bytes = toldBytes;
        BUSY.setRelease(this, 0); // Pairs with enter.
        Hooks.after(told, operation, pe, bytes);
    }

    /** Sets an argument on which all must agree at the next meeting. */
    void setArgument(int index, long value) {
        Memory.setLong(argumentOffset(meeting.nextArrival(), index), value);
    }

    void setArguments(long count, SymmetricArray<?> dest, SymmetricArray<?> source) {
        setArgument(0, count);
        setArgument(1, dest.place());
        setArgument(2, source.place());
    }

    /** The offset of the payload that this member brings to the next meeting. */
    long outbox() {
        return meeting.nextArrival() + TeamSlot.PAYLOAD_OFFSET;
    }

    /** The offset of the payload that a member brought to the last meeting. It lasts until this member's next. */
    long inbox(int member) {
        return meeting.arrival(member) + TeamSlot.PAYLOAD_OFFSET;
    }

    /** Meets for a call that has no type. */
    void meet() {
        meet(Fingerprint.of(call));
    }

    /** Waits for all members, and throws on each of them unless all came with this fingerprint and these arguments. */
    void meet(int fingerprint) {
        if (!arrive(fingerprint) || (call.arguments > 0 && !argumentsAgree())) {
            throw disagreement(null);
        }
    }

    /** Meets again within a call. Throws if a member has come by {@link #refuseToFinish}. */
    void finish() {
        if (!arrive(Fingerprint.of(Call.CONTINUE))) {
            throw disagreement(null);
        }
    }

    /** Takes a member's objection to its own arguments to the meeting, and returns what it should throw. */
    RuntimeException refuse(RuntimeException cause) {
        return refuse(Fingerprint.of(call), cause);
    }

    RuntimeException refuseToFinish(RuntimeException cause) {
        return refuse(Fingerprint.of(Call.CONTINUE), cause);
    }

    RuntimeException refuse(int fingerprint, RuntimeException cause) {
        new SharedText(Memory.ALL, outbox(), TeamSlot.PAYLOAD_BYTES).write(String.valueOf(cause.getMessage()));
        arrive(Fingerprint.refusing(fingerprint, Refusal.of(cause)));
        return disagreement(cause);
    }

    int fingerprint(int member) {
        return meeting.call(member);
    }

    /** Shows the call with which a member came to the last meeting. */
    String describe(int member) {
        return describe(fingerprint(member), meeting.arrival(member));
    }

    /** Shows the call whose arguments have been set for the next meeting. */
    String describeNext(int fingerprint) {
        return describe(fingerprint, meeting.nextArrival());
    }

    /** Why a member refused. */
    SharedText note(int member) {
        return new SharedText(Memory.ALL, inbox(member), TeamSlot.PAYLOAD_BYTES);
    }

    String label(Call call) {
        if (slot == TeamSlots.WORLD && (call == Call.BARRIER || call == Call.SYNC)) {
            return call == Call.BARRIER ? "barrierAll" : "syncAll";
        }
        return call.label;
    }

    /** One of a few Java arrays, each the size of a payload, that stay in the first-level cache. */
    @SuppressWarnings("EnumOrdinal")
    Object scratch(Element element, int which) {
        int index = SCRATCH_ARRAYS * element.ordinal() + which;
        Object array = scratch[index];
        if (array == null) {
            array = element.kernel().newArray(TeamSlot.PAYLOAD_BYTES >> element.shift);
            scratch[index] = array;
        }
        return array;
    }

    /** Where a member's share of some bytes starts. Shares are whole cache lines, so no two members write to one. */
    long shareStart(int member, long bytes) {
        return member == size ? bytes : ((bytes >>> 6) * member / size) << 6;
    }

    private boolean arrive(int fingerprint) {
        try {
            return meeting.meet(fingerprint, label(call));
        } catch (Deadlock proof) {
            ruin = "a deadlock";
            meeting.announce(Fingerprint.of(Call.ABANDONED));
            throw DeadlockException.of(proof);
        }
    }

    private String describe(int fingerprint, long arrival) {
        String label = label(Fingerprint.call(fingerprint));
        return Fingerprint.describe(fingerprint, label, index -> Memory.getLong(argumentOffset(arrival, index)));
    }

    private long argument(int member, int index) {
        return Memory.getLong(argumentOffset(meeting.arrival(member), index));
    }

    private static long argumentOffset(long arrival, int index) {
        return arrival + TeamSlot.ARGUMENTS_OFFSET + (long) index * Long.BYTES;
    }

    private boolean argumentsAgree() {
        long difference = 0;
        for (int index = 0; index < call.arguments; index++) {
            long mine = argument(me, index);
            for (int member = 0; member < size; member++) {
                difference |= argument(member, index) ^ mine;
            }
        }
        return difference == 0;
    }

    private RuntimeException disagreement(@Nullable RuntimeException own) {
        RuntimeException verdict = Disagreement.explain(this, own);
        if (verdict instanceof CollectiveMismatchException) {
            ruin = "a collective mismatch";
        }
        return verdict;
    }

    private IllegalStateException unusable(Call call) {
        return new IllegalStateException(label(call)
                + (ruin != null
                        ? ": this team is unusable after " + ruin
                        : ": another thread of this PE is in a collective on this team; let one thread call, or give"
                                + " each thread a team of its own"));
    }

    private static VarHandle busyHandle() {
        try {
            return MethodHandles.lookup().findVarHandle(Crew.class, "busy", int.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
