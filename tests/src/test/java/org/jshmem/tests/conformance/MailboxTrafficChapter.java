package org.jshmem.tests.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.Mailbox;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Effort;

/**
 * Random traffic, held to exactly once and in order. The property {@code jshmem.seed} chooses other traffic.
 *
 * <p>A message starts with a word that holds its number on its pair of PEs, its round and how often it may yet be
 * forwarded. Its length and its bytes follow from that word, so a handler can check all of it.
 */
abstract class MailboxTrafficChapter {
    private static final long SEED = Long.getLong("jshmem.seed", 20_240_913);

    @OnEveryJob
    void randomTrafficArrivesExactlyOnceAndInOrder(Shmem shmem) {
        for (int capacity : new int[] {4096, 50_000, 1 << 18}) {
            new RandomTraffic(shmem, capacity).run(Effort.of(12, 150));
        }
    }

    private static final class OnPurpose extends RuntimeException {
        private static final long serialVersionUID = 1;

        OnPurpose() {
            super(null, null, false, false);
        }
    }

    private static final class RandomTraffic {
        private final Shmem shmem;
        private final int pes;
        private final int capacity;
        private final Mailbox mailbox;
        private final SplittableRandom random;
        private final byte[] noise;
        private final byte[] scratch;
        private final long[] sent;
        private final long[] received;
        private long round;
        private boolean delayed;
        private boolean handling;
        private long thrown;
        private long caught;

        RandomTraffic(Shmem shmem, int capacity) {
            this.shmem = shmem;
            this.capacity = capacity;
            pes = shmem.nPes();
            random = new SplittableRandom(SEED + 1000L * capacity + shmem.myPe());
            noise = new byte[3 * capacity + 1024];
            new SplittableRandom(SEED).nextBytes(noise);
            scratch = new byte[noise.length];
            sent = new long[pes];
            received = new long[pes];
            mailbox = shmem.allocMailbox(this::handle, capacity);
        }

        void run(int rounds) {
            SplittableRandom common = new SplittableRandom(SEED + capacity);
            for (; round < rounds; round++) {
                delayed = common.nextInt(pes) == shmem.myPe();
                for (int steps = random.nextInt(4) == 0 ? 0 : random.nextInt(80); steps > 0; steps--) {
                    perhapsPause();
                    attempt(this::step);
                }
                while (!attempt(mailbox::finish)) {
                    attempt(this::step); // A PE that a handler has thrown out of finish may send again.
                }
                checkCounts();
            }
            mailbox.free();
            assertEquals(thrown, caught, "handlers' exceptions that came out");
            assertTrue(shmem.world().reduce(Op.SUM, thrown) > 0, "the traffic has handlers that throw");
        }

        private void step() {
            switch (random.nextInt(12)) {
                case 0 -> mailbox.flush();
                case 1 -> mailbox.poll();
                case 2 -> mailbox.receive(Duration.ofNanos(random.nextInt(50_000)));
                default -> send(random.nextInt(pes), random.nextInt(4));
            }
        }

        private boolean attempt(Runnable call) {
            try {
                call.run();
                return true;
            } catch (OnPurpose _) {
                caught++;
                return false;
            }
        }

        /** Counts it first: a send that a handler interrupts has sent its message. */
        private void send(int pe, int hops) {
            long word = sent[pe]++ << 24 | round << 8 | hops;
            int length = lengthOf(word, pe);
            if (length == 0) {
                mailbox.send(pe, word);
            } else {
                int part = random.nextInt(length);
                Mailbox.Writer writer = mailbox.to(pe).putLong(word).put(noise, startOf(word), part);
                if (handling && random.nextInt(10) == 0) {
                    mailbox.flush(); // A handler's flush runs no handlers, so nothing overtakes this message.
                }
                writer.put(noise, startOf(word) + part, length - part).send();
            }
        }

        private void handle(Mailbox.Message message) {
            assertFalse(handling, "handlers are nested");
            handling = true;
            try {
                long word = message.getLong();
                check(message, word);
                perhapsPause();
                int hops = (int) word & 0xFF;
                for (int copies = hops == 0 ? 0 : random.nextInt(3); copies > 0; copies--) {
                    send(random.nextInt(pes), hops - 1);
                }
                if (random.nextInt(10) == 0) {
                    mailbox.flush();
                }
                if (random.nextInt(20) == 0) {
                    mailbox.to(0).putLong(-1); // Half a message, which must never arrive.
                    thrown++;
                    throw new OnPurpose();
                }
            } finally {
                handling = false;
            }
        }

        private void check(Mailbox.Message message, long word) {
            assertEquals(received[message.source()]++, word >> 24, this::where);
            assertEquals(round, word >> 8 & 0xFFFF, this::where);
            int length = lengthOf(word, shmem.myPe());
            assertEquals(length, message.remaining(), this::where);
            message.get(scratch, 0, length);
            assertTrue(Arrays.equals(scratch, 0, length, noise, startOf(word), startOf(word) + length), this::where);
        }

        private void checkCounts() {
            long[] all = new long[pes * pes];
            for (int pe = 0; pe < pes; pe++) {
                all[pe * pes + shmem.myPe()] = sent[pe];
            }
            shmem.world().reduce(Op.SUM, all);
            assertArrayEquals(Arrays.copyOfRange(all, shmem.myPe() * pes, (shmem.myPe() + 1) * pes), received, where());
        }

        /** Mostly short, and otherwise around a quarter of a lane, a lane, or the capacity, or beyond it. */
        private int lengthOf(long word, int target) {
            SplittableRandom choice = new SplittableRandom(word * 1024 + target);
            int lane = Math.max(4096, capacity / pes);
            int near = choice.nextInt(-100, 100);
            return switch (choice.nextInt(24)) {
                case 0, 1 -> lane / 4 + near;
                case 2 -> lane + near;
                case 3 -> capacity + near;
                case 4 -> choice.nextInt(3 * capacity);
                case 5, 6, 7, 8, 9, 10, 11, 12 -> 0;
                default -> Math.abs(near);
            };
        }

        private static int startOf(long word) {
            return (int) (word % 1021);
        }

        /** Long enough, now and then, for the others to fall asleep. */
        private void perhapsPause() {
            if (delayed && random.nextInt(40) == 0) {
                LockSupport.parkNanos(random.nextInt(3_000_000));
            }
        }

        private String where() {
            return "seed " + SEED + ", capacity " + capacity + ", round " + round;
        }
    }
}
