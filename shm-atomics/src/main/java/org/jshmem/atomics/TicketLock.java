package org.jshmem.atomics;

import static org.jshmem.atomics.Words.LONG;
import static org.jshmem.heap.Memory.ALL;

import java.util.concurrent.locks.LockSupport;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.PeBlock;

/**
 * A first-come-first-served lock for all threads of all PEs, in a zeroed block of the symmetric heap.
 *
 * <pre>
 *    0 +---------+
 *      | next    |  the next ticket to hand out    } in the home PE's copy only
 *    8 | serving |  the ticket that holds the lock }
 *  128 +---------+
 *      | held    |  in each PE's copy: 1 + the last ticket with which it held the lock
 *  192 +---------+
 *      | queued  |  in each PE's copy: 1 + each ticket with which it has waited, at that ticket modulo 8
 *  256 +---------+
 * </pre>
 *
 * Reports find the holder from {@code held}, which costs a holder no write to a line that others poll.
 */
public final class TicketLock {
    public static final long BYTES = 256;

    private static final long NEXT_OFFSET = 0;
    private static final long SERVING_OFFSET = 8;
    private static final long HELD_OFFSET = 128;
    private static final long QUEUED_OFFSET = 192;

    /** Enough for those behind in the queue to get the same verdict. */
    private static final int WITHDRAWAL_MILLIS = 250;

    private static final ThreadLocal<Turn> TURNS = ThreadLocal.withInitial(Turn::new);

    private final long place;
    private final long next;
    private final long serving;
    private final long held;
    private final long epoch;

    public TicketLock(long place, int homePe) {
        this.place = place;
        next = Self.offsetOf(homePe, place) + NEXT_OFFSET;
        serving = Self.offsetOf(homePe, place) + SERVING_OFFSET;
        held = Self.offsetOf(Self.PE, place) + HELD_OFFSET;
        epoch = Self.STATUS.epoch();
    }

    public void lock() {
        long ticket = (long) LONG.getAndAdd(ALL, next, 1L);
        if (serving() != ticket) {
            awaitTurn(ticket);
        }
        LONG.setOpaque(ALL, held, ticket + 1); // Read only by reports, after a volatile word says this PE has left.
    }

    public boolean tryLock() {
        long ticket = serving();
        // Serving never passes next, so if next is still that ticket, nobody holds the lock or waits for it.
        if ((long) LONG.compareAndExchange(ALL, next, ticket, ticket + 1) != ticket) {
            return false;
        }
        LONG.setOpaque(ALL, held, ticket + 1);
        return true;
    }

    /** For the holder only. */
    public void unlock() {
        long following = (long) LONG.get(ALL, held);
        serve(following);
        // The queue may need this CPU. Stepping aside before queueing again lets it drain, where otherwise each turn
        // would wait for one particular PE to be scheduled. Opaque, since this is only a hint.
        if (Self.CROWDED && (long) LONG.getOpaque(ALL, next) != following) {
            Thread.yield();
        }
    }

    /** Volatile: it releases the holder's writes to the next one, and precedes the look at the bell. */
    private void serve(long ticket) {
        LONG.setVolatile(ALL, serving, ticket);
        Bell.ring(bellOf(ticket));
    }

    /** Acquires what the last holder released. */
    private long serving() {
        return (long) LONG.getAcquire(ALL, serving);
    }

    /** Successive tickets have different bells, so an unlock wakes the next in line and not the whole queue. */
    private long bellOf(long ticket) {
        return JobLayout.BELLS_OFFSET + ((place / BYTES * 67 + ticket) & (JobLayout.BELLS - 1)) * Integer.BYTES;
    }

    private void awaitTurn(long ticket) {
        Turn turn = TURNS.get();
        turn.lock = this;
        turn.ticket = ticket;
        LONG.setOpaque(ALL, queued(Self.PE, ticket), ticket + 1); // As for held.
        try {
            turn.await(Wait.FOREVER);
        } catch (RuntimeException e) {
            withdraw(ticket);
            throw e;
        }
    }

    /** Leaves the queue from its end, so that a program that catches a deadlock can use the lock again. */
    private void withdraw(long ticket) {
        boolean interrupted = Thread.interrupted();
        for (int millis = 0; millis < WITHDRAWAL_MILLIS; millis++) {
            if (serving() == ticket) {
                serve(ticket + 1);
                break;
            }
            if ((long) LONG.compareAndExchange(ALL, next, ticket + 1, ticket) == ticket + 1) {
                // The ticket will be handed out again, perhaps already to another thread of this PE.
                boolean _ = LONG.compareAndSet(ALL, queued(Self.PE, ticket), ticket + 1, 0L);
                break;
            }
            LockSupport.parkNanos(1_000_000);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private long queued(int pe, long ticket) {
        return Self.offsetOf(pe, place) + QUEUED_OFFSET + (ticket & 7) * Long.BYTES;
    }

    /** A PE that exited while it waited with a ticket holds the lock once that ticket is served. */
    private int holderOf(long ticket) {
        for (int pe = 0; pe < Self.PES; pe++) {
            if ((long) LONG.getVolatile(ALL, Self.offsetOf(pe, place) + HELD_OFFSET) == ticket + 1
                    || (Self.JOB.pe(pe).hasExited()
                            && (long) LONG.getVolatile(ALL, queued(pe, ticket)) == ticket + 1)) {
                return pe;
            }
        }
        return PeBlock.NOBODY;
    }

    private static final class Turn extends Wait {
        @SuppressWarnings("NullAway.Init") // Set before each wait.
        private TicketLock lock;

        private long ticket;

        @Override
        protected boolean isOver() {
            return lock.serving() == ticket;
        }

        @Override
        protected String describe() {
            int holder = lock.holderOf(lock.serving());
            return "lock, waiting for " + (holder == PeBlock.NOBODY ? "its turn" : "the holder, PE " + holder);
        }

        @Override
        protected int neededButGone() {
            long served = lock.serving();
            int holder = lock.holderOf(served);
            // Serving is read again because the holder may have unlocked before it left.
            boolean gone =
                    holder != PeBlock.NOBODY && Self.JOB.pe(holder).hasLeft(lock.epoch) && lock.serving() == served;
            return gone ? holder : PeBlock.NOBODY;
        }

        @Override
        protected long bell() {
            return lock.bellOf(ticket);
        }

        @Override
        protected boolean isPolled() {
            return false;
        }

        @Override
        protected long epoch() {
            return lock.epoch;
        }
    }
}
