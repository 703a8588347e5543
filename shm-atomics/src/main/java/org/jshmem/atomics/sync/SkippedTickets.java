package org.jshmem.atomics.sync;

import org.jshmem.atomics.Peer;
import org.jshmem.atomics.Words;
import org.jshmem.heap.ThisPe;

/**
 * The tickets of a {@link TicketLock} whose threads have given up, after a timeout or an interrupt. Such a ticket stays
 * in the queue, and whoever serves it passes the lock straight on. Each host's copy of the lock has a ring of words, and
 * a ticket's word holds 1 + the ticket once it is skipped. The words only go up, so nobody has to clear them.
 */
final class SkippedTickets {
    /*
     * The thread that gives up writes the mark on every host, and then reads its own host's "serving". The thread that
     * serves the ticket writes "serving" on every host, and then reads its own host's mark. All four accesses are
     * volatile, and each thread's writes are complete before its read, so at least one of the two passes the lock on.
     */

    /** A ticket may be given up only if it was taken while fewer than this many were out. Then its word is free. */
    static final int WORDS = 8;

    /** On a cache line that is written only when a thread gives up, so reading it costs an unlock no miss. */
    private static final long OFFSET = 64;

    private final LockCopies copies;
    private final long nearRing;

    SkippedTickets(LockCopies copies, long displacement) {
        this.copies = copies;
        nearRing = ThisPe.offsetOf(copies.nearKeeper, displacement) + OFFSET;
    }

    void add(long ticket) {
        Words.setVolatile(nearRing + placeOf(ticket), ticket + 1);
        copies.raise(OFFSET + placeOf(ticket), ticket + 1);
        Peer.completePending();
    }

    boolean contains(long ticket) {
        return Words.getVolatile(nearRing + placeOf(ticket)) == ticket + 1;
    }

    private static long placeOf(long ticket) {
        return (ticket & (WORDS - 1)) * Long.BYTES;
    }
}
