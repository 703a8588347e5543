package org.jshmem.internal.mailbox;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jshmem.atomics.ByteAccess;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.Words;
import org.jshmem.heap.ThisPe;
import org.jspecify.annotations.Nullable;

/** This PE's end of the lanes that lead to it. It takes frames out, and hands whole batches to the dispatcher. */
final class Inbox {
    /**
     * Up to this many doorbell bits stay set, and their lanes are polled. Between a few steady partners the doorbell is
     * then only read, and stays in every cache.
     */
    private static final int MOST_WATCHED = 4;

    private final Lane[] lanes = new Lane[ThisPe.PES];

    /** By sender: the lane's position at the last credit. */
    private final long[] credited = new long[ThisPe.PES];

    /** By sender: the batch whose pieces are coming. */
    private final @Nullable Buffer[] partial = new Buffer[ThisPe.PES];

    /** The batches that came while this PE waited in another mailbox. They are older than any frame in a lane. */
    private final BufferQueue stored;

    private final Link[] links;
    private final BufferPool pool;
    private final Dispatcher dispatcher;
    private final long doorbell;
    private final long laneUnits;

    /** Frames with the other parity were sent after their sender's {@code finish}, and wait until this PE's is over. */
    private int parity;

    private boolean discarded;

    Inbox(Link[] links, BufferPool pool, Dispatcher dispatcher, MailboxLayout layout, long ownBlock) {
        this.links = links;
        this.pool = pool;
        this.dispatcher = dispatcher;
        stored = new BufferQueue(pool);
        doorbell = ownBlock + MailboxLayout.DOORBELL_OFFSET;
        laneUnits = layout.units;
        for (int pe = 0; pe < lanes.length; pe++) {
            lanes[pe] = new Lane(layout, ownBlock, pe);
        }
    }

    /** Handles at least what had arrived when it was called. */
    void drain(Owner owner) {
        if (dispatcher.isInterrupted()) {
            dispatcher.resume(owner);
        }
        for (Buffer batch = stored.poll(); batch != null; batch = stored.poll()) {
            dispatcher.dispatch(batch, owner);
        }
        int watched = 0;
        for (int word = 0; word < MailboxLayout.DOORBELL_WORDS; word++) {
            for (long bits = Words.getAcquire(doorbellWord(word)); bits != 0; bits &= bits - 1) {
                int sender = senderOf(word, bits);
                Lane lane = lanes[sender];
                // Loaded now, so that the two cache misses overlap. After the handler this one would delay an answer.
                long second = Words.getOpaque(lane.slotAfter(1));
                long header = nextHeader(lane);
                if (header != 0) {
                    boolean isAlone = (header & MailboxLayout.BYTES_MASK) <= MailboxLayout.UNIT_BYTES
                            && !MailboxLayout.isAt(second, lane.position + 1);
                    drain(sender, header, isAlone ? 1 : laneUnits, owner);
                }
                watched++;
            }
        }
        if (watched > MOST_WATCHED) {
            clearDoorbell();
        }
    }

    /** Whether a frame has come. It changes nothing, so a wait may test it from any thread. */
    boolean hasFrame() {
        for (int word = 0; word < MailboxLayout.DOORBELL_WORDS; word++) {
            for (long bits = Words.getAcquire(doorbellWord(word)); bits != 0; bits &= bits - 1) {
                // A thread that waits in another mailbox may get here after a free, when the doorbell holds any bits.
                int sender = senderOf(word, bits);
                if (sender < lanes.length && nextHeader(lanes[sender]) != 0) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Takes the frames that have come into the Java heap, which makes room and runs no handler. */
    void store() {
        for (int sender = 0; sender < lanes.length && !discarded; sender++) {
            Lane lane = lanes[sender];
            long stop = lane.position + laneUnits;
            for (long header; lane.position < stop && (header = nextHeader(lane)) != 0; ) {
                Buffer batch = (header & MailboxLayout.PIECE) != 0 ? takePiece(sender, header) : take(sender, header);
                if (batch != null) {
                    stored.add(batch);
                }
            }
        }
    }

    /** Drops what has come, and looks at the lanes no more. */
    void discard() {
        discarded = true;
        stored.clear();
        Arrays.fill(partial, null);
        dispatcher.dropRest();
    }

    boolean isDiscarded() {
        return discarded;
    }

    void nextRound() {
        parity ^= 1;
    }

    /** Stops after that many units, at most one lap, so that a fast sender cannot keep the caller here for ever. */
    private void drain(int sender, long firstHeader, long units, Owner owner) {
        Lane lane = lanes[sender];
        long stop = lane.position + units;
        long header = firstHeader;
        do {
            int count = (int) (header & MailboxLayout.BYTES_MASK);
            if ((header & (MailboxLayout.PIECE | MailboxLayout.DIRECT)) == 0) {
                ByteAccess.read(lane.payload(count), dispatcher.frame(), 0, MailboxLayout.copiedBytes(count));
                consume(sender, lane, count);
                dispatcher.dispatch(sender, count, owner);
            } else if ((header & MailboxLayout.DIRECT) != 0) {
                handleInLane(sender, lane, count, owner);
            } else {
                Buffer batch = takePiece(sender, header);
                if (batch != null) {
                    dispatcher.dispatch(batch, owner);
                }
            }
        } while (lane.position < stop && (header = nextHeader(lane)) != 0);
    }

    /** The frame stays in the lane until its last handler has returned, so after an exception the next call goes on. */
    private void handleInLane(int sender, Lane lane, int frameBytes, Owner owner) {
        while (lane.taken < frameBytes && !discarded) {
            long offset = lane.payload(MailboxLayout.DIRECT) + lane.taken;
            int count = (int) Words.get(offset);
            lane.taken += MailboxLayout.directBytes(count);
            dispatcher.dispatchDirect(sender, offset + Long.BYTES, count, owner);
        }
        consume(sender, lane, frameBytes);
    }

    /** Copies what is left of a whole frame to a batch of its own. */
    private Buffer take(int sender, long header) {
        Lane lane = lanes[sender];
        int frameBytes = (int) (header & MailboxLayout.BYTES_MASK);
        Buffer batch = pool.takeToQueue(frameBytes);
        batch.sender = sender;
        if ((header & MailboxLayout.DIRECT) == 0) {
            ByteAccess.read(lane.payload(frameBytes), batch.bytes, 0, frameBytes);
            batch.length = frameBytes;
        } else {
            for (int at = lane.taken, count; at < frameBytes; at += MailboxLayout.directBytes(count)) {
                long offset = lane.payload(MailboxLayout.DIRECT) + at;
                count = (int) Words.get(offset);
                int start = Buffer.putLongLength(batch.bytes, batch.length, count);
                ByteAccess.read(offset + Long.BYTES, batch.bytes, start, count);
                batch.length = start + count;
            }
        }
        consume(sender, lane, frameBytes);
        return batch;
    }

    /** Returns the batch once its last piece has come, and null until then. */
    private @Nullable Buffer takePiece(int sender, long header) {
        Lane lane = lanes[sender];
        int count = (int) (header & MailboxLayout.BYTES_MASK);
        int total = (int) Words.get(lane.slot + Long.BYTES);
        Buffer batch = partial[sender];
        if (batch == null) {
            batch = pool.takeToQueue(total);
            batch.sender = sender;
        }
        ByteAccess.read(lane.payload(count | MailboxLayout.PIECE), batch.bytes, batch.length, count);
        batch.length += count;
        partial[sender] = batch.length == total ? null : batch;
        consume(sender, lane, count);
        return batch.length == total ? batch : null;
    }

    /** Credit goes back a quarter of a lane at a time. A frame needs no more, so an empty lane always has room. */
    private void consume(int sender, Lane lane, int frameBytes) {
        lane.taken = 0;
        lane.advance(frameBytes);
        if (lane.position - credited[sender] >= laneUnits >> 2) {
            credited[sender] = lane.position;
            links[sender].giveCredit(lane.position);
        }
    }

    /** {@link Link} says why no frame is overlooked. */
    private void clearDoorbell() {
        for (int word = 0; word < MailboxLayout.DOORBELL_WORDS; word++) {
            long busy = 0;
            long cleared = Peer.swapLong(ThisPe.NUMBER, doorbellWord(word), 0);
            VarHandle.fullFence();
            for (long bits = cleared; bits != 0; bits &= bits - 1) {
                busy |= hasFrameOfAnyRound(lanes[senderOf(word, bits)]) ? Long.lowestOneBit(bits) : 0;
            }
            if (busy != 0) {
                Peer.orLong(ThisPe.NUMBER, doorbellWord(word), busy);
            }
        }
    }

    /** Returns 0 if no wanted frame of this round is next. Acquires what {@link Link} released. */
    private long nextHeader(Lane lane) {
        long header = Words.getAcquire(lane.slot);
        return (header ^ MailboxLayout.header(lane.position, parity)) >>> MailboxLayout.PARITY_SHIFT == 0 && !discarded
                ? header
                : 0;
    }

    private static boolean hasFrameOfAnyRound(Lane lane) {
        return MailboxLayout.isAt(Words.getAcquire(lane.slot), lane.position);
    }

    private long doorbellWord(int word) {
        return doorbell + (long) word * Long.BYTES;
    }

    private static int senderOf(int word, long bits) {
        return word * Long.SIZE + Long.numberOfTrailingZeros(bits);
    }
}
