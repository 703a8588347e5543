package org.jshmem.internal.mailbox;

import java.util.BitSet;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.Ledger;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.observer.Observers;

/** What {@code --check} looks for in the handling of one mailbox's messages. All PEs are then on one host. */
final class UseCheck {
    private final Mailboxes mailboxes;
    private final Allocation mailbox;
    private final Ledger ledger;
    private final BitSet comparedSenders = new BitSet();
    private boolean unreadNoted;

    UseCheck(Mailboxes mailboxes, Allocation mailbox, Ledger ledger) {
        this.mailboxes = mailboxes;
        this.mailbox = mailbox;
        this.ledger = ledger;
    }

    void beforeHandling(int sender) {
        Observers.OBSERVER.handling(mailbox, sender);
        if (!comparedSenders.get(sender)) {
            comparedSenders.set(sender);
            compareLines(sender);
        }
    }

    void afterHandler(int unreadBytes) {
        if (unreadBytes > 0 && !unreadNoted) {
            unreadNoted = true;
            Observers.OBSERVER.note("note: the handler of " + ledger.name() + ", has left bytes of a message unread."
                    + " If that is not meant, read the types that were written, in the same order");
        }
    }

    /**
     * PEs pair their mailboxes by the order of allocation. One mailbox from two lines is common, as each PE gives its own
     * handler. Two such mailboxes in one source file may have been swapped, and have been if their lines cross.
     */
    private void compareLines(int sender) {
        String here = ledger.callSite();
        String there = callSite(mailbox, sender);
        if (!differInOneFile(here, there)) {
            return;
        }
        for (Endpoint other : mailboxes.live()) {
            String otherHere = other.ledger.callSite();
            String otherThere = callSite(other.allocation, sender);
            if (other.allocation.displacement() == mailbox.displacement() || !differInOneFile(otherHere, otherThere)) {
                continue;
            }
            String lines = "\n  " + ledger.name() + " on PE " + ThisPe.NUMBER + " and at " + there + " on PE " + sender
                    + "\n  " + other.ledger.name() + " on PE " + ThisPe.NUMBER + " and at " + otherThere + " on PE "
                    + sender + "\nPEs pair their mailboxes by the order of allocation. Allocate each mailbox at one"
                    + " line on all PEs, and choose the handler there.";
            if (here.equals(otherThere) || there.equals(otherHere)) {
                throw new CollectiveMismatchException("the PEs have allocated their mailboxes in different orders, and"
                        + " would handle each other's messages:" + lines);
            }
            Observers.OBSERVER.note("note: the PEs may have allocated their mailboxes in different orders:" + lines);
        }
    }

    private static String callSite(Allocation mailbox, int pe) {
        return ThisPe.JOB.ledger(ThisPe.offsetOf(pe, mailbox.displacement())).callSite();
    }

    private static boolean differInOneFile(String callSite, String other) {
        return !callSite.equals(other) && fileOf(callSite).equals(fileOf(other));
    }

    /** Returns {@code App.java} for {@code App.main(App.java:7)}. */
    private static String fileOf(String callSite) {
        return callSite.replaceFirst(".*\\((.*):.*", "$1");
    }
}
