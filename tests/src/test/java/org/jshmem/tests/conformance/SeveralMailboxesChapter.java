package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.MailboxChapter.SMALLEST;
import static org.jshmem.tests.conformance.Pes.next;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jshmem.Mailbox;
import org.jshmem.Op;
import org.jshmem.Shmem;

/** Mailboxes that are used side by side, by one thread or by several. */
abstract class SeveralMailboxesChapter {
    /** Each PE floods another mailbox. The lengths make frames of every kind: batches, direct messages and pieces. */
    @OnEveryJob
    void pesThatOnlySendAndFinishCannotBlockEachOther(Shmem shmem) {
        int[] lengths = {0, 0, 0, 40, 700, 0, 5000};
        byte[] padding = new byte[5000];
        int count = 700;
        long[] handled = new long[3];
        int[] inCall = {-1};
        List<Mailbox> mailboxes = new ArrayList<>();
        for (int i = 0; i < handled.length; i++) {
            int index = i;
            mailboxes.add(shmem.allocMailbox(
                    m -> {
                        assertEquals(index, inCall[0], "the mailbox in whose call the handler runs");
                        assertEquals(handled[index], m.getLong());
                        assertEquals(lengths[(int) (handled[index]++ % lengths.length)], m.remaining());
                    },
                    SMALLEST));
        }

        inCall[0] = shmem.myPe() % handled.length;
        for (int i = 0; i < count; i++) {
            Mailbox.Writer writer = mailboxes.get(inCall[0]).to(next(shmem));
            writer.putLong(i).put(padding, 0, lengths[i % lengths.length]).send();
        }
        for (inCall[0] = 0; inCall[0] < handled.length; inCall[0]++) {
            mailboxes.get(inCall[0]).free();
        }

        long[] expected = new long[handled.length];
        expected[Pes.previous(shmem) % handled.length] = count;
        assertArrayEquals(expected, handled);
    }

    /** PE 0 serves in one mailbox, and its clients wait in the other. Each answer is more than fits at once. */
    @WithPeers
    void repliesInASecondMailboxLeaveWhileTheServerWaitsInTheFirst(Shmem shmem) {
        int repliesToEach = 2000;
        int[] handled = new int[2];
        Mailbox replies = shmem.allocMailbox(_ -> handled[1]++, SMALLEST);
        Mailbox requests = shmem.allocMailbox(m -> {
            handled[0]++;
            for (long i = m.getLong(); i > 0; i--) {
                replies.send(m.source(), i);
            }
        });

        if (shmem.myPe() == 0) {
            while (handled[0] < 2 * (shmem.nPes() - 1)) {
                requests.receive();
            }
        } else {
            requests.send(0, repliesToEach);
            while (handled[1] < repliesToEach) {
                replies.receive();
            }
            requests.send(0, 0);
        }
        requests.free();
        replies.free();

        assertEquals(shmem.myPe() == 0 ? 0 : repliesToEach, handled[1]);
    }

    @OnEveryJob
    void theCallThatRunsAHandlerFlushesItsSendsOnAnotherMailbox(Shmem shmem) {
        int[] handled = new int[2];
        Mailbox second = shmem.allocMailbox(_ -> handled[1]++);
        Mailbox first = shmem.allocMailbox(_ -> second.send(next(shmem), handled[0]++));

        first.send(shmem.myPe(), 0);
        first.poll();
        shmem.barrierAll();
        second.poll();

        assertArrayEquals(new int[] {1, 1}, handled);
    }

    @OnEveryJob
    void threadsFinishTheirMailboxesAtOnceBesideTheWorldsCollectives(Shmem shmem) {
        int rounds = 10;
        int each = 1000;
        long[] handled = new long[3];
        List<Mailbox> mailboxes = new ArrayList<>();
        for (int i = 0; i < handled.length; i++) {
            int index = i;
            mailboxes.add(shmem.allocMailbox(_ -> handled[index]++, SMALLEST));
        }

        List<CompletableFuture<Void>> threads = new ArrayList<>();
        for (int i = 0; i < handled.length; i++) {
            int index = (i + shmem.myPe()) % handled.length;
            threads.add(Pes.inBackground(Thread.ofPlatform(), () -> {
                for (int round = 1; round <= rounds; round++) {
                    for (int message = 0; message < each; message++) {
                        mailboxes.get(index).send(next(shmem), message);
                    }
                    mailboxes.get(index).finish();
                    assertEquals((long) round * each, handled[index]);
                }
            }));
            assertEquals(shmem.nPes(), shmem.world().reduce(Op.SUM, 1));
        }

        threads.forEach(CompletableFuture::join);
    }
}
