package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Programs.check;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;

/** What only a whole job shows of a mailbox: its memory, and what {@code --status} and {@code --check} say. */
class MailboxJobTest {
    private static final int MIB = 1 << 20;

    @Test
    void theStatusShowsTheBacklogAndASenderThatKeepsBeingHeldUp() {
        try (Running job = job(3, List.of(), Congested.class).start()) {
            Pattern expected = Pattern.compile(
                    "(?s).*PE 0: [^\n]*held up \\d+% of the time in flush, waiting for room in"
                            + " the mailbox of PE 1, at [^\n]*Congested.main.*PE 1: .*backlog: \\d+ messages from PE 0 to PE 1"
                            + ".*PE 2: .*backlog: 2 messages from PE 0 to PE 2, in mailbox 1, allocated at .*Congested.main.*");

            job.until(
                    "that status",
                    () -> expected.matcher(Command.shmemrun("--status", job.pid())
                                    .run()
                                    .out())
                            .matches());
        }
    }

    @Test
    void messagesThatFillTheJavaHeapAreNamedWithTheCure() {
        assertThat(job(1, List.of("-J-Xmx32m"), Piling.class)
                        .run()
                        .assertStatus(1)
                        .err())
                .contains("OutOfMemoryError", "piled up", "mailbox 1, allocated at", "poll it now and then");
    }

    @Test
    void theCheckHandlesInEverySendAndFindsUnreadBytesAndSwappedMailboxes() {
        assertThat(job(2, List.of("--check"), Swapped.class)
                        .run()
                        .assertStatus(1)
                        .err())
                .containsOnlyOnce("has left bytes of a message unread")
                .contains("CollectiveMismatchException", "in different orders", "mailbox 2, allocated at");
    }

    /** Above 16 PEs the world meets in groups, and above 64 the doorbell has a second word. */
    @Test
    void aLargeJobsMailboxTakesAtMostFourMebibytesOnEachPe() {
        job(Effort.of(17, 65), List.of("-J-Xmx32m"), AllToAll.class)
                .limit(Duration.ofMinutes(5))
                .run()
                .assertHealthy();
    }

    @Test
    void theMemoryOfALargeMessageIsGivenBack() {
        int mebibytes = Effort.of(32, 1024);

        job(1, List.of("-J-Xmx" + (4 * mebibytes + 64) + "m", "-Dmebibytes=" + mebibytes), Large.class)
                .run()
                .assertHealthy();
    }

    private static Command job(int pes, List<String> options, Class<?> main) {
        return Command.shmemrun(
                "-n", pes, options, "-cp", Command.ROOT.resolve("tests/target/test-classes"), main.getName());
    }

    /** The replies go into a mailbox that nobody polls. */
    static final class Piling {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                Mailbox replies = shmem.allocMailbox(_ -> {});
                byte[] reply = new byte[400];
                Mailbox requests = shmem.allocMailbox(m -> replies.send(m.source(), reply, 0, reply.length));
                for (int i = 0; i < 1_000_000; i++) {
                    requests.send(0, i);
                }
                requests.finish();
                replies.finish();
            }
        }
    }

    /** PE 1 is only a little slow, so that no single wait of PE 0 is long. PE 2 handles nothing. */
    static final class Congested {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                Mailbox mailbox = shmem.allocMailbox(_ -> LockSupport.parkNanos(200_000), 4096);
                if (shmem.myPe() == 0) {
                    mailbox.send(2, 1);
                    mailbox.send(2, 2);
                }
                while (true) {
                    switch (shmem.myPe()) {
                        case 0 -> {
                            mailbox.send(1, 0);
                            mailbox.flush();
                        }
                        case 1 -> mailbox.receive();
                        default -> LockSupport.park();
                    }
                }
            }
        }
    }

    static final class Swapped {
        private final List<Mailbox> mailboxes = new ArrayList<>();
        private int handled;

        void main() {
            try (Shmem shmem = Shmem.init()) {
                Mailbox sloppy = shmem.allocMailbox(_ -> handled++);
                sloppy.send(shmem.myPe(), 1);
                sloppy.send(shmem.myPe(), 2);
                check(handled == 2, "a send has left its message waiting");
                sloppy.free();

                for (int i = 0; i < 2; i++) {
                    if (i == shmem.myPe()) {
                        mailboxes.add(shmem.allocMailbox(Mailbox.Message::getLong));
                    } else {
                        mailboxes.add(shmem.allocMailbox(Mailbox.Message::getDouble));
                    }
                }
                shmem.barrierAll();
                mailboxes.getFirst().send(1 - shmem.myPe(), 1);
                mailboxes.forEach(Mailbox::finish);
            }
        }
    }

    static final class AllToAll {
        private long sum;

        void main() {
            try (Shmem shmem = Shmem.init()) {
                ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
                Mailbox.Handler handler = message -> sum += message.getLong();
                Mailbox first = shmem.allocMailbox(handler);
                sendToAll(first, shmem); // Loads the classes.
                first.free();
                long start = shmem.allocBytes(1).on(0).pointer(0);

                Mailbox mailbox = shmem.allocMailbox(handler);
                long before = threads.getCurrentThreadAllocatedBytes();
                sendToAll(mailbox, shmem);
                long javaBytes = threads.getCurrentThreadAllocatedBytes() - before;
                mailbox.finish();
                long sharedBytes = shmem.allocBytes(MIB).on(0).pointer(0) - start;

                check(sum == shmem.nPes() * (shmem.nPes() + 1L), "the sum is " + sum);
                check(sharedBytes > 2 * MIB && sharedBytes + javaBytes <= 4 * MIB, sharedBytes + " + " + javaBytes);
            }
        }

        private static void sendToAll(Mailbox mailbox, Shmem shmem) {
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                mailbox.send(pe, shmem.myPe() + 1);
            }
        }
    }

    static final class Large {
        private final byte[] piece = new byte[MIB];
        private int pieces;

        void main() {
            try (Shmem shmem = Shmem.init()) {
                int mebibytes = Integer.getInteger("mebibytes");
                Mailbox mailbox = shmem.allocMailbox(this::read);
                Mailbox.Writer writer = mailbox.to(0);
                for (int i = 0; i < mebibytes; i++) {
                    piece[MIB - 1] = (byte) i;
                    writer.put(piece, 0, MIB);
                }
                check(mebibytes < 1024 || isFull(writer), "a message has exceeded 1 GiB");
                writer.send();
                mailbox.finish();

                System.gc();
                long used = Runtime.getRuntime().totalMemory()
                        - Runtime.getRuntime().freeMemory();
                check(pieces == mebibytes && used < 24 * MIB, pieces + " pieces, and " + used + " bytes in use");
                mailbox.free();
            }
        }

        private void read(Mailbox.Message message) {
            for (; message.remaining() > 0; pieces++) {
                message.get(piece, 0, MIB);
                check(piece[MIB - 1] == (byte) pieces, "a piece differs");
            }
        }

        private static boolean isFull(Mailbox.Writer writer) {
            try {
                writer.putByte((byte) 0);
                return false;
            } catch (IllegalArgumentException e) {
                return e.getMessage().contains("1 GiB");
            }
        }
    }
}
