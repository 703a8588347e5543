package org.jshmem.heap.job;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a PE's {@link MailRecord} and ledgers say at one time, for a launcher.
 *
 * @param backlog a line for each sender and mailbox whose messages this PE has yet to handle
 * @param lost likewise for the messages that this PE has found lost
 */
public record MailState(boolean unsettled, String heldUp, List<String> backlog, List<String> lost)
        implements Serializable {
    public static MailState of(JobControl job, int pe) {
        MailRecord mail = job.pe(pe).mail();
        List<String> backlog = new ArrayList<>(mail.copiedBacklog());
        Set<Long> seen = new HashSet<>(); // The PE may change the list meanwhile.
        for (long place = mail.firstLedger(); place != 0 && seen.add(place); ) {
            Ledger ledger = job.ledger(place);
            if (ledger.place() != place) {
                break;
            }
            for (int sender = job.settings().pes() - 1; sender >= 0; sender--) {
                long count = ledger.backlog(sender);
                if (count > 0) {
                    backlog.add(ledger.describe(count, sender, pe));
                }
            }
            place = ledger.next();
        }
        return new MailState(mail.isUnsettled(), mail.heldUp(), MailRecord.shorten(backlog.reversed()), mail.lost());
    }

    /** The PE's host says when the PE is no longer held up, so the hosts' clocks need not agree. */
    public void copyTo(PeBlock block) {
        MailRecord mail = block.mail();
        mail.setCopied(unsettled, backlog.reversed());
        mail.setHeldUp(heldUp, Long.MAX_VALUE);
        mail.setLost(lost);
    }
}
