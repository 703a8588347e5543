package org.jshmem.internal.domain;

import org.jshmem.CollectiveMismatchException;
import org.jshmem.DeadlockException;
import org.jshmem.Operation;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.Words;
import org.jshmem.atomics.sync.Epoch;
import org.jshmem.atomics.sync.WaitStatus;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.waiting.LocalWait;

/** The messages to and from the PE on one side of a block, and the wait for the next. */
final class Neighbour extends LocalWait {
    /*
     * Visibility: a sender writes the faces and then sets the header, which releases them. The receiver acquires them
     * by the load that sees the header.
     *
     * Reuse: both sides send message n, then receive and unpack message n, and only then send n + 1. So whoever has
     * received n + 1 knows that the neighbour has unpacked n, and may fill that slot with n + 2. The same release and
     * acquire order those reads before the new writes. Two slots therefore need no acknowledgement.
     */

    /** Why a PE has given up. The word in the inbox is one of these, or 0. */
    private static final long AFTER_MISMATCH = 1;

    private static final long AFTER_FAILURE = 2;

    final int pe;

    private final Allocation allocation;
    private final long ownInbox;
    private final long itsInbox;
    private final long slotBytes;
    private final long spare;

    /** Of the present message. The first is 1, which a zeroed header does not announce. */
    private long number;

    private long header;

    /** The neighbour lies one step (-1 or 1) along an axis. */
    Neighbour(int pe, Allocation allocation, ExchangeLayout layout, int axis, int step) {
        this.pe = pe;
        this.allocation = allocation;
        ownInbox = ThisPe.offsetOf(ThisPe.NUMBER, allocation.displacement() + layout.inbox(axis, step));
        itsInbox = ThisPe.offsetOf(pe, allocation.displacement() + layout.inbox(axis, -step));
        spare = ThisPe.offsetOf(ThisPe.NUMBER, allocation.displacement() + layout.spare);
        slotBytes = layout.slotBytes(axis);
    }

    /** Starts the next message of a call, and returns the offset at which to pack its faces. */
    long begin(long call) {
        header = MessageHeader.numbered(call, ++number);
        return Peer.assemblyPoint(pe, slotOf(itsInbox) + ExchangeLayout.HEADER_BYTES, spare);
    }

    void send(long bytes) {
        long slot = slotOf(itsInbox);
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.element("exchange", Operation.ATOMIC_SET, 0, wordAt(slot), 0);
        }
        Peer.deliver(pe, slot + ExchangeLayout.HEADER_BYTES, spare, bytes);
        Peer.setAndWake(pe, slot, header);
    }

    /** Waits for the neighbour's answer to the message that was last sent, and returns the offset of its faces. */
    long receive() {
        long slot = slotOf(ownInbox);
        if (!hasArrived()) {
            run(allocation.epoch, FOREVER);
        }
        if (Words.getVolatile(slot) != header) {
            throw failure(Words.getVolatile(slot));
        }
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.watched("exchange", wordAt(slot), 0);
        }
        return slot + ExchangeLayout.HEADER_BYTES;
    }

    /** Tells the neighbour that no more messages will come, so that it does not wait for one. */
    void giveUp(Throwable cause) {
        Peer.setAndWake(pe, itsInbox, cause instanceof CollectiveMismatchException ? AFTER_MISMATCH : AFTER_FAILURE);
    }

    @Override
    protected boolean isOver() {
        return hasArrived() || Words.getVolatile(ownInbox) != 0;
    }

    @Override
    protected boolean isPolled() {
        return false;
    }

    @Override
    protected String describe() {
        return "exchange, waiting for PE " + pe;
    }

    @Override
    protected int neededButGone(Epoch epoch) {
        // In this order: a neighbour may send, and then leave.
        return epoch.hasLeft(pe) && !isOver() ? pe : WaitStatus.NOBODY;
    }

    @Override
    protected boolean mayNeed(int other) {
        return other == pe;
    }

    private boolean hasArrived() {
        return MessageHeader.haveOneNumber(Words.getVolatile(slotOf(ownInbox)), header);
    }

    private long slotOf(long inbox) {
        return inbox + ExchangeLayout.SPACING + (number & 1) * slotBytes;
    }

    private Region wordAt(long offset) {
        return new Region(allocation, Element.LONG, offset, 1);
    }

    private RuntimeException failure(long received) {
        if (MessageHeader.haveOneNumber(received, header)) {
            return new CollectiveMismatchException("the PEs disagree on an exchange. All must make the same calls on a"
                    + " domain, with as many blocks of one type; a call that one PE refused counts too.\n  PE "
                    + ThisPe.NUMBER + ": " + MessageHeader.describe(header) + "\n  PE " + pe + ": "
                    + MessageHeader.describe(received));
        }
        String gaveUp =
                "exchange: PE " + pe + ", which has a part of this block's halo, has given the domain up after ";
        return Words.getVolatile(ownInbox) == AFTER_MISMATCH
                ? new CollectiveMismatchException(gaveUp + "some PEs disagreed on an exchange. All must make the same"
                        + " calls on a domain, with as many blocks of one type.")
                : new DeadlockException(gaveUp + "a deadlock or an error.");
    }
}
