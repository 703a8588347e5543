package org.jshmem.internal.mailbox;

import org.jshmem.atomics.LongAccess;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.Words;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.Ledger;
import org.jshmem.heap.job.PeBlock;

/** All that a mailbox writes to one peer's block, and the words of its own block through which that peer answers. */
final class Link {
    /*
     * Visibility: a header is stored with release and loaded with acquire, so whoever sees a frame sees its bytes and
     * all that the sender had written before. Credit is released likewise, after the frames were read, so a sender
     * never overwrites what is still being read.
     *
     * Doorbell: the sender stores a header, fences, and reads its bit. The receiver clears that bit, fences, and reads
     * the header. One of them sees the other's write, and sets the bit.
     *
     * Across hosts the writes are posts, so trySend, poll and handlers never wait for a slow link. Credit bounds them.
     */

    /** A bit of a PE's state: the PE wants no more messages. */
    static final long DISCARDED = 1;

    /** The PE has closed, so its counts are final. */
    static final long CLOSED = 2;

    /** The PE's JVM is exiting without a close. A shutdown hook may still use the mailbox. */
    static final long EXITING = 4;

    final int peer;

    /** This PE's lane in the peer's block. */
    private final Lane lane;

    private final long peerBlock;
    private final long doorbell;
    private final long sentThere;
    private final long creditThere;
    private final long stateThere;
    private final long creditHere;
    private final long stateHere;

    /** For {@link #accepts}, which every trySend calls: addresses need no bounds check. */
    private final long stateAddress;

    private final long exitedAddress;

    Link(MailboxLayout layout, long displacement, int peer) {
        this.peer = peer;
        long ownBlock = ThisPe.offsetOf(ThisPe.NUMBER, displacement);
        peerBlock = ThisPe.offsetOf(peer, displacement);
        lane = new Lane(layout, peerBlock, ThisPe.NUMBER);
        doorbell = peerBlock + MailboxLayout.DOORBELL_OFFSET + (long) (ThisPe.NUMBER / Long.SIZE) * Long.BYTES;
        sentThere = peerBlock + Ledger.sentOffset(ThisPe.PES, ThisPe.NUMBER);
        creditThere = peerBlock + layout.credit(ThisPe.NUMBER);
        stateThere = peerBlock + layout.state(ThisPe.NUMBER);
        creditHere = ownBlock + layout.credit(peer);
        stateHere = ownBlock + layout.state(peer);
        stateAddress = Memory.flatAddress(stateHere);
        exitedAddress = Memory.flatAddress(JobLayout.peBlockOffset(peer) + PeBlock.EXITED_OFFSET);
    }

    /** The units that this PE has written, in all. */
    long position() {
        return lane.position;
    }

    /** Hands the peer a whole batch. The caller has seen that there is room. */
    void publish(byte[] batch, int length, int parity) {
        Peer.post(peer, lane.payload(length), batch, 0, MailboxLayout.copiedBytes(length));
        announce(length, length, parity);
    }

    /** Hands the peer part of a batch that is larger than a frame. */
    void publishPiece(Buffer batch, int from, int count, int parity) {
        Peer.postLong(peer, lane.slot + Long.BYTES, batch.length);
        Peer.post(peer, lane.payload(count | MailboxLayout.PIECE), batch.bytes, from, count);
        announce(count, count | MailboxLayout.PIECE, parity);
    }

    /** Writes a direct message into the next frame, after that many bytes of others. */
    void writeDirect(int at, byte[] source, int from, int count) {
        long offset = lane.payload(MailboxLayout.DIRECT) + at;
        Peer.postLong(peer, offset, count);
        Peer.post(peer, offset + Long.BYTES, source, from, count);
    }

    /** Hands the peer the direct messages that have been written. */
    void publishDirect(int frameBytes, int parity) {
        announce(frameBytes, frameBytes | MailboxLayout.DIRECT, parity);
    }

    /** Writes this PE's count in the peer's ledger. A plain write, since only a close or an exit makes the count final. */
    void setSent(long messages) {
        Peer.postLong(peer, sentThere, messages);
    }

    /** No post, since nothing bounds how often a program catches the exception that reports messages. */
    void setReported(long messages) {
        Peer.putLong(peer, peerBlock + Ledger.reportedOffset(ThisPe.PES, ThisPe.NUMBER), messages);
    }

    /** How many of this PE's messages the peer has handled. Across hosts this takes a round trip. */
    long fetchHandled() {
        return Peer.fetchLong(peer, peerBlock + Ledger.handledOffset(ThisPe.NUMBER));
    }

    /** Tells the peer how many units of its lane on this PE have been read, in all. */
    void giveCredit(long units) {
        Peer.postAndWake(peer, creditThere, units);
        Peer.flush();
    }

    /** How many units of this PE's lane the peer has read. Acquires what the peer's {@link #giveCredit} released. */
    long credit() {
        return Words.getAcquire(creditHere);
    }

    /** Tells the peer this PE's state, and wakes a sender that waits for room. */
    void setState(long bits) {
        Peer.postAndWake(peer, stateThere, bits);
    }

    /** The peer's state. Volatile, for the argument in {@link Departure}. */
    long state() {
        return Words.getVolatile(stateHere);
    }

    /**
     * Whether the peer may yet handle a message. The loads are plain, which is enough for the program's own order: any
     * call that tells the program of the peer's end acquires, and so does every wait and every look at the credit.
     */
    boolean accepts() {
        return ((LongAccess.getAtAddress(stateAddress) & (DISCARDED | CLOSED)) | LongAccess.getAtAddress(exitedAddress))
                == 0;
    }

    /** Tells the peer that this PE has arrived at a wave of {@code finish}, and releases all that came before. */
    void arrive(long wave, boolean hasPublished) {
        Peer.postAndWake(peer, MailboxLayout.wave(stateThere, wave), wave << 1 | (hasPublished ? 1 : 0));
    }

    /** Acquires what the peer's {@link #arrive} released. */
    boolean hasArrived(long wave) {
        return Words.getAcquire(MailboxLayout.wave(stateHere, wave)) >>> 1 == wave;
    }

    /** What the peer said when it arrived at that wave. */
    boolean hasPublished(long wave) {
        return (Words.get(MailboxLayout.wave(stateHere, wave)) & 1) != 0;
    }

    private void announce(int count, long lengthAndKind, int parity) {
        long header = MailboxLayout.header(lane.position, parity) | lengthAndKind;
        Peer.postAndRing(peer, lane.slot, header, doorbell, 1L << ThisPe.NUMBER); // A shift counts modulo 64.
        lane.advance(count);
    }
}
