package org.jshmem.atomics.sync;

import org.jshmem.atomics.Peer;
import org.jshmem.atomics.Words;
import org.jshmem.heap.ThisPe;

/**
 * Which PE keeps a {@link TicketLock}'s waiters waiting: the holder, or a PE that has abandoned a ticket. The words are
 * drawn at {@link TicketLock}. Reports find the holder from {@code held}, which costs a holder no write to a line that
 * others poll.
 */
final class LockBlame {
    private static final long ABANDONED_OFFSET = 16;
    private static final long HOLDER_OFFSET = 24;
    private static final long HELD_OFFSET = 128;
    static final long QUEUED_OFFSET = 136;

    /** The low bits of {@code abandoned} and {@code holder}, which hold 1 + the PE. */
    private static final int PE_BITS = 11;

    private final LockCopies copies;
    private final long displacement;
    private final long abandoned;
    private final long farHolder;
    private final long held;

    LockBlame(LockCopies copies, long displacement) {
        this.copies = copies;
        this.displacement = displacement;
        long watched = ThisPe.offsetOf(copies.nearKeeper, displacement);
        abandoned = watched + ABANDONED_OFFSET;
        farHolder = watched + HOLDER_OFFSET;
        held = ThisPe.offsetOf(ThisPe.NUMBER, displacement) + HELD_OFFSET;
    }

    /** Opaque: other PEs read the word only for reports, after a volatile word has told them that this PE has left. */
    void hold(long ticket) {
        Words.setOpaque(held, ticket + 1);
        copies.raise(HOLDER_OFFSET, withThisPe(ticket + 1));
    }

    /** A PE that exited while it waited with a ticket holds the lock once that ticket is served. */
    int holderOf(long ticket) {
        for (int pe = 0; pe < ThisPe.PES; pe++) {
            long queued = ThisPe.offsetOf(pe, displacement) + QUEUED_OFFSET;
            if (copies.peek(pe, HELD_OFFSET) == ticket + 1
                    || (ThisPe.JOB.pe(pe).hasExited() && Peer.fetchLong(pe, queued) == ticket + 1)) {
                return pe;
            }
        }
        long word = Words.getVolatile(farHolder);
        return word >>> PE_BITS == ticket + 1 ? peIn(word) : WaitStatus.NOBODY;
    }

    /** Tells every host that the queue will stop at this ticket. */
    void abandon(long ticket) {
        abandonAt(copies.nearKeeper, withThisPe(ticket));
        for (int pe : copies.farKeepers) {
            abandonAt(pe, withThisPe(ticket));
        }
    }

    /** The PE that has abandoned this ticket or an earlier one, or {@link WaitStatus#NOBODY}. */
    int abandonedBy(long ticket) {
        long word = Words.getVolatile(abandoned);
        return word >>> PE_BITS <= ticket ? peIn(word) : WaitStatus.NOBODY;
    }

    private void abandonAt(int pe, long mine) {
        long word = ThisPe.offsetOf(pe, displacement) + ABANDONED_OFFSET;
        long known = 0;
        while (known == 0 || mine < known) {
            long found = Peer.compareSwapLong(pe, word, known, mine);
            known = found == known ? mine : found;
        }
    }

    private static long withThisPe(long ticket) {
        return ticket << PE_BITS | (ThisPe.NUMBER + 1);
    }

    private static int peIn(long word) {
        return (int) (word & ((1 << PE_BITS) - 1)) - 1;
    }
}
