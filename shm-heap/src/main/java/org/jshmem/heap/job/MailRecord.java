package org.jshmem.heap.job;

import java.lang.foreign.MemorySegment;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What one PE tells the launcher about its mailboxes, in its PE block. The PE writes it, except in a copy of the block.
 *
 * <pre>
 *      0 +---------------+
 *        | first ledger  |  the offset of the newest {@link Ledger}, or 0
 *      8 | epoch         |  the epoch to which the ledgers belong
 *     16 | held up until |  the wall-clock milliseconds at which the next text goes out of date
 *     24 | unsettled     |  in a copy: 1 if the PE has mailboxes and has not closed
 *    128 +---------------+
 *        | held up       |  text: the wait for room in which the PE has lately spent much of its time
 *  1 KiB +---------------+
 *        | backlog       |  text, in a copy: what the ledgers on the PE's host say
 *  8 KiB +---------------+
 *        | lost          |  text: a line for the messages of each pair of PEs that were found lost at a close
 * 16 KiB +---------------+
 * </pre>
 */
public final class MailRecord {
    static final long BYTES = 16 * Sizes.KIB;

    private static final long FIRST_LEDGER_OFFSET = 0;
    private static final long EPOCH_OFFSET = 8;
    private static final long HELD_UP_UNTIL_OFFSET = 16;
    private static final long UNSETTLED_OFFSET = 24;
    private static final long HELD_UP_OFFSET = 128;
    private static final long BACKLOG_OFFSET = 1024;
    private static final long LOST_OFFSET = 8 * Sizes.KIB;

    private static final int MOST_LINES = 32;

    private final PeBlock block;
    private final ControlWords words;

    MailRecord(PeBlock block, MemorySegment area) {
        this.block = block;
        words = new ControlWords(area);
    }

    /** The report for messages that were never handled, given a line for each group of them. */
    public static String lossReport(Collection<String> lines) {
        return "messages were never handled:\n  " + String.join("\n  ", shorten(lines))
                + "\nLet every PE call the mailbox's finish or free before it leaves. A PE that wants no more messages"
                + " calls discard.";
    }

    static List<String> shorten(Collection<String> lines) {
        if (lines.size() <= MOST_LINES) {
            return List.copyOf(lines);
        }
        Set<String> first = new LinkedHashSet<>(List.copyOf(lines).subList(0, MOST_LINES - 1));
        first.add("and more");
        return List.copyOf(first);
    }

    public void setFirstLedger(long offset) {
        words.set(EPOCH_OFFSET, block.epoch());
        words.set(FIRST_LEDGER_OFFSET, offset);
    }

    /** Returns 0 once the PE has begun another {@code init}, which reuses the heap. */
    long firstLedger() {
        return block.epoch() > words.get(EPOCH_OFFSET) + 1 ? 0 : words.get(FIRST_LEDGER_OFFSET);
    }

    /** Whether the PE has mailboxes whose messages no {@code close} has accounted for. */
    public boolean isUnsettled() {
        return words.get(UNSETTLED_OFFSET) != 0 || (firstLedger() != 0 && !block.isClosed());
    }

    /** Says, until a time of {@link System#currentTimeMillis}, that the PE keeps waiting for room. */
    public void setHeldUp(String text, long untilMillis) {
        words.text(HELD_UP_OFFSET, BACKLOG_OFFSET).write(text);
        words.set(HELD_UP_UNTIL_OFFSET, untilMillis);
    }

    /** Empty unless the PE has lately been held up. */
    public String heldUp() {
        return System.currentTimeMillis() < words.get(HELD_UP_UNTIL_OFFSET)
                ? words.text(HELD_UP_OFFSET, BACKLOG_OFFSET).read()
                : "";
    }

    public List<String> lost() {
        return words.text(LOST_OFFSET, BYTES).read().lines().toList();
    }

    public void setLost(Collection<String> lines) {
        words.text(LOST_OFFSET, BYTES).write(String.join("\n", shorten(lines)));
    }

    List<String> copiedBacklog() {
        return words.text(BACKLOG_OFFSET, LOST_OFFSET).read().lines().toList();
    }

    /** For a copy of the block, whose PE's ledgers are on another host. */
    void setCopied(boolean unsettled, List<String> backlog) {
        words.text(BACKLOG_OFFSET, LOST_OFFSET).write(String.join("\n", backlog));
        words.set(UNSETTLED_OFFSET, unsettled ? 1 : 0);
    }
}
