package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.MailboxChapter.SMALLEST;
import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.outOfBounds;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jshmem.Cmp;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.OutOfSymmetricMemoryException;
import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.function.Executable;

/** Mistakes in the use of a mailbox, and handlers that throw. */
abstract class MailboxRefusalsChapter {
    private final List<Long> got = new ArrayList<>();

    private void record(Mailbox.Message message) {
        got.add(message.getLong());
    }

    @OnEveryJob
    @SuppressWarnings("NullAway")
    void aBadCapacityOrHandlerIsRefusedOnAllAndTheJobGoesOn(Shmem shmem) {
        illegal(() -> shmem.allocMailbox(this::record, 4095), "allocMailbox", "4095", "4096");
        illegal(() -> shmem.allocMailbox(this::record, -1), "-1");
        refused(NullPointerException.class, () -> shmem.allocMailbox(null), "allocMailbox", "handler");
        refused(
                OutOfSymmetricMemoryException.class,
                () -> shmem.allocMailbox(this::record, Long.MAX_VALUE),
                "allocMailbox");

        shmem.allocMailbox(this::record).free();
    }

    @WithPeers
    void differentCapacitiesAreAMismatch(Shmem shmem) {
        long capacity = shmem.myPe() == 1 ? 8192 : 4096;

        refused(CollectiveMismatchException.class, () -> shmem.allocMailbox(this::record, capacity), "8192", "4096");
    }

    @OnEveryJob
    @SuppressWarnings("NullAway")
    void aRefusedCallSendsNothing(Shmem shmem) {
        Mailbox mailbox = shmem.allocMailbox(m -> got.add((long) m.remaining()));
        int pes = shmem.nPes();

        illegal(() -> mailbox.to(pes), "to", "PE " + pes, "0 to " + (pes - 1));
        illegal(() -> mailbox.send(-1, 0), "send", "-1");
        illegal(() -> mailbox.send(pes, new byte[1], 0, 1), "send", "PE " + pes);
        outOfBounds(() -> mailbox.send(0, new byte[4], 3, 2), "send", "length 4");
        outOfBounds(() -> mailbox.send(0, new byte[4], 1, Integer.MAX_VALUE), "send");
        outOfBounds(() -> mailbox.to(0).putInt(1).put(new long[4], -1, 2), "put", "-1");
        refused(NullPointerException.class, () -> mailbox.to(0).putString(null), "putString");
        refused(NullPointerException.class, () -> mailbox.to(0).put((int[]) null, 0, 0), "put");
        Mailbox.Writer writer = mailbox.to(next(shmem)).putByte((byte) 1);
        outOfBounds(() -> writer.put(new short[1], 0, -1), "put");
        writer.putShort((short) 2).send();
        mailbox.free();

        assertEquals(List.of(3L), got);
    }

    @OnEveryJob
    void oneMessageIsWrittenAtATime(Shmem shmem) {
        Mailbox mailbox = shmem.allocMailbox(this::record);
        mailbox.send(next(shmem), 1);

        Mailbox.Writer writer = mailbox.to(next(shmem)).putLong(2);
        stale(() -> mailbox.to(0), "to", "not been sent");
        stale(() -> mailbox.send(next(shmem), 9), "send", "not been sent");
        stale(() -> mailbox.send(0, new byte[0], 0, 0), "not been sent");
        stale(mailbox::finish, "finish", "not been sent");
        writer.send();
        stale(writer::send, "send", "has been sent");
        stale(() -> writer.putLong(9), "putLong", "has been sent");
        stale(() -> writer.put(new byte[0], 0, 0), "put", "has been sent");
        mailbox.free();

        assertEquals(List.of(1L, 2L), got);
    }

    @OnEveryJob
    void readingPastTheEndReadsNothingAndAMessageDiesWithItsHandler(Shmem shmem) {
        List<Mailbox.Message> kept = new ArrayList<>();
        Mailbox mailbox = shmem.allocMailbox(m -> {
            outOfBounds(m::getLong, "getLong", "8 bytes", "7 left", "PE " + m.source());
            outOfBounds(m::getString, "getString");
            outOfBounds(() -> m.get(new int[2], 0, 2), "get", "8 bytes");
            outOfBounds(() -> m.get(new byte[2], 1, 2), "get", "length 2");
            got.add((long) m.getInt());
            kept.add(m);
        });

        for (int value : new int[] {Integer.MAX_VALUE, Integer.MIN_VALUE, 4}) {
            mailbox.to(next(shmem)).putInt(value).put(new byte[3], 0, 3).send();
        }
        mailbox.finish();

        assertEquals(List.of((long) Integer.MAX_VALUE, (long) Integer.MIN_VALUE, 4L), got);
        stale(kept.getFirst()::getByte, "inside its handler");
        stale(kept.getFirst()::source, "inside its handler");
    }

    @OnEveryJob
    void aHandlerMayNotRunHandlers(Shmem shmem) {
        Mailbox other = shmem.allocMailbox(this::record);
        Mailbox mailbox = shmem.allocMailbox(m -> {
            for (Mailbox box : List.of(m.mailbox(), other)) {
                stale(box::poll, "poll", "handler");
                stale(box::receive, "receive", "handler");
                stale(() -> box.receive(Duration.ZERO), "receive", "handler");
                stale(box::finish, "finish", "handler");
                stale(box::free, "free", "handler");
            }
            record(m);
        });

        mailbox.send(next(shmem), 7);
        mailbox.free();

        assertEquals(List.of(7L), got);
    }

    @OnEveryJob
    void aHandlersExceptionComesOutAndItsMessageCountsAsHandled(Shmem shmem) {
        Error failure = new StackOverflowError("on purpose");
        Mailbox mailbox = shmem.allocMailbox(m -> {
            record(m);
            if (got.getLast() % 2 == 1) {
                m.mailbox().to(0).putLong(-1); // Is dropped.
                throw failure;
            }
        });
        for (int i = 0; i < 7; i++) {
            assertTrue(mailbox.trySend(next(shmem), i));
        }
        mailbox.flush();
        shmem.barrierAll();

        for (Executable call : List.<Executable>of(mailbox::poll, mailbox::receive, mailbox::finish)) {
            assertSame(failure, assertThrows(Error.class, call));
        }
        mailbox.finish();

        assertEquals(LongStream.range(0, 7).boxed().toList(), got);
    }

    /** PE 1 sends only after it has heard from within PE 0's {@code finish}, which by then is waiting for it. */
    @ShmemTest(pes = 2)
    void anInterruptedFinishComesBeforeAnyOtherCollective(Shmem shmem) {
        LongArray thrown = shmem.allocLongs(1);
        Mailbox mailbox = shmem.allocMailbox(m -> got.add(6 / m.getLong()));

        if (shmem.myPe() == 0) {
            assertTrue(mailbox.trySend(1, 1));
            assertThrows(ArithmeticException.class, mailbox::finish);
            stale(shmem::barrierAll, "barrierAll", "finish again");
            mailbox.send(1, 2);
            thrown.on(1).atomicSet(0, 1);
        } else {
            mailbox.receive();
            mailbox.send(0, 0);
            mailbox.flush();
            thrown.waitUntil(0, Cmp.EQ, 1);
        }
        mailbox.free();

        assertEquals(shmem.myPe() == 1 ? List.of(6L, 3L) : List.of(), got);
    }

    /** The sends stay in step with the handler, so the backlog does not grow though each of them is interrupted. */
    @ShmemTest(pes = 1)
    void aSendThatAHandlerInterruptsHasSentItsMessage(Shmem shmem) {
        Mailbox mailbox = shmem.allocMailbox(
                m -> {
                    record(m);
                    if (got.size() < 10_000) {
                        throw new ArithmeticException();
                    }
                },
                SMALLEST);
        int interrupted = 0;

        for (long i = 0; i < 20_000; i++) {
            try {
                mailbox.send(0, i);
            } catch (ArithmeticException _) {
                interrupted++;
            }
        }
        mailbox.finish();

        assertEquals(9999, interrupted);
        assertEquals(LongStream.range(0, 20_000).boxed().toList(), got);
    }

    @ShmemTest(pes = {1, 2})
    void aHandlerThatForgetsToSendIsFoundOut(Shmem shmem) {
        Mailbox mailbox = shmem.allocMailbox(m -> m.mailbox().to(0).putLong(1));
        assertTrue(mailbox.trySend(next(shmem), 0));

        stale(mailbox::finish, "handler", "without sending");
        mailbox.free();
    }

    @OnEveryJob
    void aMailboxIsOneThreadsUntilFinishReturns(Shmem shmem) {
        Mailbox mailbox = shmem.allocMailbox(this::record);
        mailbox.send(next(shmem), 1);
        Mailbox.Writer writer = mailbox.to(next(shmem)).putLong(2);
        String owner = Thread.currentThread().getName();

        Pes.inThreads(Thread.ofPlatform(), 1, _ -> everyCall(mailbox, writer).forEach(call -> stale(call, owner)));
        writer.send();
        mailbox.finish();
        Pes.inThreads(Thread.ofPlatform(), 1, _ -> {
            mailbox.send(next(shmem), 3);
            mailbox.finish();
        });
        mailbox.free();

        assertEquals(List.of(1L, 2L, 3L), got);
    }

    @OnEveryJob
    void aMailboxPassesOnOnceItsOwnerHasEnded(Shmem shmem) throws InterruptedException {
        Mailbox mailbox = shmem.allocMailbox(this::record);

        Thread.ofPlatform().start(() -> mailbox.send(next(shmem), 1)).join();
        Thread.ofPlatform().start(() -> mailbox.to(0).putLong(-1)).join();
        stale(() -> mailbox.send(0, -2), "send", "a thread has ended without sending", "PE 0");
        mailbox.send(next(shmem), 2);
        mailbox.free();

        assertEquals(List.of(1L, 2L), got);
    }

    @OnEveryJob
    void aHandlerInFinishMayNotCallTheWorldsCollectives(Shmem shmem) {
        Mailbox mailbox = shmem.allocMailbox(m -> {
            stale(() -> shmem.allocLongs(1), "alloc", "a handler cannot");
            stale(shmem::barrierAll, "barrier", "a handler cannot");
            record(m);
        });

        assertTrue(mailbox.trySend(next(shmem), 7));
        mailbox.free();

        assertEquals(List.of(7L), got);
    }

    @OnEveryJob
    void aMailboxIsOfNoUseAfterFreeOrClose(Shmem shmem) {
        Mailbox freed = shmem.allocMailbox(this::record);
        Mailbox closed = shmem.allocMailbox(this::record);
        Mailbox.Writer writer = freed.to(0).putLong(1);
        writer.send();
        freed.free();
        everyCall(freed, writer).forEach(call -> stale(call, "freed"));

        closed.poll();
        shmem.close();

        everyCall(closed, writer).forEach(call -> stale(call, "closed"));
        stale(() -> shmem.allocMailbox(this::record), "closed");
    }

    @ShmemTest(pes = {1, 2})
    void closeEndsAnotherThreadsWait(Shmem shmem) {
        Mailbox mailbox = shmem.allocMailbox(this::record);
        var waiter = Pes.inBackground(
                Thread.ofPlatform(), () -> stale(() -> mailbox.receive(Duration.ofMinutes(5)), "closed"));
        Pes.pause(30);

        shmem.close();

        waiter.join();
    }

    private static List<Executable> everyCall(Mailbox mailbox, Mailbox.Writer writer) {
        return List.of(
                () -> mailbox.to(0),
                () -> mailbox.send(0, 1),
                () -> mailbox.send(0, new byte[1], 0, 1),
                () -> mailbox.trySend(0, 1),
                () -> mailbox.trySend(0, new byte[1], 0, 1),
                writer::trySend,
                mailbox::discard,
                () -> writer.putInt(1),
                writer::send,
                mailbox::flush,
                mailbox::poll,
                mailbox::receive,
                () -> mailbox.receive(Duration.ZERO),
                mailbox::finish,
                mailbox::free);
    }
}
