package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.List;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.RandomEnds;
import org.jshmem.tests.support.RandomEnds.End;
import org.jshmem.tests.support.TestHosts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A job whose messages are never handled fails, however its PEs end. */
class LostMessagesTest {
    private static final List<String> JAVA =
            List.of("-J-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"));

    @ParameterizedTest(name = "{0}")
    @CsvSource({"close, 1", "initAgain, 1", "fail, 7", "globalExit, 0"})
    void aLossGivesStatusOneUnlessTheJobHasAnother(String how, int status) {
        String err = Command.shmemrun("-n", 2, JAVA, Careless.class.getName(), how)
                .run()
                .assertStatus(status)
                .err();

        if (status == 1) {
            assertThat(err)
                    .containsOnlyOnce("2 messages from PE 0 to PE 1, in mailbox 1, allocated at")
                    .contains("Careless.main(LostMessagesTest.java:", "finish or free");
        } else {
            assertThat(err).doesNotContain("message");
        }
    }

    @Test
    void aPeThatReturnsFromMainWithoutClosingDeliversItsLastBatch() {
        Outcome job = Command.shmemrun("-n", 2, JAVA, Returning.class.getName()).run();

        assertThat(job.assertHealthy().lines()).containsExactly("handled 1000");
    }

    @ParameterizedTest
    @EnumSource(names = {"EXIT", "HALT"})
    void everyMessageIsHandledDiscardedOrReported(End end) {
        for (int round = 0; round < Effort.of(1, 6); round++) {
            verify(round, end, Command.shmemrun("-n", 3, JAVA, RandomEnds.class.getName(), round, end, false));
        }
    }

    @Test
    void soItIsAcrossHosts() throws IOException {
        assumeTrue(Effort.FULL, "only in a full run");
        try (TestHosts hosts = new TestHosts(2)) {
            for (int round = 0; round < 3; round++) {
                verify(
                        round,
                        End.EXIT,
                        hosts.shmemrun("host1:1,host2:2", JAVA, RandomEnds.class.getName(), round, End.EXIT, false));
            }
        }
    }

    private static void verify(int round, End end, Command command) {
        Outcome job = command.run();

        boolean isLoss = new RandomEnds(round, end, false).verify(3, job.out() + job.err());

        job.assertStatus(isLoss ? 1 : 0);
    }

    static final class Careless {
        void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                Mailbox mailbox = shmem.allocMailbox(_ -> {});
                if (shmem.myPe() == 0) {
                    mailbox.send(1, 0);
                    mailbox.flush();
                    mailbox.send(1, 0);
                }
                shmem.barrierAll();
                if (args[0].equals("globalExit")) {
                    shmem.globalExit(0);
                }
            }
            if (args[0].equals("initAgain")) {
                try (Shmem shmem = Shmem.init()) {
                    shmem.allocMailbox(_ -> {}).free();
                }
            } else if (args[0].equals("fail")) {
                System.exit(7);
            }
        }
    }

    /** The consumer exits inside its handler, in the middle of a batch's accounting. */
    static final class Returning {
        private int handled;

        void main() {
            Shmem shmem = Shmem.init();
            Mailbox mailbox = shmem.allocMailbox(_ -> {
                if (++handled == 1000) {
                    IO.println("handled " + handled);
                    System.exit(0);
                }
            });
            for (int i = 0; shmem.myPe() == 0 && i < 1000; i++) {
                mailbox.send(1, i);
            }
            while (shmem.myPe() == 1) {
                mailbox.receive();
            }
        }
    }
}
