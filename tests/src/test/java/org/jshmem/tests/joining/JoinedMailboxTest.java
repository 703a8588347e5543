package org.jshmem.tests.joining;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.tests.joining.Jvms.java;

import java.time.Duration;
import java.util.List;
import org.jshmem.Cmp;
import org.jshmem.DeadlockException;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.RandomEnds;
import org.jshmem.tests.support.RandomEnds.End;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Mailboxes in jobs without a launcher, whose PEs die one by one and must report losses themselves. */
class JoinedMailboxTest {
    @RegisterExtension
    final Jvms jvms = new Jvms();

    @ParameterizedTest
    @EnumSource(names = {"EXIT", "HALT"})
    void everyMessageIsHandledDiscardedOrReported(End end) {
        for (int round = 0; round < Effort.of(1, 5); round++) {
            StringBuilder output = new StringBuilder();
            for (Running pe : jvms.startAll(3, RandomEnds.class, round, end, true)) {
                Outcome outcome = pe.await();
                output.append(outcome.out()).append(outcome.err());
            }

            new RandomEnds(round, end, true).verify(3, output.toString());

            assertThat(output).containsPattern("(?s)(discarded \\d.*){3}");
        }
    }

    @Test
    void aFeedThatTriesGoesOnWhenAConsumerIsKilled() {
        List<Running> job = jvms.startAll(3, Feed.class);
        Running victim = job.getLast();

        job.getFirst().until("the full consumer", () -> job.getFirst().out().contains("full"));
        victim.signal("KILL", victim.pid());

        job.get(0).await().assertStatus(0);
        job.get(1).await().assertStatus(0);
    }

    @Test
    void aJobOfOneThatExitsWithMessagesFailsUnlessItsOwnHookFinishes() {
        Running careless = jvms.start(java(Exiting.class));
        Running careful = jvms.start(java(Exiting.class, "hook"));

        assertThat(careless.await().assertStatus(1).err()).contains("1 message from PE 0 to PE 0", "Exiting.main");
        assertThat(careful.await().assertHealthy().lines()).containsExactly("handled");
    }

    static final class Feed {
        private int handled;

        void main() throws InterruptedException {
            try (Shmem shmem = Shmem.init()) {
                LongArray answered = shmem.allocLongs(1);
                Mailbox mailbox = shmem.allocMailbox(_ -> handled++, 4096);
                switch (shmem.myPe()) {
                    case 0 -> {
                        feed(shmem, mailbox);
                        answered.on(1).atomicSet(0, 1);
                    }
                    case 1 -> {
                        assertThat(mailbox.receive(Duration.ofMinutes(1))).isEqualTo(1);
                        assertThat(answered.waitUntil(0, Cmp.EQ, 1, Duration.ofMinutes(1)))
                                .isTrue();
                    }
                    default -> Programs.sleepForEver();
                }
            }
        }

        private void feed(Shmem shmem, Mailbox mailbox) throws InterruptedException {
            for (int frame = 0; frame < 15; frame++) {
                assertThat(mailbox.trySend(2, frame)).isTrue();
                mailbox.flush();
            }
            assertThat(mailbox.trySend(2, 0)).isTrue(); // Stays in its batch.
            IO.println("full");
            while (shmem.isAlive(2)) {
                Thread.sleep(10);
            }
            assertThat(mailbox.trySend(2, 0)).isFalse();
            assertThat(mailbox.trySend(1, 0)).isTrue();
            mailbox.flush();
            assertThat(mailbox.receive(Duration.ofMillis(150))).isZero();
            assertThatThrownBy(mailbox::receive)
                    .isInstanceOf(DeadlockException.class)
                    .hasMessageContaining("PE 2 has died");
            assertThat(handled).isZero();
        }
    }

    static final class Exiting {
        void main(String[] args) {
            Mailbox mailbox = Shmem.init().allocMailbox(_ -> IO.println("handled"));
            mailbox.send(0, 1);
            if (args.length > 0) {
                Runtime.getRuntime().addShutdownHook(new Thread(mailbox::finish));
            }
        }
    }
}
