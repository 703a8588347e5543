package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.conformance.MailboxChapter.SMALLEST;
import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jshmem.Cmp;
import org.jshmem.DeadlockException;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.internal.mailbox.Mailboxes;
import org.jshmem.junit.ShmemTest;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.RandomEnds;
import org.jshmem.tests.support.RandomEnds.End;

/** Peers that are slow, want no more, or have left; and the messages that they leave behind. */
abstract class MailboxPeersChapter {
    private static final byte[] BYTES = new byte[10_000];

    private int handled;

    private Mailbox allocate(Shmem shmem) {
        return shmem.allocMailbox(_ -> handled++, SMALLEST);
    }

    /** The target sits in a barrier, so a flush that had to wait would be a deadlock. */
    @OnEveryJob
    void whatTrySendTakesIsFlushedWithoutWaitingAndWhatItRefusesIsDropped(Shmem shmem) {
        SplittableRandom random = new SplittableRandom(4);
        List<Integer> got = new ArrayList<>();
        List<Integer> taken = new ArrayList<>();
        Mailbox mailbox = shmem.allocMailbox(m -> got.add(m.remaining()), SMALLEST);

        for (int round = 0; round < 40; round++) {
            int before = got.size();
            for (int refusals = 0; refusals < 5; ) {
                int form = random.nextInt(3);
                int length = form == 0 ? Long.BYTES : random.nextInt(random.nextInt(8) == 0 ? 3073 : 40);
                boolean isTaken = switch (form) {
                    case 0 -> mailbox.trySend(next(shmem), 0);
                    case 1 -> mailbox.trySend(next(shmem), BYTES, 0, length);
                    default -> mailbox.to(next(shmem)).put(BYTES, 0, length).trySend();
                };
                if (isTaken) {
                    taken.add(length);
                } else {
                    refusals++;
                }
            }
            mailbox.flush();
            assertEquals(before, got.size(), "messages handled by trySend or flush");
            shmem.barrierAll();
            mailbox.poll();
            assertEquals(taken, got); // All PEs draw the same numbers.
            shmem.barrierAll();
        }
        assertThat(taken).hasSizeGreaterThan(200);
    }

    @ShmemTest(pes = 2)
    void aLaterSendDoesNotTakeTheRoomThatTrySendHasReserved(Shmem shmem) {
        Mailbox mailbox = allocate(shmem);
        if (shmem.myPe() == 0) {
            for (int frame = 0; frame < 15; frame++) {
                mailbox.send(1, frame);
                mailbox.flush();
            }
            assertTrue(mailbox.trySend(1, 0));
            mailbox.send(1, BYTES, 0, 400);
            mailbox.poll();
        }
        shmem.barrierAll();
        mailbox.poll();
        int delivered = handled;
        shmem.barrierAll();
        mailbox.free();

        assertThat(delivered).isGreaterThanOrEqualTo(16 * shmem.myPe());
    }

    @OnEveryJob
    void trySendTakesThreeQuartersOfAShareOnceTheTargetHasCaughtUpAndRefusesMore(Shmem shmem) {
        Mailbox mailbox = allocate(shmem);

        illegal(() -> mailbox.trySend(0, BYTES, 0, 3073), "trySend", "3073", "3072");
        illegal(() -> mailbox.to(0).put(BYTES, 0, 3073).trySend(), "trySend", "3073", "3072");
        illegal(() -> mailbox.trySend(-1, 0), "trySend", "-1");
        for (int round = 0; round < 8; round++) {
            mailbox.send(next(shmem), round);
            mailbox.finish();
            assertTrue(mailbox.trySend(next(shmem), BYTES, 0, 3072));
            mailbox.finish();
        }

        assertEquals(16, handled);
    }

    @WithPeers
    void nobodyWaitsForAPeThatHasDiscardedAndItMayStillSendAndFinish(Shmem shmem) {
        Mailbox mailbox = allocate(shmem);
        if (shmem.myPe() == 1) {
            Pes.pause(20);
            mailbox.discard();
            stale(mailbox::receive, "receive", "discard");
            mailbox.send(0, 1);
        } else {
            for (int i = 0; i < 20; i++) {
                mailbox.send(1, BYTES, 0, BYTES.length);
            }
            mailbox.flush();
            assertFalse(mailbox.trySend(1, 0));
        }
        shmem.barrierAll();
        mailbox.finish();
        mailbox.free();

        assertEquals(shmem.myPe() == 0 ? 1 : 0, handled);
    }

    @OnEveryJob
    void aHandlerMayDiscardTheRestOfItsBatch(Shmem shmem) {
        Mailbox mailbox = shmem.allocMailbox(m -> {
            if (++handled == 3) {
                m.mailbox().discard();
            }
        });

        for (int i = 0; i < 10; i++) {
            mailbox.send(next(shmem), i);
        }
        mailbox.finish();

        assertEquals(3, handled);
    }

    @ShmemTest(pes = {2, 5})
    void aPeThatHasDiscardedMayLeaveAndIsThenNotAlive(Shmem shmem) {
        Mailbox mailbox = allocate(shmem);
        assertTrue(shmem.isAlive(1));
        illegal(() -> shmem.isAlive(shmem.nPes()), "isAlive");
        shmem.barrierAll();
        if (shmem.myPe() == 1) {
            mailbox.discard();
            return;
        }

        awaitEndOf(1, shmem);
        mailbox.send(1, BYTES, 0, BYTES.length);
        mailbox.flush();

        assertTrue(shmem.isAlive(shmem.myPe()));
    }

    /** PE 0 answers each message of PE 2 to PE 1, which has left. */
    @ShmemTest(pes = 5)
    void aTargetThatHasLeftHarmsNoOtherTraffic(Shmem shmem) {
        Mailbox mailbox = shmem.allocMailbox(m -> {
            handled++;
            if (shmem.myPe() == 0) {
                m.mailbox().send(1, BYTES, 0, BYTES.length);
                m.mailbox().flush();
            }
        });
        if (shmem.myPe() == 2) {
            awaitEndOf(1, shmem);
            mailbox.send(0, 1);
            mailbox.send(0, 2);
            while (handled < 1) {
                mailbox.receive();
            }
        } else if (shmem.myPe() == 0) {
            while (handled < 2) {
                mailbox.receive(Duration.ofMinutes(1));
            }
            assertEquals(0, mailbox.poll());
            assertFalse(mailbox.trySend(1, 0));
            mailbox.send(2, 0);
            refused(DeadlockException.class, mailbox::flush, "flush: PE 1 has closed", "2 messages from PE 0 to PE 1");
            mailbox.flush();
            refused(DeadlockException.class, () -> mailbox.to(1).send(), "send: PE 1", "1 message from PE 0 to PE 1");
        }
    }

    @ShmemTest(pes = 2)
    void receiveReturnsThoughAnotherTargetHasNoRoom(Shmem shmem) {
        LongArray returned = shmem.allocLongs(1);
        Mailbox mailbox = shmem.allocMailbox(
                m -> {
                    if (shmem.myPe() == 0 && handled++ == 0) {
                        m.mailbox().send(1, BYTES, 0, BYTES.length);
                    }
                },
                SMALLEST);

        if (shmem.myPe() == 0) {
            for (int i = 0; i < 2; i++) {
                assertTrue(mailbox.trySend(0, i));
                assertEquals(1, mailbox.receive());
            }
            returned.on(1).atomicSet(0, 1);
        } else {
            returned.waitUntil(0, Cmp.EQ, 1);
        }
        mailbox.free();
    }

    @ShmemTest(pes = 2)
    void closeFlushesEvenWhatAnIdleThreadHasSent(Shmem shmem) throws Exception {
        Mailbox own = allocate(shmem);
        Mailbox others = allocate(shmem);
        if (shmem.myPe() == 1) {
            awaitEndOf(0, shmem);
            own.poll();
            others.poll();
            assertEquals(2, handled);
            return;
        }
        try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
            own.send(1, 1);
            pool.submit(() -> others.send(1, 2)).get();
            shmem.close();
        }
    }

    @ShmemTest(pes = 2)
    void aMessageForAMailboxThatHasFinishedIsALoss(Shmem shmem) {
        String report = lossesOf(shmem, s -> {
            Mailbox first = allocate(s);
            Mailbox second = s.allocMailbox(_ -> first.trySend(s.myPe(), 0));
            first.finish();
            if (s.myPe() == 0) {
                second.send(1, 0);
            }
            second.finish();
        });

        assertThat(report)
                .containsPattern("1 message from PE 1 to PE 1, in mailbox 1, allocated at .*MailboxPeersChapter.java")
                .doesNotContain("PE 0", "mailbox 2");
    }

    @ShmemTest(pes = 2)
    void aMessageThatIsStartedAndNeverSentIsALoss(Shmem shmem) {
        String report = lossesOf(shmem, s -> allocate(s).to(1).putLong(1));

        assertThat(report).contains("1 message from PE 0 to PE 1", "1 message from PE 1 to PE 1");
    }

    @ShmemTest(pes = {1, 2})
    void aHandlerThatClosesHasHandledItsMessageAndLosesTheRest(Shmem shmem) {
        String report = lossesOf(shmem, s -> {
            Mailbox mailbox = s.allocMailbox(_ -> {
                if (++handled == 3) {
                    s.close();
                }
            });
            for (int i = 0; i < 10; i++) {
                assertTrue(mailbox.trySend(s.myPe(), i));
            }
            stale(mailbox::poll, "closed");
        });

        assertEquals(3, handled);
        assertThat(report).contains("7 messages from PE 0 to PE 0");
    }

    @OnEveryJob
    void everyMessageIsHandledDiscardedOrReported(Shmem first) {
        first.close();
        for (int round = 0; round < Effort.of(15, 150); round++) {
            RandomEnds traffic = new RandomEnds(round, End.CLOSE, false);
            List<String> lines = new ArrayList<>();
            traffic.run(Shmem.init(), lines::add);
            lines.add(Objects.toString(Mailboxes.takeLossReport(), ""));
            try (Shmem shmem = Shmem.init()) {
                traffic.verify(shmem.nPes(), String.join("\n", shmem.world().fcollect(String.join("\n", lines))));
            }
        }
    }

    /** Runs a program to the end of its session, and returns what all PEs have then found lost. */
    private static String lossesOf(Shmem first, Consumer<Shmem> program) {
        program.accept(first);
        first.close();
        try (Shmem shmem = Shmem.init()) {
            return String.join("\n", shmem.world().fcollect(Objects.toString(Mailboxes.takeLossReport(), "")));
        }
    }

    private static void awaitEndOf(int pe, Shmem shmem) {
        while (shmem.isAlive(pe)) {
            Pes.pause(1);
        }
    }
}
