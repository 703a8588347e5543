package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Programs.check;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.junit.jupiter.api.Test;

/** What only a whole job shows of a mailbox: its memory, and its last words. */
class MailboxJobTest {
    private static final int MIB = 1 << 20;

    @Test
    void aPeThatClosesWithMessagesSaysSo() {
        String err = job(3, List.of(), Careless.class).run().assertStatus(0).err();

        assertThat(err.lines())
                .hasSize(2)
                .anyMatch(line -> line.contains("PE 0 closes with messages to PE 2 that it has not flushed"))
                .anyMatch(line -> line.contains("PE 1 closes with messages from PE 0 that it has not handled"));
    }

    /** Above 16 PEs they meet in groups, and above 64 the doorbell has a second word. */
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

    static final class Careless {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                Mailbox mailbox = shmem.allocMailbox(_ -> {});
                if (shmem.myPe() == 0) {
                    mailbox.send(1, 0);
                    mailbox.flush();
                    mailbox.send(2, 0);
                }
                shmem.barrierAll();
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
