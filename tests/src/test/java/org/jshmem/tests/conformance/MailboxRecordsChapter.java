package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Pes.previous;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.outOfBounds;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;

/** Records in a mailbox's messages. */
abstract class MailboxRecordsChapter {
    private sealed interface Event {}

    private record Tick(long serial, double price) implements Event {}

    private record Tock(long serial, double price) implements Event {}

    private record Batch(String name, List<Event> events) implements Event {}

    private record Unfit(Set<String> names) {}

    /** Some are written in place, some fill several frames, and some are read from their lane. */
    @OnEveryJob
    void recordsOfEverySizeArriveInOrderAndHandlersAnswerWithThem(Shmem shmem) {
        List<Event> got = new ArrayList<>();
        List<Event> answers = new ArrayList<>();
        Mailbox mailbox = shmem.allocMailbox(message -> {
            Event event = message.getRecord(Event.class);
            if (message.remaining() > 0) {
                answers.add(event);
                assertEquals("answer", message.getRecord(String.class));
            } else {
                got.add(event);
                message.mailbox()
                        .to(message.source())
                        .putRecord(event)
                        .putRecord("answer")
                        .send();
            }
        });

        for (Event event : eventsOf(shmem.myPe())) {
            mailbox.send(next(shmem), (Record) event);
            if (event instanceof Batch) {
                mailbox.flush();
            }
        }
        mailbox.free();

        assertEquals(eventsOf(previous(shmem)), got);
        assertEquals(eventsOf(shmem.myPe()), answers);
    }

    @OnEveryJob
    void aRecordOfAnotherTypeIsRefusedAndStaysUnread(Shmem shmem) {
        List<Mailbox.Message> handled = new ArrayList<>();
        Mailbox mailbox = shmem.allocMailbox(message -> {
            assertEquals(new Tick(1, 2), message.getRecord(Tick.class));
            illegal(
                    () -> message.getRecord(Tick.class),
                    "getRecord: Tick\\(long serial, double price\\)",
                    "is Tock\\(");
            illegal(() -> message.getRecord(Unfit.class), "getRecord", "java.util.Set");
            assertEquals(new Tock(3, 4), message.getRecord(Tock.class));
            illegal(() -> message.getRecord(Event.class), "sealed Event is wanted", "no record");
            assertEquals(5, message.getInt());
            outOfBounds(() -> message.getRecord(Tock.class), "getRecord", "0 left");
            handled.add(message);
        });
        Mailbox.Writer writer = mailbox.to(next(shmem)).putRecord(new Tick(1, 2));
        Batch loop = new Batch("loop", new ArrayList<>());
        loop.events.add(loop);

        illegal(() -> writer.putRecord(loop), "putRecord", "contains itself");
        illegal(() -> writer.putRecord(List.of()), "putRecord", "is not a record");
        writer.putRecord(new Tock(3, 4)).putInt(5).send();
        illegal(() -> mailbox.send(0, new Unfit(null)), "send: ", "java.util.Set", "component names");
        refused(NullPointerException.class, () -> mailbox.send(0, null), "send: the record is null");
        illegal(() -> mailbox.send(-1, new Tick(0, 0)), "send: there is no PE -1");
        mailbox.free();

        assertEquals(1, handled.size());
        stale(() -> handled.getFirst().getRecord(Tock.class), "getRecord", "only inside its handler");
    }

    @OnEveryJob
    void trySendTakesRecordsUntilTheTargetIsFull(Shmem shmem) {
        List<Tick> got = new ArrayList<>();
        Mailbox mailbox = shmem.allocMailbox(message -> got.add(message.getRecord(Tick.class)));
        int taken = 0;
        while (mailbox.trySend(next(shmem), new Tick(taken, -taken))) {
            taken++;
        }
        illegal(() -> mailbox.trySend(0, new Batch("x".repeat(1 << 24), null)), "trySend", "use send");

        int expected = shmem.world().fcollect(taken)[previous(shmem)];
        mailbox.free();

        assertTrue(expected > 0);
        assertEquals(IntStream.range(0, expected).mapToObj(i -> new Tick(i, -i)).toList(), got);
    }

    private static List<Event> eventsOf(int pe) {
        List<Event> events = new ArrayList<>();
        for (int size = 0; size < 20_000; size = 3 * size + 1) {
            Tick tick = new Tick(size, pe);
            events.add(new Batch("№" + size, Collections.nCopies(size, tick)));
            events.addAll(Collections.nCopies(100, tick));
            events.add(new Tock(size, pe));
        }
        return events;
    }
}
