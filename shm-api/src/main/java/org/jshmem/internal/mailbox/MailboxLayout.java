package org.jshmem.internal.mailbox;

import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.Ledger;
import org.jshmem.heap.job.Sizes;

/**
 * Where a mailbox's words lie in each PE's block of the heap. All zeroes is the initial state. A PE reads its block and
 * its peers write it, each in a part of its own.
 *
 * <pre>
 * +----------+
 * | ledger   |  the counts of messages; see {@link Ledger}
 * +----------+
 * | doorbell |  a bit for each sender whose lane may hold a frame
 * +----------+  then, for each peer:
 * | credit   |  how many units of this PE's lane at that peer have been read, in all
 * | state    |  whether that peer has discarded or left; on a cache line that seldom changes
 * | waves    |  that peer's last two arrivals in finish
 * | slots    |  a cache line for each unit: a frame's header, and its bytes too if they fit
 * | data     |  256 bytes for each unit, then room for a frame that starts in the last one
 * +----------+
 *
 * | 63 .. 18     | 17           | 16       | 15        | 14 .. 0 |
 * | position + 1 | round parity | is piece | is direct | bytes   |   a header
 * </pre>
 *
 * A lane is a ring of units, and a frame takes one or more. The receiver polls the slot of its position, so a small
 * frame crosses in one cache line. A slot starts with nothing but headers, which never repeat, so nobody clears it.
 */
public final class MailboxLayout {
    public static final long SMALLEST_CAPACITY = 4096;

    static final int UNIT_BYTES = 256;
    static final int SLOT_BYTES = 64;
    static final int INLINE_BYTES = SLOT_BYTES - Long.BYTES;

    static final long BYTES_MASK = 0x7FFF;

    /**
     * Marks a frame whose messages are written and read in the lane. Each is a word with its length, and then its bytes,
     * padded to whole words.
     */
    static final long DIRECT = 1 << 15;

    /** From this size a message is direct, since a batch would cost it two more copies. */
    static final int DIRECT_BYTES = 512;

    /** Marks part of a batch that is too large for one frame. The word after the header is that batch's length. */
    static final long PIECE = 1 << 16;

    static final int PARITY_SHIFT = 17;
    static final int POSITION_SHIFT = 18;

    /** Two cache lines, because processors fetch them in pairs. */
    static final long SPACING = 128;

    static final int DOORBELL_WORDS = Math.ceilDiv(ThisPe.PES, Long.SIZE);

    static final long DOORBELL_OFFSET = Ledger.bytes(ThisPe.PES);

    private static final long DOORBELL_BYTES = Sizes.alignUp((long) DOORBELL_WORDS * Long.BYTES, SPACING);

    /** More than any heap holds, and small enough that no sum here overflows. */
    private static final long ABSURD_CAPACITY = 1L << 56;

    /** The units in a lane. */
    final long units;

    /** The most in one frame. A few batches fit a first-level cache, and at least four fit a lane. */
    final int batchBytes;

    private final long peerBytes;

    MailboxLayout(long capacity) {
        long share = Math.ceilDiv(Math.clamp(capacity, 0, ABSURD_CAPACITY), ThisPe.PES);
        long laneBytes = Sizes.alignUp(Math.max(share, SMALLEST_CAPACITY), 4 * UNIT_BYTES);
        units = laneBytes / UNIT_BYTES;
        batchBytes = Math.clamp(Long.highestOneBit(laneBytes / 8), 1024, 8192);
        peerBytes = SPACING + units * SLOT_BYTES + laneBytes + batchBytes;
    }

    /** Lanes of 256 KiB in a small job, and 2 MiB in all in a larger one. */
    public static long defaultCapacity() {
        return Math.min(ThisPe.PES, 8) * (256L << 10);
    }

    static long header(long position, int parity) {
        return (position + 1) << POSITION_SHIFT | (long) parity << PARITY_SHIFT;
    }

    /** Whether a header is that of the frame at a position, in either round. */
    static boolean isAt(long header, long position) {
        return (header ^ header(position, 0)) >>> POSITION_SHIFT == 0;
    }

    /** A small frame's whole slot is copied, since a copy of one fixed length is the fastest. */
    static int copiedBytes(int batchBytes) {
        return Math.max(batchBytes, INLINE_BYTES);
    }

    /** The room that a direct message takes in its frame. */
    static int directBytes(int count) {
        return Long.BYTES + ((count + Long.BYTES - 1) & -Long.BYTES);
    }

    static int unitsOf(int bytes) {
        return (bytes + UNIT_BYTES - 1) / UNIT_BYTES;
    }

    /** The room for messages on each PE. */
    long capacity() {
        return units * UNIT_BYTES * ThisPe.PES;
    }

    /** Credit comes back a quarter of a lane at a time, so a sender can count on seeing no more room than this. */
    long mostToReserve() {
        return units * UNIT_BYTES / 4 * 3;
    }

    /** The size of the block, or the largest long if no heap could hold it. */
    long bytes() {
        return capacity() >= ABSURD_CAPACITY ? Long.MAX_VALUE : credit(ThisPe.PES);
    }

    /** This offset and those below count from the start of a block. */
    long credit(int peer) {
        return DOORBELL_OFFSET + DOORBELL_BYTES + peer * peerBytes;
    }

    long state(int peer) {
        return credit(peer) + SPACING / 2;
    }

    /** Waves alternate between two words, since a peer may be one wave ahead. */
    static long wave(long state, long wave) {
        return state + Long.BYTES * (1 + (wave & 1));
    }

    long slots(int sender) {
        return credit(sender) + SPACING;
    }

    long data(int sender) {
        return slots(sender) + units * SLOT_BYTES;
    }
}
