package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Pes.previous;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.Op;
import org.jshmem.Shmem;

/** What a mailbox delivers, and when. */
abstract class MailboxChapter {
    static final long SMALLEST = 4096;

    static void ignore(Mailbox.Message message) {}

    @OnEveryJob
    void everyTypeArrivesWithItsBits(Shmem shmem) {
        double oddNan = Double.longBitsToDouble(0x7FF8_0000_0000_1234L);
        List<Object> got = new ArrayList<>();
        Mailbox mailbox = shmem.allocMailbox(m -> {
            got.addAll(List.of(m.source(), m.remaining(), m.getByte(), m.getShort(), m.getInt(), m.getLong()));
            got.addAll(List.of(m.getFloat(), Double.doubleToRawLongBits(m.getDouble()), m.remaining()));
        });

        Mailbox.Writer writer = mailbox.to(next(shmem));
        writer.putByte((byte) -1).putShort((short) -2).putInt(-3).putLong(Long.MIN_VALUE + 4);
        writer.putFloat(-0f).putDouble(oddNan).send();
        mailbox.free();

        assertEquals(
                List.of(
                        previous(shmem),
                        27,
                        (byte) -1,
                        (short) -2,
                        -3,
                        Long.MIN_VALUE + 4,
                        -0f,
                        0x7FF8_0000_0000_1234L,
                        0),
                got);
    }

    @OnEveryJob
    void arraysAreTheirElementsOneAfterAnother(Shmem shmem) {
        byte[] bytes = new byte[3];
        short[] shorts = new short[3];
        int[] ints = new int[3];
        long[] longs = new long[3];
        float[] floats = new float[3];
        double[] doubles = new double[3];
        Mailbox mailbox = shmem.allocMailbox(m -> {
            m.get(bytes, 1, 2);
            m.get(shorts, 1, 2);
            ints[0] = m.getInt();
            m.get(ints, 2, 1);
            m.get(longs, 1, 2);
            m.get(floats, 0, 2);
            m.get(doubles, 3, 0);
            m.get(doubles, 0, m.remaining() / Double.BYTES);
        });

        Mailbox.Writer writer = mailbox.to(next(shmem));
        writer.put(new byte[] {9, 1, 2}, 1, 2).put(new short[] {3, 4, 9}, 0, 2);
        writer.put(new int[] {5, 6}, 0, 2).putLong(7).put(new long[] {9, 8}, 1, 1);
        writer.put(new float[] {9, 10, 11}, 1, 2).put(new double[] {12, 13}, 0, 2);
        writer.send();
        mailbox.free();

        assertArrayEquals(new byte[] {0, 1, 2}, bytes);
        assertArrayEquals(new short[] {0, 3, 4}, shorts);
        assertArrayEquals(new int[] {5, 0, 6}, ints);
        assertArrayEquals(new long[] {0, 7, 8}, longs);
        assertArrayEquals(new float[] {10, 11, 0}, floats);
        assertArrayEquals(new double[] {12, 13, 0}, doubles);
    }

    @OnEveryJob
    void anyStringArrivesEqual(Shmem shmem) {
        List<String> strings = List.of(
                "",
                "a\0b",
                "café\u00FF",
                "\u0100",
                "世界😀",
                "\uD800 alone \uDC00",
                "é".repeat(70_000),
                "x".repeat(5000) + "€");
        List<String> got = new ArrayList<>();
        Mailbox mailbox = shmem.allocMailbox(m -> got.add(m.getString() + m.getString() + m.remaining()), SMALLEST);

        strings.forEach(s -> mailbox.to(next(shmem)).putString(s).putString("|").send());
        mailbox.free();

        assertEquals(strings.stream().map(s -> s + "|0").toList(), got);
    }

    /** The lengths pass every boundary of a cache line, a batch and a lane, at many places in the ring. */
    @OnEveryJob
    void messagesOfEveryLengthArriveWholeAndInOrder(Shmem shmem) {
        byte[] data = new byte[100_000];
        new SplittableRandom(1).nextBytes(data);
        int[] lengths = IntStream.concat(IntStream.range(0, 4300), IntStream.of(0, 0, 99_000, 0, 8, 8))
                .toArray();
        List<Boolean> intact = new ArrayList<>();
        Mailbox mailbox = shmem.allocMailbox(
                m -> {
                    byte[] got = new byte[m.remaining()];
                    m.get(got, 0, got.length);
                    int i = intact.size();
                    intact.add(Arrays.equals(got, 0, got.length, data, i % 99, i % 99 + lengths[i]));
                },
                SMALLEST);

        for (int i = 0; i < lengths.length; i++) {
            if (i % 3 == 0) {
                mailbox.to(next(shmem)).put(data, i % 99, lengths[i]).send();
            } else {
                mailbox.send(next(shmem), data, i % 99, lengths[i]);
            }
        }
        mailbox.free();

        assertEquals(lengths.length, intact.size());
        assertEquals(-1, intact.indexOf(false), "the first message that differs");
    }

    /** Such a message is read where it lies in shared memory, until a read of a number brings the rest over. */
    @OnEveryJob
    void aMessageOfSomeHundredBytesCanBeReadInAnyMixOfCalls(Shmem shmem) {
        long[] data = new SplittableRandom(3).longs(100).toArray();
        List<Boolean> intact = new ArrayList<>();
        Mailbox mailbox = shmem.allocMailbox(m -> {
            long[] got = new long[data.length];
            int first = intact.size() % data.length;
            Refusals.outOfBounds(() -> m.get(new long[101], 0, 101), "808 bytes", "800 left");
            m.get(got, 0, first);
            assertEquals((data.length - first) * Long.BYTES, m.remaining());
            got[first] = m.getLong();
            m.get(got, first + 1, data.length - first - 1);
            Refusals.outOfBounds(m::getByte, "0 left");
            intact.add(Arrays.equals(data, got));
        });

        for (int i = 0; i < 500; i++) {
            mailbox.to(next(shmem)).put(data, 0, data.length).send();
        }
        mailbox.free();

        assertEquals(Collections.nCopies(500, true), intact);
    }

    @OnEveryJob
    void aHandlerThatThrowsLosesNoneOfTheMessagesThatLieBesideItsOwn(Shmem shmem) {
        List<Integer> lengths = new ArrayList<>();
        Mailbox other = shmem.allocMailbox(MailboxChapter::ignore);
        Mailbox mailbox = shmem.allocMailbox(m -> {
            lengths.add(m.remaining());
            if (lengths.size() <= 3) {
                throw new ArithmeticException();
            }
        });
        for (int length = 600; length < 610; length++) {
            assertTrue(mailbox.trySend(next(shmem), new byte[length], 0, length));
        }
        mailbox.flush();
        shmem.barrierAll();

        assertThrows(ArithmeticException.class, mailbox::poll);
        assertThrows(ArithmeticException.class, mailbox::poll);
        other.receive(Duration.ofMillis(20)); // Takes the rest into the Java heap.
        assertThrows(ArithmeticException.class, mailbox::poll);
        mailbox.free();

        assertEquals(IntStream.range(600, 610).boxed().toList(), lengths);
    }

    @OnEveryJob
    void pesThatAllFloodEachOtherDoNotBlock(Shmem shmem) {
        int each = 30_000;
        long[] expected = new long[shmem.nPes()];
        Mailbox mailbox = shmem.allocMailbox(m -> assertEquals(expected[m.source()]++, m.getLong()), SMALLEST);

        for (long i = 0; i < each; i++) {
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                mailbox.send(pe, i);
            }
        }
        mailbox.free();

        assertTrue(Arrays.stream(expected).allMatch(count -> count == each));
    }

    @OnEveryJob
    void whatWasFlushedIsHandledByOnePoll(Shmem shmem) {
        Mailbox mailbox = shmem.allocMailbox(MailboxChapter::ignore);
        int idle = mailbox.poll();
        int[] handled = new int[3];
        for (int round = 0; round < handled.length; round++) {
            shmem.barrierAll();
            for (int i = 0; i < 10 * shmem.nPes(); i++) {
                assertTrue(mailbox.trySend(i % shmem.nPes(), i));
            }
            mailbox.flush();
            shmem.barrierAll();
            handled[round] = mailbox.poll();
            idle += mailbox.poll(); // In a large job this clears the doorbell, which the next round must ring again.
        }
        mailbox.free();

        assertEquals(0, idle);
        assertArrayEquals(new int[] {10 * shmem.nPes(), 10 * shmem.nPes(), 10 * shmem.nPes()}, handled);
    }

    @OnEveryJob
    void aRequestGetsItsReplyWithNoFlush(Shmem shmem) {
        List<Long> replies = new ArrayList<>();
        Mailbox[] seen = new Mailbox[1];
        Mailbox mailbox = shmem.allocMailbox(m -> {
            long value = m.getLong();
            seen[0] = m.mailbox();
            if (value > 0) {
                m.mailbox().send(m.source(), -value);
            } else {
                replies.add(-value);
            }
        });

        for (long request = 1; request <= 300; request++) {
            mailbox.send(next(shmem), request);
            while (replies.size() < request) {
                assertTrue(mailbox.receive() > 0);
            }
        }
        mailbox.free();

        assertSame(mailbox, seen[0]);
        assertEquals(LongStream.rangeClosed(1, 300).boxed().toList(), replies);
    }

    @OnEveryJob
    void aTimedReceiveReturnsZeroOnlyOnceItsTimeHasRunOut(Shmem shmem) {
        Mailbox mailbox = shmem.allocMailbox(MailboxChapter::ignore);
        long start = System.nanoTime();
        int none = mailbox.receive(Duration.ofMillis(20));
        long waited = System.nanoTime() - start;
        none += mailbox.receive(Duration.ZERO) + mailbox.receive(Duration.ofSeconds(Long.MIN_VALUE));
        shmem.barrierAll();
        assertTrue(mailbox.trySend(next(shmem), 1));
        int one = mailbox.receive(Duration.ofSeconds(Long.MAX_VALUE));
        mailbox.free();

        assertEquals(List.of(0, 1), List.of(none, one));
        assertTrue(waited >= 20_000_000);
    }

    @OnEveryJob
    void theHandlerSeesWhatTheSenderHadPut(Shmem shmem) {
        int count = 20_000;
        LongArray cells = shmem.allocLongs(count);
        long[] seen = new long[1];
        Mailbox mailbox = shmem.allocMailbox(m -> seen[0] += cells.get(m.getLong()), SMALLEST);

        for (int i = 0; i < count; i++) {
            cells.on(next(shmem)).put(i, 1);
            mailbox.send(next(shmem), i);
            if (i % 7 == 0) {
                mailbox.poll();
            }
        }
        mailbox.free();

        assertEquals(count, seen[0]);
    }

    @OnEveryJob
    void finishWaitsForWhatHandlersSend(Shmem shmem) {
        int depth = 15;
        long[] leaves = new long[1];
        Mailbox mailbox = shmem.allocMailbox(
                m -> {
                    long left = m.getLong();
                    if (left == 0) {
                        leaves[0]++;
                    } else {
                        m.mailbox().send(next(shmem), left - 1);
                        m.mailbox().send(m.source(), left - 1);
                    }
                },
                SMALLEST);

        if (shmem.myPe() == 0) {
            Pes.pause(30);
            mailbox.send(next(shmem), depth);
        }
        mailbox.finish();

        assertEquals(1L << depth, shmem.world().reduce(Op.SUM, leaves[0]));
    }

    @OnEveryJob
    void aMessageOfTheNextRoundIsNeverHandledInThisOne(Shmem shmem) {
        long[] round = new long[1];
        long[] handled = new long[1];
        Mailbox mailbox = shmem.allocMailbox(m -> {
            assertEquals(round[0], m.getLong());
            handled[0]++;
        });

        for (; round[0] < 300; round[0]++) {
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                mailbox.send(pe, round[0]);
            }
            mailbox.flush();
            mailbox.finish();
            assertEquals((round[0] + 1) * shmem.nPes(), handled[0]);
        }
    }

    @OnEveryJob
    void aHandlerMaySendWhileTheProgramIsWritingOrSending(Shmem shmem) {
        long[] data = new SplittableRandom(2).longs(20_000).toArray();
        long[] got = new long[data.length];
        int[] echoes = new int[1];
        Mailbox mailbox = shmem.allocMailbox(
                m -> {
                    switch (m.remaining()) {
                        case Long.BYTES -> m.mailbox().to(m.source()).putInt(0).send();
                        case Integer.BYTES -> echoes[0]++;
                        default -> m.get(got, 0, got.length);
                    }
                },
                SMALLEST);

        assertTrue(mailbox.trySend(shmem.myPe(), 1) && mailbox.trySend(next(shmem), 2));
        Mailbox.Writer writer = mailbox.to(next(shmem)).put(data, 0, 7);
        mailbox.receive();
        writer.put(data, 7, data.length - 7).send();
        mailbox.free();

        assertArrayEquals(data, got);
        assertEquals(2, echoes[0]);
    }

    /** Were it to wait, it would wait for a PE that is in the first mailbox's {@code finish}. */
    @OnEveryJob
    void aHandlersSendOnAnotherMailboxNeverWaitsEither(Shmem shmem) {
        long[] handled = new long[1];
        Mailbox second = shmem.allocMailbox(_ -> handled[0]++, SMALLEST);
        Mailbox first = shmem.allocMailbox(_ -> {
            for (int i = 0; i < 10_000; i++) {
                second.send(next(shmem), i);
            }
            second.flush();
        });

        first.send(next(shmem), 0);
        first.free();
        long nested = handled[0];
        second.free();

        assertEquals(List.of(0L, 10_000L), List.of(nested, handled[0]));
    }

    @OnEveryJob
    void freeGivesTheMemoryBack(Shmem shmem) {
        LongArray before = shmem.allocLongs(1 << 10);
        long pointer = before.on(0).pointer(0);
        before.free();

        shmem.allocMailbox(MailboxChapter::ignore).free();

        assertEquals(pointer, shmem.allocLongs(1 << 10).on(0).pointer(0));
    }
}
