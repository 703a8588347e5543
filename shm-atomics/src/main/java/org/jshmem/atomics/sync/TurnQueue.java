package org.jshmem.atomics.sync;

import java.util.concurrent.locks.LockSupport;
import org.jshmem.atomics.Words;
import org.jspecify.annotations.Nullable;

/**
 * This PE's threads that wait for one lock, in the order of their tickets. Only the first watches the lock. The others
 * stay parked, so their number costs nothing, and the first one's ticket is all that other PEs need to know of.
 */
final class TurnQueue {
    /** A thread's wait for its ticket to be served. It is its own link in the queue, so queueing allocates nothing. */
    abstract static class Turn extends Wait {
        long ticket;

        private final Thread thread = Thread.currentThread();
        private @Nullable Turn next;

        /** Volatile, since its own thread reads it outside the queue's lock. */
        private volatile @Nullable Turn previous;

        @Override
        final boolean isQueued() {
            return previous != null;
        }
    }

    /** The offset of the word that shows 1 + the first ticket, or 0. */
    private final long published;

    private @Nullable Turn first;
    private @Nullable Turn last;

    TurnQueue(long published) {
        this.published = published;
    }

    synchronized boolean isEmpty() {
        return first == null;
    }

    /** Threads take their tickets before they come here, so they may come slightly out of order. */
    synchronized void add(Turn turn) {
        Turn before = last;
        while (before != null && before.ticket > turn.ticket) {
            before = before.previous;
        }
        Turn after = before == null ? first : before.next;
        link(turn, after);
        link(before, turn);
    }

    /** Does nothing to a turn that is not in the queue. */
    @SuppressWarnings("ReferenceEquality")
    synchronized void remove(Turn turn) {
        Turn before = turn.previous;
        Turn after = turn.next;
        if (before == null && first != turn) {
            return;
        }
        link(before, after);
        turn.next = null;
        if (before != null) {
            turn.previous = null;
        } else if (after != null) {
            LockSupport.unpark(after.thread);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void link(@Nullable Turn before, @Nullable Turn after) {
        if (after == null) {
            last = before;
        } else if (after.previous != before) {
            after.previous = before;
        }
        if (before != null) {
            before.next = after;
        } else {
            first = after;
            // Opaque: only reports read it, after a volatile word has told them that this PE has exited.
            Words.setOpaque(published, after == null ? 0 : after.ticket + 1);
        }
    }
}
