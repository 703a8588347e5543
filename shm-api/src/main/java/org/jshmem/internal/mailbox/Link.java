package org.jshmem.internal.mailbox;

import org.jshmem.atomics.Peer;
import org.jshmem.heap.ThisPe;

/** All that a mailbox does to one peer's memory: it writes frames there, and credit for the frames that it has read. */
final class Link {
    /*
     * Visibility: a header is stored with release and loaded with acquire, so whoever sees a frame sees its bytes and
     * all that the sender had written before. Credit is released likewise, after the frames were copied out, so a
     * sender never overwrites what is still being read.
     *
     * Doorbell: the sender stores a header, fences, and reads its bit. The receiver clears that bit, fences, and reads
     * the header. One of them sees the other's write, and sets the bit.
     *
     * Wake-up: the futex word is read after a fence or a volatile write, as FutexWord asks.
     *
     * On another host the agent makes the same writes, volatile and in this order, and wakes the peer.
     */

    /** This PE's lane in the peer's block. */
    private final Lane lane;

    private final long doorbell;
    private final long credit;
    private final int peer;

    Link(MailboxLayout layout, long displacement, int peer) {
        long block = ThisPe.offsetOf(peer, displacement);
        lane = new Lane(layout, block, ThisPe.NUMBER);
        doorbell = block + (long) (ThisPe.NUMBER / Long.SIZE) * Long.BYTES;
        credit = block + layout.credit(ThisPe.NUMBER);
        this.peer = peer;
    }

    /** The units that this PE has written, in all. */
    long position() {
        return lane.position;
    }

    /** Hands the peer a whole batch. The caller has seen that there is room. */
    void publish(byte[] batch, int length, int parity) {
        write(batch, 0, lane.payload(length), MailboxLayout.copiedBytes(length));
        announce(length, length, parity);
    }

    /** Likewise, for part of a batch that is larger than a frame. */
    void publishPiece(Buffer batch, int from, int count, int parity) {
        Peer.putLong(peer, lane.slot + Long.BYTES, batch.length);
        write(batch.bytes, from, lane.payload(count | MailboxLayout.PIECE), count);
        announce(count, count | MailboxLayout.PIECE, parity);
    }

    /** Tells the peer how many units of its lane on this PE have been read, in all. */
    void giveCredit(long units) {
        Peer.setAndWake(peer, credit, units);
        Peer.flush();
    }

    private void write(byte[] bytes, int from, long offset, int count) {
        Peer.put(peer, offset, bytes, from, count);
    }

    private void announce(int count, long lengthAndKind, int parity) {
        long header = MailboxLayout.header(lane.position, parity) | lengthAndKind;
        long bit = 1L << ThisPe.NUMBER; // A shift counts modulo 64.
        Peer.setAndRing(peer, lane.slot, header, doorbell, bit);
        lane.advance(count);
    }
}
