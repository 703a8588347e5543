package org.jshmem.internal.mailbox;

import java.util.BitSet;
import org.jshmem.atomics.sync.Epoch;
import org.jshmem.atomics.sync.WaitReport;
import org.jshmem.atomics.sync.WaitStatus;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.waiting.LocalWait;

/** Waits until a mailbox has something to do: a frame has come, or there is room for one that is held up. */
final class MailboxWait extends LocalWait {
    static final int EVERY_TARGET = -1;

    private final Epoch epoch;
    private final Inbox inbox;
    private final Outboxes outboxes;
    private String call = "";
    private int target;
    private boolean timed;
    private boolean takesAnyMessage;

    MailboxWait(Epoch epoch, Inbox inbox, Outboxes outboxes) {
        this.epoch = epoch;
        this.inbox = inbox;
        this.outboxes = outboxes;
    }

    /** For a call that needs room at one PE, or at {@link #EVERY_TARGET}. */
    void awaitRoom(String call, int target) {
        takesAnyMessage = false;
        await(call, target, FOREVER);
    }

    /** For a {@code receive}. Returns false if the time ran out. */
    boolean awaitMessage(long timeoutNanos) {
        takesAnyMessage = true;
        return await("receive", EVERY_TARGET, timeoutNanos);
    }

    private boolean await(String call, int target, long timeoutNanos) {
        this.call = call;
        this.target = target;
        timed = timeoutNanos != FOREVER;
        return run(epoch, timeoutNanos);
    }

    @Override
    protected boolean isOver() {
        return inbox.hasFrame()
                || (target == EVERY_TARGET
                        ? outboxes.canPublish()
                        : outboxes.to(target).canPublish());
    }

    @Override
    protected boolean isPolled() {
        return false;
    }

    @Override
    protected String describe() {
        BitSet full = fullTargets();
        return call + ", waiting for "
                + (full.isEmpty() ? "a message" : "room in the mailbox of " + WaitReport.name(full));
    }

    @Override
    protected int neededButGone(Epoch epoch) {
        return timed
                ? WaitStatus.NOBODY
                : fullTargets().stream().filter(epoch::hasLeft).findFirst().orElse(WaitStatus.NOBODY);
    }

    /** Room is made by the target alone, whereas a message may come from any PE. */
    @Override
    protected boolean mayNeed(int pe) {
        return takesAnyMessage || fullTargets().get(pe);
    }

    @Override
    protected String explainGone(int pe) {
        return "PE " + pe + " has " + (ThisPe.JOB.pe(pe).hasExited() ? "exited" : "closed")
                + ", and handles no more messages. Let every PE call finish or free before it leaves.";
    }

    private BitSet fullTargets() {
        if (target == EVERY_TARGET) {
            return outboxes.unflushedTargets();
        }
        BitSet one = new BitSet();
        one.set(target);
        return one;
    }
}
