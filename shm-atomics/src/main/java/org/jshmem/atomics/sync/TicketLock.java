package org.jshmem.atomics.sync;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.atomics.FutexWord;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.Words;
import org.jshmem.heap.ThisPe;

/**
 * A first-come-first-served lock for all threads of all PEs, in a zeroed block of the symmetric heap.
 *
 * <pre>
 *    0 +-----------+
 *      | next      |  the next ticket to hand out                                   in the home PE's copy
 *    8 | serving   |  the ticket that holds the lock. This and the next two are in one copy on each host
 *   16 | abandoned |  the lowest ticket that will never be passed on, and the PE that gave it up; or 0
 *   24 | holder    |  1 + the last ticket that held the lock on another host, and its PE; or 0
 *   64 | skipped   |  eight words, in the same copies: see SkippedTickets
 *  128 +-----------+
 *      | held      |  in each PE's copy: 1 + the last ticket with which it held the lock
 *  136 | queued    |  in each PE's copy: 1 + the lowest ticket with which it waits; see TurnQueue
 *  256 +-----------+
 * </pre>
 *
 * {@link LockBlame} keeps {@code abandoned}, {@code holder} and {@code held}.
 */
public final class TicketLock extends Breakable {
    public static final long BYTES = 256;

    private static final long NEXT_OFFSET = 0;
    private static final long SERVING_OFFSET = 8;

    /** Enough for those behind in the queue to get the same verdict. */
    private static final int WITHDRAWAL_MILLIS = 250;

    private enum Step {
        LOCK,
        TRY_LOCK,
        LOCK_OR_GIVE_UP,
        UNLOCK
    }

    private static final ThreadLocal<LockTurn> TURNS = new ThreadLocal<>();

    final LockBlame blame;

    private final long displacement;
    private final int homePe;
    private final LockCopies copies;
    private final long next;
    private final long serving;
    private final TurnQueue queue;
    private final SkippedTickets skipped;

    /** This PE's threads in {@link #lockOrGiveUp}. Those that have no ticket yet are not in the queue. */
    private final AtomicInteger impatient = new AtomicInteger();

    /** The ticket after the holder's. Only the holder uses it. */
    private long following;

    /** The world is the team of all PEs. */
    public TicketLock(Epoch epoch, long displacement, int homePe, TeamHosts world) {
        super(epoch);
        this.displacement = displacement;
        this.homePe = homePe;
        next = ThisPe.offsetOf(homePe, displacement) + NEXT_OFFSET;
        copies = new LockCopies(displacement, homePe, world);
        skipped = new SkippedTickets(copies, displacement);
        blame = new LockBlame(copies, displacement);
        serving = ThisPe.offsetOf(copies.nearKeeper, displacement) + SERVING_OFFSET;
        queue = new TurnQueue(epoch, ThisPe.offsetOf(ThisPe.NUMBER, displacement) + LockBlame.QUEUED_OFFSET);
    }

    /**
     * Waits for the lock. If it throws, the caller has left the queue, or the lock is unusable.
     *
     * @throws Deadlock if the wait can never end, or the lock is unusable
     */
    public void lock() {
        if (!take(Step.LOCK, 0)) {
            throw neverEnds();
        }
    }

    /**
     * As {@link #lock}, but gives up at a timeout or an interrupt, and leaves the interrupt flag set.
     *
     * @return false if it gave up
     * @throws IllegalStateException if the wait is timed, and the lock is unusable
     */
    public boolean lockOrGiveUp(long timeoutNanos) {
        impatient.incrementAndGet();
        try {
            boolean taken = !isUnusable() && take(Step.LOCK_OR_GIVE_UP, timeoutNanos);
            if (!taken && isUnusable()) {
                throw timeoutNanos == Wait.FOREVER ? neverEnds() : unusable("tryLock");
            }
            return taken;
        } finally {
            impatient.decrementAndGet();
        }
    }

    /** Throws {@link IllegalStateException} if the lock is unusable, since trying again would never succeed. */
    public boolean tryLock() {
        boolean taken = take(Step.TRY_LOCK, 0);
        if (!taken && isUnusable()) {
            throw unusable("tryLock");
        }
        return taken;
    }

    /** For the holder only. Throws {@link IllegalStateException} if a call of this PE has broken the lock. */
    public void unlock() {
        if (!take(Step.UNLOCK, 0)) {
            throw unusable("unlock");
        }
    }

    /** Whether a thread of this PE waits for the lock, or is still giving its ticket back. */
    public boolean hasWaiters() {
        return !queue.isEmpty() || impatient.get() > 0;
    }

    /** Abandons ticket 0, and so every ticket: nobody knows how far the failed call had come. */
    @Override
    protected void announce() {
        queue.dropSpentTurns();
        blame.abandon(0);
    }

    /** Takes a step, and returns whether it succeeded. A step that ends halfway breaks the lock. */
    @SuppressWarnings("LockOnNonEnclosingClassLiteral") // The list of postponed announcements is Breakable's.
    private boolean take(Step step, long timeoutNanos) {
        if (brokenBy != null) {
            announcePostponed();
            return false;
        }
        try {
            if (step == Step.LOCK_OR_GIVE_UP) {
                return takeTurnOrGiveUp(timeoutNanos);
            }
            return step == Step.LOCK ? takeTurn() : step == Step.UNLOCK ? passOn() : takeIfFree();
        } catch (Withdrawn e) {
            throw e.rethrow();
        } catch (RuntimeException | Error e) {
            brokenBy = e;
            // Breakable.postpone, written out: even the first call may find the stack at its end.
            synchronized (Breakable.class) {
                nextPostponed = postponed ? nextPostponed : firstPostponed;
                firstPostponed = postponed ? firstPostponed : this;
                postponed = true;
            }
            announcePostponed();
            throw e;
        }
    }

    private boolean takeTurn() throws Withdrawn {
        long ticket = Peer.fetchAddLong(homePe, next, 1);
        if (serving() == ticket) {
            hold(ticket);
        } else {
            awaitTurn(ticket, false, Wait.FOREVER);
        }
        return blame.abandonedBy(ticket) == WaitStatus.NOBODY;
    }

    /** Joins the queue only while that is short enough for the ticket to be skipped, and so may be overtaken before. */
    private boolean takeTurnOrGiveUp(long timeoutNanos) throws Withdrawn {
        long start = System.nanoTime();
        long ticket = serving();
        while (true) {
            long served = serving();
            boolean isShort = ticket - served < SkippedTickets.WORDS;
            long found =
                    isShort ? Peer.compareSwapLong(homePe, next, ticket, ticket + 1) : Peer.fetchLong(homePe, next);
            long left = timeoutNanos == Wait.FOREVER ? timeoutNanos : timeoutNanos - (System.nanoTime() - start);
            if (isShort && found == ticket) {
                return awaitTurn(ticket, true, left) && blame.abandonedBy(ticket) == WaitStatus.NOBODY;
            }
            ticket = found;
            // A wait looks for an interrupt only once it sleeps, and no wait does while the queue moves quickly.
            if (left <= 0 || Thread.currentThread().isInterrupted()) {
                return false;
            }
            if (ticket - served >= SkippedTickets.WORDS && !awaitServing(served + 1, left)) {
                return false;
            }
        }
    }

    private boolean takeIfFree() {
        long ticket = serving();
        // Serving never passes next, so if next is still that ticket, nobody holds the lock or waits for it.
        if (Peer.compareSwapLong(homePe, next, ticket, ticket + 1) != ticket) {
            return false;
        }
        hold(ticket);
        return blame.abandonedBy(ticket) == WaitStatus.NOBODY;
    }

    private boolean passOn() {
        Peer.completePending();
        long ticket = following;
        serve(ticket);
        // The queue may need this CPU. Stepping aside before queueing again lets the queue drain, where otherwise each
        // turn would wait for one particular PE to be scheduled.
        if (ThisPe.OVERSUBSCRIBED && copies.peek(homePe, NEXT_OFFSET) > ticket) {
            Thread.yield();
        }
        return true;
    }

    private void hold(long ticket) {
        following = ticket + 1;
        blame.hold(ticket);
    }

    /** Volatile: the store releases the holder's writes to the next holder, and precedes the read of the futex word. */
    private void serve(long ticket) {
        Words.setVolatile(serving, ticket);
        announceServing(ticket);
        if (skipped.contains(ticket)) {
            passOverSkipped(ticket);
        }
    }

    /** Two threads may do this at once, so {@code serving} is raised and not set. */
    private void passOverSkipped(long first) {
        for (long ticket = first; skipped.contains(ticket); ticket++) {
            Peer.maxLong(copies.nearKeeper, serving, ticket + 1);
            announceServing(ticket + 1);
        }
    }

    private void announceServing(long ticket) {
        FutexWord.wake(futexOf(ticket));
        copies.raise(SERVING_OFFSET, ticket);
        copies.wakeAndWait(futexOf(ticket));
    }

    /** Acquires what the last holder released. */
    long serving() {
        return Words.getAcquire(serving);
    }

    /** Successive tickets have different futex words, so an unlock wakes the next in line and not the whole queue. */
    long futexOf(long ticket) {
        return SyncArea.lockFutex(displacement / BYTES * 67 + ticket);
    }

    /** Returns false if the wait may give up, and has. */
    private boolean awaitTurn(long ticket, boolean mayGiveUp, long timeoutNanos) throws Withdrawn {
        LockTurn turn = turnFor(ticket, mayGiveUp);
        boolean served;
        try {
            queue.add(turn);
            served = turn.await(epoch, timeoutNanos);
        } catch (VirtualMachineError e) {
            turn.spent = true;
            throw e;
        } catch (RuntimeException | Error e) {
            try {
                withdraw(turn);
            } finally {
                turn.spent = true;
            }
            queue.remove(turn);
            throw new Withdrawn(e);
        }
        turn.spent = true; // Until it has left the queue.
        if (served) {
            hold(ticket); // Before the queue forgets the ticket, so that a report always finds its PE.
        } else {
            skip(ticket);
        }
        queue.remove(turn);
        turn.spent = false;
        return served;
    }

    /** Waits without a ticket. Returns false if it gave up. */
    private boolean awaitServing(long ticket, long timeoutNanos) throws Withdrawn {
        try {
            return turnFor(ticket, true).await(epoch, timeoutNanos);
        } catch (RuntimeException e) {
            throw new Withdrawn(e);
        }
    }

    private LockTurn turnFor(long ticket, boolean mayGiveUp) {
        LockTurn turn = TURNS.get();
        if (turn == null || turn.spent) {
            turn = new LockTurn();
            TURNS.set(turn);
        }
        turn.lock = this;
        turn.ticket = ticket;
        turn.mayGiveUp = mayGiveUp;
        return turn;
    }

    private void skip(long ticket) {
        skipped.add(ticket);
        if (Words.getVolatile(serving) == ticket) {
            passOverSkipped(ticket);
        }
    }

    /**
     * Gives a ticket back, which is possible only at either end of the queue. So it waits a moment for the others to be
     * served or to withdraw too. Failing that, the queue will stop at this ticket, and all behind have to be told.
     */
    private void withdraw(LockTurn turn) {
        long ticket = turn.ticket;
        queue.markLeaving(turn);
        if (turn.mayGiveUp) {
            skip(ticket);
            return;
        }
        for (int millis = 0; !tryWithdraw(ticket); millis++) {
            if (millis == WITHDRAWAL_MILLIS) {
                blame.abandon(ticket);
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
        return Peer.compareSwapLong(homePe, next, ticket + 1, ticket) == ticket + 1;
    }

    boolean isUnusable() {
        return brokenBy != null || blame.abandonedBy(serving()) != WaitStatus.NOBODY;
    }

    private Deadlock neverEnds() {
        return new Deadlock("lock, at " + CallSite.find() + ", can never end: " + explainUnusable());
    }

    private IllegalStateException unusable(String call) {
        return new IllegalStateException(call + ": " + explainUnusable(), brokenBy);
    }

    String explainUnusable() {
        Throwable cause = brokenBy;
        String what = cause != null
                ? "a call of this PE on it ended with " + cause.getClass().getName()
                : "a thread of PE " + blame.abandonedBy(serving())
                        + " stopped waiting for it while others queued behind, or"
                        + " had an Error in one of its calls. The exception that the thread got says why";
        return "this lock is unusable, because " + what + ". Free the lock, and allocate another.";
    }

    /** Carries the failure of a wait whose ticket has been settled, so that the failure does not break the lock. */
    private static final class Withdrawn extends Exception {
        private static final long serialVersionUID = 1;

        Withdrawn(Throwable failure) {
            super(null, failure, false, false);
        }

        RuntimeException rethrow() {
            if (getCause() instanceof Error error) {
                throw error;
            }
            return (RuntimeException) Objects.requireNonNull(getCause());
        }
    }
}
