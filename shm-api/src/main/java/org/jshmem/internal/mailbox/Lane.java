package org.jshmem.internal.mailbox;

/** One end's place in the ring that leads from one PE to another. Both ends step through it alike. */
final class Lane {
    /** The units before the next frame, in all. */
    long position;

    /** The offset of the next frame's slot. */
    long slot;

    /** At the receiver's end: the bytes of the next frame's direct messages that have been taken. */
    int taken;

    private final long firstSlot;
    private final long endOfSlots;
    private final long firstData;

    /** @param receiverBlock the file offset of this mailbox's block in the receiver's heap */
    Lane(MailboxLayout layout, long receiverBlock, int sender) {
        firstSlot = receiverBlock + layout.slots(sender);
        endOfSlots = firstSlot + layout.units * MailboxLayout.SLOT_BYTES;
        firstData = receiverBlock + layout.data(sender);
        slot = firstSlot;
    }

    /** The offset of the next frame's bytes, given the low part of its header. */
    long payload(long lengthAndKind) {
        return lengthAndKind <= MailboxLayout.INLINE_BYTES
                ? slot + Long.BYTES
                : firstData + (slot - firstSlot) * (MailboxLayout.UNIT_BYTES / MailboxLayout.SLOT_BYTES);
    }

    void advance(int frameBytes) {
        int units = MailboxLayout.unitsOf(frameBytes);
        position += units;
        slot = slotAfter(units);
    }

    /** The offset of the slot that lies some units beyond the next frame's. */
    long slotAfter(int units) {
        long next = slot + (long) units * MailboxLayout.SLOT_BYTES;
        // Without a branch, which the JIT would first leave out as never taken, and then compile again.
        return next - ((endOfSlots - firstSlot) & ((endOfSlots - 1 - next) >> 63));
    }
}
