package org.jshmem.atomics.sync;

import java.util.concurrent.locks.LockSupport;
import org.jshmem.atomics.Far;
import org.jshmem.atomics.PeWords;
import org.jshmem.atomics.Words;
import org.jshmem.heap.ThisPe;
import org.jspecify.annotations.Nullable;

/**
 * A first-come-first-served lock for all threads of all PEs, in a zeroed block of the symmetric heap.
 *
 * <pre>
 *    0 +-----------+
 *      | next      |  the next ticket to hand out                                   in the home PE's copy
 *    8 | serving   |  the ticket that holds the lock. This and the next two are in one copy on each host
 *   16 | abandoned |  the lowest ticket that was given up in the middle of the queue, and its PE; or 0
 *   24 | holder    |  1 + the last ticket that held the lock on another host, and its PE; or 0
 *  128 +-----------+
 *      | held      |  in each PE's copy: 1 + the last ticket with which it held the lock
 *  136 | queued    |  in each PE's copy: 1 + the lowest ticket with which it waits; see TurnQueue
 *  256 +-----------+
 * </pre>
 *
 * Reports find the holder from {@code held}, which costs a holder no write to a line that others poll.
 */
public final class TicketLock extends Repairable {
    public static final long BYTES = 256;

    private static final long NEXT_OFFSET = 0;
    private static final long SERVING_OFFSET = 8;
    private static final long ABANDONED_OFFSET = 16;
    private static final long HOLDER_OFFSET = 24;
    private static final long HELD_OFFSET = 128;
    private static final long QUEUED_OFFSET = 136;

    /** The low bits of {@code abandoned} and {@code holder}, which hold 1 + the PE. */
    private static final int PE_BITS = 11;

    /** Enough for those behind in the queue to get the same verdict. */
    private static final int WITHDRAWAL_MILLIS = 250;

    private static final ThreadLocal<Turn> TURNS = new ThreadLocal<>();

    private final Epoch epoch;
    private final long displacement;
    private final int homePe;
    private final @Nullable LockCopies copies;
    private final long next;
    private final long serving;
    private final long abandoned;
    private final long farHolder;
    private final long held;
    private final TurnQueue queue;

    /** The ticket after the holder's. Only the holder uses it. */
    private long following;

    /** The tickets that wait for {@link #repair}, and the lowest of them. The epoch's lock guards both. */
    private int lostTickets;

    private long lowestLost;

    public TicketLock(Epoch epoch, long displacement, int homePe) {
        this.epoch = epoch;
        this.displacement = displacement;
        next = ThisPe.offsetOf(homePe, displacement) + NEXT_OFFSET;
        this.homePe = homePe;
        copies = ThisPe.SPANS_HOSTS ? new LockCopies(displacement, homePe) : null;
        long watched = ThisPe.offsetOf(ThisPe.SPANS_HOSTS ? LockCopies.keeper(homePe) : homePe, displacement);
        serving = watched + SERVING_OFFSET;
        abandoned = watched + ABANDONED_OFFSET;
        farHolder = watched + HOLDER_OFFSET;
        held = ThisPe.offsetOf(ThisPe.NUMBER, displacement) + HELD_OFFSET;
        queue = new TurnQueue(epoch, ThisPe.offsetOf(ThisPe.NUMBER, displacement) + QUEUED_OFFSET);
    }

    /** If it throws, the caller has left the queue, or the lock is marked as unusable; or a repair will see to that. */
    public void lock() {
        long ticket = PeWords.getAndAdd(homePe, next, 1);
        try {
            if (serving() == ticket) {
                hold(ticket);
            } else {
                awaitTurn(ticket);
            }
        } catch (VirtualMachineError e) {
            // Epoch.postpone, written out: even the first call may find the stack at its end.
            synchronized (epoch) {
                lowestLost = lostTickets++ == 0 || ticket < lowestLost ? ticket : lowestLost;
                nextPostponed = postponed ? nextPostponed : epoch.postponed;
                epoch.postponed = postponed ? epoch.postponed : this;
                postponed = true;
            }
            epoch.repair();
            throw e;
        }
    }

    /** Throws {@link IllegalStateException} if the lock is unusable, since trying again would never succeed. */
    public boolean tryLock() {
        long ticket = serving();
        // Serving never passes next, so if next is still that ticket, nobody holds the lock or waits for it.
        if (PeWords.compareAndExchange(homePe, next, ticket, ticket + 1) == ticket) {
            following = ticket + 1;
            try {
                hold(ticket);
            } catch (VirtualMachineError e) {
                // The lock is taken all the same. Only reports will not know by whom.
            }
            return true;
        }
        // A caller that polls never waits long. Racy, but the volatile access above keeps the read in its loop.
        if (lostTickets != 0) {
            epoch.repair();
        }
        int quitter = abandonedBy(ticket);
        if (quitter != WaitStatus.NOBODY) {
            throw new IllegalStateException("tryLock: " + explainAbandoned(quitter));
        }
        return false;
    }

    /** For the holder only. If it throws, the caller still holds the lock. */
    public void unlock() {
        if (ThisPe.SPANS_HOSTS) {
            Far.TRANSPORT.quiet();
        }
        long ticket = following;
        serve(ticket);
        // The queue may need this CPU. Stepping aside before queueing again lets it drain, where otherwise each turn
        // would wait for one particular PE to be scheduled. Opaque, since this is only a hint.
        try {
            if (ThisPe.OVERSUBSCRIBED && !ThisPe.isFar(homePe) && Words.getOpaque(next) != ticket) {
                Thread.yield();
            }
        } catch (VirtualMachineError e) {
            // The lock has been passed on, so this call has not failed.
        }
    }

    /** Whether a thread of this PE waits for it, or is still giving its ticket back. */
    public boolean hasWaiters() {
        return !queue.isEmpty();
    }

    @Override
    protected void repair() {
        if (lostTickets > 1 || (lostTickets == 1 && !tryWithdraw(lowestLost))) {
            abandon(lowestLost);
        }
        lostTickets = 0;
        queue.repair();
    }

    /** Opaque: other PEs read it only for reports, after a volatile word has told them that this PE has left. */
    private void hold(long ticket) {
        following = ticket + 1;
        Words.setOpaque(held, ticket + 1);
        if (ThisPe.SPANS_HOSTS && copies != null) {
            copies.raise(HOLDER_OFFSET, withThisPe(ticket + 1));
        }
    }

    /** Volatile: it releases the holder's writes to the next one, and precedes the read of the futex word. */
    private void serve(long ticket) {
        Words.setVolatile(serving, ticket);
        try {
            FutexWord.wake(futexOf(ticket));
            if (ThisPe.SPANS_HOSTS && copies != null) {
                copies.raise(SERVING_OFFSET, ticket);
                copies.wakeAndWait(futexOf(ticket));
            }
        } catch (VirtualMachineError e) {
            // The caller must not serve again. A sleeper's time runs out, and then it sees its turn.
        }
    }

    /** Acquires what the last holder released. */
    private long serving() {
        return Words.getAcquire(serving);
    }

    /** Successive tickets have different futex words, so an unlock wakes the next in line and not the whole queue. */
    private long futexOf(long ticket) {
        return SyncArea.lockFutex(displacement / BYTES * 67 + ticket);
    }

    /** A {@link VirtualMachineError} leaves the ticket to the caller. After any other failure it is settled. */
    private void awaitTurn(long ticket) {
        Turn turn = TURNS.get();
        if (turn == null || turn.spent) {
            turn = new Turn();
            TURNS.set(turn);
        }
        turn.lock = this;
        turn.ticket = ticket;
        try {
            queue.add(turn);
            turn.await(epoch, Wait.FOREVER);
            hold(ticket); // Before the queue forgets the ticket, so that a report always finds its PE.
            queue.remove(turn);
        } catch (VirtualMachineError e) {
            turn.spent = true;
            throw e;
        } catch (RuntimeException | Error e) {
            try {
                withdraw(turn);
            } finally {
                turn.spent = true;
            }
            try {
                queue.remove(turn);
            } catch (VirtualMachineError again) {
                epoch.postpone(this);
            }
            throw e;
        }
    }

    /**
     * Gives a ticket back. That is possible only at either end of the queue, so it waits a moment for the others to be
     * served or to withdraw too. Failing that, the queue will stop at this ticket, and all behind it have to be told.
     * If it throws, it has done neither.
     */
    private void withdraw(Turn turn) {
        long ticket = turn.ticket;
        queue.markLeaving(turn);
        for (int millis = 0; !tryWithdraw(ticket); millis++) {
            if (millis == WITHDRAWAL_MILLIS) {
                abandon(ticket);
                return;
            }
            boolean interrupted = Thread.interrupted();
            LockSupport.parkNanos(1_000_000);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean tryWithdraw(long ticket) {
        if (serving() == ticket) {
            serve(ticket + 1);
            return true;
        }
        return PeWords.compareAndExchange(homePe, next, ticket + 1, ticket) == ticket + 1;
    }

    private void abandon(long ticket) {
        if (copies == null) {
            abandonAt(homePe, withThisPe(ticket));
            return;
        }
        for (int pe : copies.keepers()) {
            abandonAt(pe, withThisPe(ticket));
        }
    }

    private void abandonAt(int pe, long mine) {
        long word = ThisPe.offsetOf(pe, displacement) + ABANDONED_OFFSET;
        long known = 0;
        while (known == 0 || mine < known) {
            long found = PeWords.compareAndExchange(pe, word, known, mine);
            known = found == known ? mine : found;
        }
    }

    private static long withThisPe(long ticket) {
        return ticket << PE_BITS | (ThisPe.NUMBER + 1);
    }

    /** The PE in a word that holds this ticket, or {@link WaitStatus#NOBODY}. */
    private static int peWith(long ticket, long word) {
        return word >>> PE_BITS == ticket ? (int) (word & ((1 << PE_BITS) - 1)) - 1 : WaitStatus.NOBODY;
    }

    /** The PE that has abandoned a ticket, or {@link WaitStatus#NOBODY}. */
    private int abandonedBy(long ticket) {
        return peWith(ticket, Words.getVolatile(abandoned));
    }

    private static String explainAbandoned(int pe) {
        return "this lock is unusable, because a thread of PE " + pe + " stopped waiting for it while others queued"
                + " behind. The exception that it got says why. Free the lock, and allocate another.";
    }

    /** A PE that exited while it waited with a ticket holds the lock once that ticket is served. */
    private int holderOf(long ticket) {
        for (int pe = 0; pe < ThisPe.PES; pe++) {
            long copy = ThisPe.offsetOf(pe, displacement);
            if ((!ThisPe.isFar(pe) && Words.getVolatile(copy + HELD_OFFSET) == ticket + 1)
                    || (ThisPe.JOB.pe(pe).hasExited() && PeWords.get(pe, copy + QUEUED_OFFSET) == ticket + 1)) {
                return pe;
            }
        }
        return peWith(ticket + 1, Words.getVolatile(farHolder));
    }

    private static final class Turn extends TurnQueue.Turn {
        @SuppressWarnings("NullAway.Init") // Set before each wait.
        private TicketLock lock;

        @Override
        protected boolean isOver() {
            return lock.serving() == ticket;
        }

        @Override
        protected String describe() {
            int holder = lock.holderOf(lock.serving());
            return "lock, waiting for " + (holder == WaitStatus.NOBODY ? "its turn" : "the holder, PE " + holder);
        }

        @Override
        protected int neededButGone(Epoch epoch) {
            long served = lock.serving();
            int holder = lock.holderOf(served);
            // Serving is read again because the holder may have unlocked before it left.
            boolean gone = holder != WaitStatus.NOBODY && epoch.hasLeft(holder) && lock.serving() == served;
            return gone ? holder : lock.abandonedBy(served);
        }

        @Override
        protected String explainGone(int pe) {
            return lock.abandonedBy(lock.serving()) == pe ? explainAbandoned(pe) : super.explainGone(pe);
        }

        @Override
        protected long futex() {
            return lock.futexOf(ticket);
        }

        @Override
        protected boolean isPolled() {
            return false;
        }
    }
}
