package org.jshmem.atomics.sync;

import java.util.concurrent.locks.LockSupport;
import org.jshmem.atomics.Words;
import org.jspecify.annotations.Nullable;

/**
 * This PE's threads that wait for one lock, in the order of their tickets. Only the first watches the lock. The others
 * stay parked, so their number costs nothing, and the first one's ticket is all that other PEs need to know of.
 * A thread that gives up stays in the queue until its ticket is settled, but holds up nobody behind it.
 */
final class TurnQueue {
    /* Any call may find the stack at its end, so the links are changed in one go, with no call in between. */

    /** A thread's wait for its ticket to be served. A turn is also a link of the queue, so queueing allocates nothing. */
    abstract static class Turn extends Wait {
        long ticket;

        private final Thread thread = Thread.currentThread();
        private @Nullable Turn next;

        /** Volatile, since the turn's thread reads this link outside the queue's lock. */
        private volatile @Nullable Turn previous;

        private volatile boolean leaving;

        /** The wait has failed, and the thread will not reuse this turn. The turn may still be in the queue. */
        volatile boolean spent;

        @Override
        final boolean isQueued() {
            Turn before = previous;
            return before != null && !before.leaving;
        }
    }

    /** Pinned while the queue is not empty, since its threads write to the heap as they leave. */
    private final Epoch epoch;

    /** The offset of the word that shows 1 + the first ticket, or 0. */
    private final long published;

    private @Nullable Turn first;
    private @Nullable Turn last;

    TurnQueue(Epoch epoch, long published) {
        this.epoch = epoch;
        this.published = published;
    }

    synchronized boolean isEmpty() {
        return first == null;
    }

    /** Threads take their tickets before they come here, so they may come slightly out of order. */
    synchronized void add(Turn turn) {
        if (first == null) {
            epoch.pin();
        }
        Turn before = last;
        while (before != null && before.ticket > turn.ticket) {
            before = before.previous;
        }
        Turn after = before == null ? first : before.next;
        turn.next = after;
        if (after == null) {
            last = turn;
        } else {
            after.previous = turn;
        }
        if (before == null) {
            first = turn;
            publish(turn);
        } else {
            before.next = turn;
            turn.previous = before;
        }
    }

    /** Lets the thread behind watch the lock for itself. */
    synchronized void markLeaving(Turn turn) {
        turn.leaving = true;
        wake(turn.next);
    }

    /** Does nothing to a turn that is not in the queue. If it throws, {@link #dropSpentTurns} is due. */
    @SuppressWarnings("ReferenceEquality")
    synchronized void remove(Turn turn) {
        Turn before = turn.previous;
        Turn after = turn.next;
        if (before != null) {
            before.next = after;
            turn.previous = null;
        } else if (first == turn) {
            publish(after);
            if (after == null) {
                epoch.unpin();
            }
            first = after;
        } else {
            return;
        }
        turn.next = null;
        if (after == null) {
            last = before;
        } else {
            after.previous = before;
            wake(after);
        }
    }

    /** Removes the turns of threads that had no stack or memory left to leave, so that those behind can see why. */
    synchronized void dropSpentTurns() {
        for (Turn turn = first, next; turn != null; turn = next) {
            next = turn.next;
            if (turn.spent) {
                remove(turn);
            } else {
                wake(turn);
            }
        }
    }

    private static void wake(@Nullable Turn turn) {
        if (turn != null && !turn.isQueued()) {
            LockSupport.unpark(turn.thread);
        }
    }

    /** Opaque: only reports read it, after a volatile word has told them that this PE has exited. */
    private void publish(@Nullable Turn head) {
        Words.setOpaque(published, head == null ? 0 : head.ticket + 1);
    }
}
