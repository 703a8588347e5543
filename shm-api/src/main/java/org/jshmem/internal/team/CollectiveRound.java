package org.jshmem.internal.team;

import java.util.concurrent.atomic.AtomicLong;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.DeadlockException;
import org.jshmem.Operation;
import org.jshmem.atomics.sync.Breakable;
import org.jshmem.atomics.sync.Deadlock;
import org.jshmem.atomics.sync.Epoch;
import org.jshmem.atomics.sync.Rendezvous;
import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.heap.Memory;
import org.jshmem.heap.job.SharedText;
import org.jshmem.internal.listener.Listeners;
import org.jspecify.annotations.Nullable;

/**
 * One member's side of the collective that its team is in, and the steps that it can take.
 *
 * <pre>
 * round.setArgument(...);   // and perhaps a payload, at round.outbox()
 * round.agree(...);         // all have entered, with the same call
 * read the members' payloads, or their arrays
 * round.sync();             // only if their arrays were touched
 * </pre>
 */
public final class CollectiveRound extends Breakable {
    /** Up to this size data travels with the arrival, which saves the second rendezvous. */
    public static final int SMALL_BYTES = TeamSlot.RESULT_BYTES;

    /** What has ended the present call early, if anything. */
    @Nullable
    Throwable failure;

    /** Whether the thread that holds {@link #busy} is between the start and the end of its call's work. */
    boolean performing;

    final Rendezvous rendezvous;
    private final int[] pes;
    private final boolean isWorld;

    /** The id of the thread in a call, or 0. Taking this word acquires the state that the last caller left. */
    private final AtomicLong busy = new AtomicLong();

    /** An exception that all members throw at the same step, so the team stays in step. */
    private @Nullable Throwable sharedFailure;

    private CollectiveKind kind = CollectiveKind.SYNC;
    private boolean notified;
    private int notifiedPe;
    private long notifiedBytes;

    CollectiveRound(Epoch epoch, Rendezvous rendezvous, int[] pes, boolean isWorld) {
        super(epoch);
        this.rendezvous = rendezvous;
        this.pes = pes;
        this.isWorld = isWorld;
    }

    public CollectiveKind kind() {
        return kind;
    }

    /** Sets an argument on which all must agree. */
    public void setArgument(int index, long value) {
        rendezvous.setArgument(index, value);
    }

    /** The offset of the payload that this member brings to the next rendezvous. */
    public long outbox() {
        return outbox(TeamSlot.PAYLOAD_BYTES);
    }

    /** As {@link #outbox()}, for a payload of at most {@code bytes}. Other hosts get only so many bytes. */
    public long outbox(long bytes) {
        rendezvous.carry(bytes);
        return rendezvous.outbox();
    }

    /** The offset of a member's payload at the last rendezvous. The payload lasts until this member meets again. */
    public long inbox(int member) {
        return rendezvous.inbox(member);
    }

    /** Brings one word to the next rendezvous, in place of a payload. */
    public void setValue(long value) {
        rendezvous.setValue(value);
    }

    public long value(int member) {
        return rendezvous.value(member);
    }

    /** Whether one member can combine the payloads for all, and leave {@link #SMALL_BYTES} at {@link #result}. */
    public boolean hasCombiner() {
        return rendezvous.hasCombiner();
    }

    public long result() {
        return rendezvous.result();
    }

    /** 0 or 1, changing with each rendezvous. For buffers that alternate as the payloads do. */
    public int parity() {
        return rendezvous.round() & 1;
    }

    /** Meets for a call that has no type. */
    public void agree() {
        agree(Fingerprint.of(kind), null);
    }

    /** Waits for all members, and throws on each of them unless all came with this fingerprint and these arguments. */
    public void agree(int fingerprint) {
        agree(fingerprint, null);
    }

    /** As {@link #agree(int)}, with what the last member to arrive runs if the team {@link #hasCombiner}. */
    public void agree(int fingerprint, @Nullable Runnable combiner) {
        if (!meet(fingerprint, kind.arguments, combiner)) {
            throw disagreement(null);
        }
    }

    /** Meets again within a call. Throws if a member has come by {@link #refuseToContinue}. */
    public void sync() {
        if (!meet(Fingerprint.of(CollectiveKind.CONTINUE), 0, null)) {
            throw disagreement(null);
        }
    }

    /** Takes the place of {@link #agree} on a member that cannot go on, and returns the exception to throw. */
    public RuntimeException refuse(RuntimeException cause) {
        return refuse(Fingerprint.of(kind), cause);
    }

    public RuntimeException refuse(int fingerprint, RuntimeException cause) {
        new SharedText(Memory.ALL, outbox(), TeamSlot.PAYLOAD_BYTES).write(String.valueOf(cause.getMessage()));
        meet(Fingerprint.refusing(fingerprint, Refusal.of(cause)), 0, null);
        return disagreement(cause);
    }

    /** As {@link #refuse}, in place of {@link #sync}. */
    public RuntimeException refuseToContinue(RuntimeException cause) {
        return refuse(Fingerprint.of(CollectiveKind.CONTINUE), cause);
    }

    /** Marks an exception as one that every member throws at this step, so that the team stays usable. */
    public <E extends Throwable> E together(E exception) {
        sharedFailure = exception;
        return exception;
    }

    /** Shows this member's call, with the arguments that it has set. */
    public String describe(int fingerprint) {
        return Fingerprint.describe(fingerprint, kind.label(isWorld), rendezvous::ownArgument);
    }

    /** Tells the other members that this one has given up. */
    @Override
    protected void announce() {
        rendezvous.abandon(Fingerprint.of(CollectiveKind.ABANDONED));
    }

    boolean isIdle() {
        return busy.get() == 0 || wasCutShort();
    }

    void enter(CollectiveKind kind, int pe, long bytes) {
        // First, so that a listener can run collectives on this team.
        boolean notified = Listeners.before(kind.operation, pe, bytes);
        boolean entered = busy.compareAndSet(0, Thread.currentThread().threadId()) || settleCutShort();
        // The epoch is checked after that volatile access: the next init waits only for the threads that it sees here.
        if (!entered || brokenBy != null || !epoch.isOpen()) {
            if (entered) {
                busy.set(0);
            }
            Listeners.after(notified, kind.operation, pe, bytes);
            throw unusable(kind.label(isWorld));
        }
        if (this.kind != kind) {
            this.kind = kind; // Storing a reference costs a collector's barrier, and most calls repeat the last.
        }
        this.notified = notified;
        notifiedPe = pe;
        notifiedBytes = bytes;
    }

    void leave() {
        boolean notified = this.notified;
        Operation operation = kind.operation;
        int pe = notifiedPe;
        long bytes = notifiedBytes;
        try {
            if (failure != null) {
                settle(failure);
            }
            busy.lazySet(0); // A release, which pairs with enter.
        } finally {
            Listeners.after(notified, operation, pe, bytes);
        }
    }

    /** Whether all members throw this at the same step. After anything else, the others may be at any step. */
    @SuppressWarnings("ReferenceEquality")
    boolean leavesInStep(Throwable thrown) {
        return thrown == sharedFailure;
    }

    /** Breaks the team if this thread's last call had no stack left even for {@link #leave}. Returns whether so. */
    private boolean settleCutShort() {
        if (!wasCutShort()) {
            return false;
        }
        settle(failure != null ? failure : new StackOverflowError());
        return true;
    }

    private boolean wasCutShort() {
        return busy.get() == Thread.currentThread().threadId() && !performing;
    }

    private void settle(Throwable thrown) {
        if (!leavesInStep(thrown)) {
            breakBy(thrown);
        }
        failure = null;
    }

    private boolean meet(int fingerprint, int arguments, @Nullable Runnable combiner) {
        try {
            return rendezvous.meet(epoch, fingerprint, arguments, kind.label(isWorld), combiner);
        } catch (Deadlock proof) {
            throw new DeadlockException(proof.report());
        }
    }

    RuntimeException disagreement(@Nullable RuntimeException own) {
        RuntimeException verdict = new Disagreement(rendezvous, pes, isWorld).explain(own);
        if (verdict instanceof CollectiveMismatchException) {
            brokenBy = verdict;
        }
        return together(verdict);
    }

    private IllegalStateException unusable(String call) {
        Throwable cause = brokenBy;
        if (!epoch.isOpen()) {
            return Epoch.closed(call);
        }
        if (cause == null && busy.get() == Thread.currentThread().threadId()) {
            return new IllegalStateException(call + ": this thread is inside this team's " + kind.label(isWorld)
                    + ", whose function cannot call the team's collectives; make the call afterwards");
        }
        if (cause == null) {
            return new IllegalStateException(call + ": another thread of this PE is in a collective on this team; let"
                    + " one thread call, or give each thread a team of its own");
        }
        String what = cause instanceof DeadlockException
                ? "a deadlock"
                : cause instanceof CollectiveMismatchException
                        ? "a collective mismatch"
                        : "a collective that ended with " + cause.getClass().getName();
        return new IllegalStateException(call + ": this team is unusable after " + what, cause);
    }
}
