package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.MailboxChapter.SMALLEST;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import org.jshmem.Cmp;
import org.jshmem.DeadlockException;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;

/** A mailbox's waits that can no longer end, and PEs that disagree about {@code finish}. */
abstract class MailboxDeadlockChapter {
    private static final byte[] TOO_MUCH = new byte[100_000];

    private int handled;

    private Mailbox allocate(Shmem shmem) {
        return shmem.allocMailbox(_ -> handled++, SMALLEST);
    }

    @WithPeers
    void aTargetThatHasLeftIsNamedByEveryWait(Shmem shmem) {
        Mailbox mailbox = allocate(shmem);
        if (shmem.myPe() == 1) {
            shmem.close();
            return;
        }
        refused(DeadlockException.class, () -> mailbox.send(1, TOO_MUCH, 0, TOO_MUCH.length), "send", "room", "PE 1");
        mailbox.flush(); // The exception has dropped the message.
        assertEquals(0, mailbox.receive(Duration.ofMillis(200)));
        refused(DeadlockException.class, mailbox::finish, "finish", "PE \\d has closed");
    }

    @ShmemTest(pes = {1, 2, 5})
    void aReceiveWithNobodyLeftToSendIsADeadlock(Shmem shmem) {
        Mailbox mailbox = allocate(shmem);
        if (shmem.myPe() == 0) {
            refused(DeadlockException.class, mailbox::receive, "receive, waiting for a message");
        } else {
            shmem.close();
        }
    }

    @ShmemTest(pes = {2, 5})
    void aFullTargetThatSitsInABarrierIsADeadlock(Shmem shmem) {
        Mailbox mailbox = allocate(shmem);

        refused(
                DeadlockException.class,
                shmem.myPe() == 0 ? () -> mailbox.send(1, TOO_MUCH, 0, TOO_MUCH.length) : shmem::barrierAll,
                "PE 0.*send, waiting for room in the mailbox of PE 1, at .*MailboxDeadlockChapter",
                "barrierAll",
                "let it poll or finish before");
        while (shmem.myPe() == 1 && shmem.isAlive(0)) {
            Pes.pause(1); // Or PE 0 could be told of this PE's close first.
        }
    }

    @ShmemTest(pes = {2, 5})
    void aFinishNamesThePeThatDoesNotCome(Shmem shmem) {
        Mailbox mailbox = allocate(shmem);
        LongArray flag = shmem.allocLongs(1);

        refused(
                DeadlockException.class,
                shmem.myPe() == 1 ? () -> flag.waitUntil(0, Cmp.EQ, 1) : mailbox::finish,
                "finish, waiting for PE 1,");
        if (shmem.myPe() != 1) {
            stale(mailbox::finish, "after a deadlock");
        }
    }

    @WithPeers
    void finishBesideAnotherCollectiveIsADeadlock(Shmem shmem) {
        Mailbox mailbox = allocate(shmem);

        refused(
                DeadlockException.class,
                shmem.myPe() == 1 ? shmem::barrierAll : mailbox::finish,
                "finish, waiting for PE 1,",
                "PE 1: barrierAll");
    }

    @WithPeers
    void finishingDifferentMailboxesIsADeadlock(Shmem shmem) {
        Mailbox first = allocate(shmem);
        Mailbox second = allocate(shmem);

        refused(
                DeadlockException.class,
                shmem.myPe() == 1 ? first::finish : second::finish,
                "PE 1: finish.*must finish mailbox 1, allocated at .*MailboxDeadlockChapter",
                "must finish mailbox 2");
    }

    @ShmemTest(pes = {2, 5})
    void aSlowPeIsNoDeadlock(Shmem shmem) {
        Mailbox mailbox = allocate(shmem);
        allocate(shmem).finish();

        if (shmem.myPe() == 1) {
            Pes.pause(400);
        } else if (shmem.myPe() == 0) {
            mailbox.send(1, TOO_MUCH, 0, TOO_MUCH.length);
        }
        mailbox.free();

        assertEquals(shmem.myPe() == 1 ? 1 : 0, handled);
    }
}
