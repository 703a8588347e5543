package org.jshmem.internal.mailbox;

import java.util.BitSet;
import org.jshmem.DeadlockException;
import org.jshmem.atomics.sync.CallSite;
import org.jshmem.atomics.sync.Epoch;
import org.jshmem.atomics.sync.WaitReport;
import org.jshmem.atomics.sync.WaitStatus;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.waiting.LocalWait;

/**
 * Waits until a mailbox has something to do: a frame has come, there is room for one that is held up, or a wave is
 * over. Meanwhile it keeps the thread's other mailboxes moving, since a peer may be waiting in one of those.
 */
final class MailboxWait extends LocalWait {
    static final int EVERY_TARGET = -1;

    /** A sender counts as held up if it has waited for room during a quarter of so long a time. */
    private static final long WINDOW_NANOS = 200_000_000;

    private static final long HELD_UP_SHOWN_MILLIS = 1000;

    private enum Goal {
        ROOM,
        MESSAGE,
        WAVE
    }

    private final Mailboxes mailboxes;
    private final Endpoint endpoint;
    private final Inbox inbox;
    private final Outboxes outboxes;
    private final Finish finish;
    private Goal goal = Goal.MESSAGE;
    private String call = "";
    private int target;
    private long windowStart = System.nanoTime();
    private long nanosHeldUp;

    MailboxWait(Mailboxes mailboxes, Endpoint endpoint, Finish finish) {
        this.mailboxes = mailboxes;
        this.endpoint = endpoint;
        this.finish = finish;
        inbox = endpoint.inbox;
        outboxes = endpoint.outboxes;
    }

    /** For a call that needs room at one PE, or at {@link #EVERY_TARGET}. */
    void awaitRoom(String call, int target) {
        long start = System.nanoTime();
        await(Goal.ROOM, call, target, FOREVER);
        long now = System.nanoTime();
        nanosHeldUp += now - start;
        if (now - windowStart >= WINDOW_NANOS) {
            publishHeldUp(100 * nanosHeldUp / (now - windowStart));
            windowStart = now;
            nanosHeldUp = 0;
        }
    }

    /** For a {@code receive}. Returns false if the time ran out. */
    boolean awaitMessage(long timeoutNanos) {
        return await(Goal.MESSAGE, "receive", EVERY_TARGET, timeoutNanos);
    }

    void awaitWave() {
        await(Goal.WAVE, "finish", EVERY_TARGET, FOREVER);
    }

    private boolean await(Goal goal, String call, int target, long timeoutNanos) {
        this.goal = goal;
        this.call = call;
        this.target = target;
        boolean isOver;
        try {
            isOver = run(mailboxes.epoch, timeoutNanos);
        } catch (DeadlockException e) {
            markReported();
            throw e;
        }
        endpoint.ownership.check(call); // Another thread may be closing, or flushing for an exit.
        mailboxes.serveOthers(endpoint);
        return isOver;
    }

    @Override
    protected boolean isOver() {
        return inbox.hasFrame()
                || (target == EVERY_TARGET
                        ? outboxes.canPublish()
                        : outboxes.to(target).canPublish())
                || (goal == Goal.WAVE && finish.haveAllArrived())
                || mailboxes.anyOtherNeedsService(endpoint);
    }

    @Override
    protected boolean isPolled() {
        return false;
    }

    @Override
    protected String describe() {
        return call + ", waiting for "
                + switch (goal) {
                    case ROOM -> "room in the mailbox of " + WaitReport.name(fullTargets());
                    case MESSAGE -> "a message";
                    case WAVE -> WaitReport.name(finish.missing());
                };
    }

    @Override
    protected String advice() {
        return switch (goal) {
            case ROOM ->
                ". A PE makes room only in a mailbox's calls: let it poll or finish before it waits for anything else,"
                        + " or raise the capacity";
            case MESSAGE -> "";
            case WAVE ->
                ". Every PE must finish " + endpoint.ledger.name() + ", at the same point among its collectives";
        };
    }

    /** A wait for room needs no answer here, since it is over once its target has left. */
    @Override
    protected int neededButGone(Epoch epoch) {
        if (goal != Goal.WAVE) {
            return WaitStatus.NOBODY;
        }
        // Tested again, in this order: a PE may arrive, and then leave.
        return finish.missing().stream()
                .filter(pe -> epoch.hasLeft(pe) && finish.missing().get(pe))
                .findFirst()
                .orElse(WaitStatus.NOBODY);
    }

    /** Room is made by the target alone, whereas a message may come from any PE. */
    @Override
    protected boolean mayNeed(int pe) {
        return goal != Goal.ROOM;
    }

    @Override
    protected String explainGone(int pe) {
        return "PE " + pe + " has " + Departure.fateOf(pe)
                + ", and handles no more messages. Let every PE call finish or free before it leaves.";
    }

    /** The exception tells the program that the messages which the call waited for may never be handled. */
    private void markReported() {
        BitSet full = fullTargets();
        for (int pe = 0; pe < ThisPe.PES; pe++) {
            if (goal == Goal.WAVE || (goal == Goal.ROOM && full.get(pe))) {
                outboxes.to(pe).markReported();
            }
        }
    }

    /** Many short waits never become a long one, and so would not show in reports. */
    private void publishHeldUp(long percent) {
        if (percent >= 25) {
            String text = "held up " + percent + "% of the time in " + describe() + ", at " + CallSite.find();
            mailboxes.record.setHeldUp(text, System.currentTimeMillis() + HELD_UP_SHOWN_MILLIS);
        }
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
