package org.jshmem.heap.job;

import java.lang.foreign.MemorySegment;

/**
 * The counts of the messages that come to one PE through one mailbox. A ledger starts the mailbox's block in that PE's
 * heap, where peers and launchers can read it even after the PE has ended. A PE's ledgers form a list, which starts in
 * its {@link MailRecord}.
 *
 * <pre>
 *     0 +---------------+
 *       | place         |  the ledger's own offset, by which a reader tells a ledger from freed memory
 *     8 | next          |  the offset of the PE's next ledger, or 0
 *    16 | discarded     |  1 once the PE wants no more messages
 *    24 | number        |  the mailbox's place in the order of allocation, from 1
 *   128 +---------------+
 *       | call site     |  text: the line that allocated the mailbox
 *   640 +---------------+
 *       | handled       |  for each sender: how many of its messages the PE has handled
 *       +---------------+  then 128 bytes for each sender, which that sender writes:
 *       | sent          |  its messages; those after the first of an unpublished batch are added later
 *       | reported      |  how many of them, from the first, an exception has told the sender about
 *       +---------------+
 * </pre>
 */
public final class Ledger {
    private static final long PLACE_OFFSET = 0;
    private static final long NEXT_OFFSET = 8;
    private static final long DISCARDED_OFFSET = 16;
    private static final long NUMBER_OFFSET = 24;
    private static final long CALL_SITE_OFFSET = 128;
    private static final long HANDLED_OFFSET = 640;

    /** Two cache lines, because processors fetch them in pairs. */
    private static final long SENDER_BYTES = 128;

    private final ControlWords words;
    private final int pes;

    Ledger(MemorySegment memory, int pes) {
        words = new ControlWords(memory);
        this.pes = pes;
    }

    /** The size of a ledger in a job of that many PEs; a multiple of 128. */
    public static long bytes(int pes) {
        return sentOffset(pes, pes);
    }

    /** This and the next two count from the start of the ledger. */
    public static long handledOffset(int sender) {
        return HANDLED_OFFSET + (long) sender * Long.BYTES;
    }

    public static long sentOffset(int pes, int sender) {
        return Sizes.alignUp(handledOffset(pes), SENDER_BYTES) + sender * SENDER_BYTES;
    }

    public static long reportedOffset(int pes, int sender) {
        return sentOffset(pes, sender) + Long.BYTES;
    }

    /** Fills in a new ledger, before it joins the list. */
    public void open(long place, long number, String callSite) {
        words.set(NUMBER_OFFSET, number);
        words.text(CALL_SITE_OFFSET, HANDLED_OFFSET).write(callSite);
        words.set(PLACE_OFFSET, place);
    }

    public long place() {
        return words.get(PLACE_OFFSET);
    }

    long next() {
        return words.get(NEXT_OFFSET);
    }

    public void setNext(long offset) {
        words.set(NEXT_OFFSET, offset);
    }

    public void markDiscarded() {
        words.set(DISCARDED_OFFSET, 1);
    }

    /** Empty until the ledger has been opened. */
    public String callSite() {
        return words.text(CALL_SITE_OFFSET, HANDLED_OFFSET).read();
    }

    /** Returns, for instance, {@code mailbox 1, allocated at App.main(App.java:7)}. */
    public String name() {
        return "mailbox " + words.get(NUMBER_OFFSET) + ", allocated at " + callSite();
    }

    /** A sender's messages that have been neither handled, nor discarded, nor reported. */
    public long backlog(int sender) {
        long settled = Math.max(words.get(handledOffset(sender)), words.get(reportedOffset(pes, sender)));
        return words.get(DISCARDED_OFFSET) != 0 ? 0 : Math.max(0, words.get(sentOffset(pes, sender)) - settled);
    }

    /** The line for some messages of this mailbox in a report. */
    public String describe(long count, int sender, int target) {
        return count + (count == 1 ? " message" : " messages") + " from PE " + sender + " to PE " + target + ", in "
                + name();
    }
}
