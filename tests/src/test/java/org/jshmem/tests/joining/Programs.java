package org.jshmem.tests.joining;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.Cmp;
import org.jshmem.DeadlockException;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.Team;

/** What the joined JVMs run. */
final class Programs {
    private Programs() {}

    static void sleepForEver() {
        while (true) {
            LockSupport.park();
        }
    }

    static final class Hello {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                IO.println(shmem.myPe() + " of " + shmem.nPes() + ", sum "
                        + shmem.world().reduce(Op.SUM, shmem.myPe() + 1));
            }
        }
    }

    /** Comes as PE 1 of 3, and does not wait. */
    static final class Hasty {
        void main(String[] args) {
            Shmem.join(args[0], 1, 3, Duration.ZERO).close();
        }
    }

    /** Each kind of wait, and each use of the file, in two sessions. */
    static final class Everything {
        private static final int ROUNDS = 200;

        void main(String[] args) {
            Thread.currentThread().interrupt();
            int pe = Integer.parseInt(args[1]);
            int pes = Integer.parseInt(args[2]);
            for (int session = 0; session < 2; session++) {
                try (Shmem shmem = Shmem.join(args[0], pe, pes);
                        Shmem nested = Shmem.init()) {
                    assertThat(List.of(nested.myPe(), nested.nPes())).containsExactly(pe, pes);
                    exercise(shmem, (pe + 1) % pes, pes);
                }
            }
            assertThat(Thread.interrupted()).isTrue();
            assertThatThrownBy(() -> Shmem.join("another", pe, pes))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining(args[0]);
        }

        private static void exercise(Shmem shmem, int next, int pes) {
            LongArray words = shmem.allocAlignedLongs(1 << 19, 16 << 20);
            assertThat(words.segment().address() % (16 << 20)).isZero();
            GlobalLock lock = shmem.allocLock();
            for (int round = 1; round <= ROUNDS; round++) {
                lock.lock();
                words.on(0).put(0, words.on(0).get(0) + 1);
                lock.unlock();
                words.on(next).put(words.length() - 1, round);
                words.waitUntil(words.length() - 1, Cmp.EQ, round);
                shmem.barrierAll();
            }
            assertThat(words.on(0).get(0)).isEqualTo((long) ROUNDS * pes);
            long[] ones = new long[100_000];
            ones[ones.length - 1] = 1;
            shmem.world().reduce(Op.SUM, ones);
            assertThat(ones[ones.length - 1]).isEqualTo(pes);
        }
    }

    /** Alone at first: is refused in each way, and then waits for PE 1. */
    static final class Impatient {
        void main(String[] args) {
            String name = args[0];
            refused(IllegalArgumentException.class, "PEs 0 to 1, not 2", () -> Shmem.join(name, 2, 2));
            refused(IllegalArgumentException.class, "not -1", () -> Shmem.join(name, -1, 2));
            refused(IllegalArgumentException.class, "1 to 1024 PEs, not 1025", () -> Shmem.join(name, 0, 1025));
            refused(IllegalArgumentException.class, "empty", () -> Shmem.join(" ", 0, 2));
            refused(IllegalArgumentException.class, "at most 72", () -> Shmem.join("é".repeat(37), 0, 2));
            refused(ShmemException.class, "Not come: PE 1", () -> Shmem.join("é".repeat(36), 0, 2, Duration.ZERO));
            String here = "Here: PE 1 (process " + ProcessHandle.current().pid() + "). Not come: PE 0, PE 2";
            refused(ShmemException.class, "0.1 s. " + here, () -> Shmem.join(name, 1, 3, Duration.ofMillis(100)));
            IO.println("refused");
            IO.readln();
            try (Shmem _ = Shmem.join(name, 0, 2, Duration.ofDays(1_000_000))) {
                new Hello().main();
            }
        }

        private static void refused(Class<?> type, String words, Runnable call) {
            assertThatThrownBy(call::run).isInstanceOf(type).hasMessageContaining(words);
        }
    }

    /** PE 0 holds a lock until it is killed. The others each wait for it in their own way, beside a busy thread. */
    static final class Bereaved {
        void main() {
            Thread.ofPlatform().daemon().start(Programs::sleepForEver);
            try (Shmem shmem = Shmem.init()) {
                LongArray flag = shmem.allocLongs(1);
                GlobalLock lock = shmem.allocLock();
                if (shmem.myPe() == 0) {
                    lock.lock();
                }
                shmem.barrierAll();
                IO.println("ready");
                switch (shmem.myPe()) {
                    case 0 -> sleepForEver();
                    case 1 -> shmem.barrierAll();
                    case 2 -> lock.lock();
                    default -> flag.waitUntil(0, Cmp.EQ, 1);
                }
            }
        }
    }

    /** PE 2 dies. PE 0 then waits long for PE 1, in their own team and with a timeout. */
    static final class Survivors {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                LongArray flag = shmem.allocLongs(1);
                Team pair = shmem.world().splitStrided(0, 1, 2).orElse(null);
                shmem.barrierAll();
                if (pair == null) {
                    Runtime.getRuntime().halt(9);
                    return;
                }
                if (shmem.myPe() == 1) {
                    IO.readln();
                    assertThat(flag.waitUntil(0, Cmp.EQ, 1, Duration.ofMillis(400)))
                            .isFalse();
                }
                IO.println("sum " + pair.reduce(Op.SUM, 1));
            }
        }
    }

    /** PE 2 dies. PE 0 then waits long for room in the mailbox of PE 1. */
    static final class SlowConsumer {
        private static final int MESSAGES = 100;

        private int handled;

        void main() throws InterruptedException {
            try (Shmem shmem = Shmem.init()) {
                Mailbox mailbox = shmem.allocMailbox(_ -> handled++, 4096);
                shmem.barrierAll();
                switch (shmem.myPe()) {
                    case 0 -> produce(mailbox);
                    case 1 -> consume(mailbox);
                    default -> Runtime.getRuntime().halt(9);
                }
            }
        }

        private static void produce(Mailbox mailbox) {
            for (int i = 0; i < MESSAGES; i++) {
                mailbox.send(1, new byte[100], 0, 100);
            }
            mailbox.flush();
            assertThatThrownBy(() -> mailbox.send(2, new byte[100_000], 0, 100_000))
                    .isInstanceOf(DeadlockException.class)
                    .hasMessageContaining("PE 2 has died");
        }

        private void consume(Mailbox mailbox) throws InterruptedException {
            IO.readln();
            while (handled < MESSAGES) {
                Thread.sleep(250); // Long enough for the sender's wait to be inspected.
                assertThat(mailbox.receive(Duration.ofSeconds(20))).isPositive();
            }
        }
    }

    static final class Mistaken {
        void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                LongArray flag = shmem.allocLongs(args[0].equals("mismatch") ? 1 + shmem.myPe() : 1);
                flag.waitUntil(0, Cmp.EQ, 1);
            }
        }
    }

    /** PE 0 ends the job while one PE waits, and one sleeps and has a shutdown hook that never returns. */
    static final class Quitter {
        void main() {
            Shmem shmem = Shmem.init();
            if (shmem.myPe() == 2) {
                Runtime.getRuntime().addShutdownHook(new Thread(Programs::sleepForEver));
            }
            shmem.barrierAll();
            switch (shmem.myPe()) {
                case 0 -> shmem.globalExit(7);
                case 1 -> shmem.barrierAll();
                default -> sleepForEver();
            }
        }
    }

    /** PE 0 runs {@link Hello} in a child, through a shell that stays between them. */
    static final class Parent {
        void main() throws IOException, InterruptedException {
            try (Shmem shmem = Shmem.init()) {
                if (shmem.myPe() == 0) {
                    ProcessBuilder child = new ProcessBuilder("sh", "-c", "\"$@\"; exit", "sh");
                    Jvms.words(List.of(), Hello.class)
                            .forEach(word -> child.command().add(word.toString()));
                    assertThat(child.inheritIO().start().waitFor()).isZero();
                }
                new Hello().main();
            }
        }
    }
}
