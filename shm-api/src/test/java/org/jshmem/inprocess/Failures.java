package org.jshmem.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.jshmem.DeadlockException;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.atomics.sync.Epoch;
import org.jshmem.atomics.sync.FlatRendezvous;
import org.jshmem.heap.Attachment;
import org.jshmem.internal.team.TeamSlots;

/** Programs in which something fails on the way to another host. */
final class Failures {
    private Failures() {}

    /** As when an init fails and is tried again: the host's arrivals must not go out while the neighbour is missing. */
    static void arriveTwice() {
        Attachment job = Attachment.get();
        if (job.pe() != 0) {
            return;
        }
        TeamSlots slots = new TeamSlots(job);
        var rendezvous =
                new FlatRendezvous(slots.allPes, slots.offsets(slots.allPes, TeamSlots.START_UP), 0, slots.worldHosts);
        Epoch closed = Epoch.begin(job.control(), 0);
        closed.close();
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> rendezvous.meet(closed, 0, 0, "init", null))
                    .hasMessageContaining("closed");
        }
        assertThat(InProcessTransport.mirrors).isZero();
    }

    static void closeWithoutConnection() {
        Shmem shmem = Shmem.init();
        LongArray array = shmem.allocLongs(1);
        InProcessTransport.failures = Integer.MAX_VALUE;

        assertThatThrownBy(shmem::close).hasMessageContaining("the connection is lost");

        assertThat(Shmem.isInitialized()).isFalse();
        assertThatThrownBy(() -> array.get(0)).hasMessageContaining("closed");
        Attachment job = Attachment.get();
        assertThat(job.control().pe(job.pe()).hasLeft(1)).isTrue();
    }

    /** PE 1 discards and PE 2 closes, so no credit bounds what PE 0's handler sends them. */
    static void sendToPesThatTakeNothing() {
        String gone = "jshmem.test.gone.";
        try (Shmem shmem = Shmem.init()) {
            Mailbox[] mailbox = new Mailbox[1];
            mailbox[0] = shmem.allocMailbox(_ -> {
                for (int i = 0; i < 1000; i++) {
                    mailbox[0].send(1, i);
                    mailbox[0].send(2, i);
                }
            });
            if (shmem.myPe() == 1) {
                mailbox[0].discard();
            } else if (shmem.myPe() == 0) {
                while (System.getProperty(gone + 1) == null || System.getProperty(gone + 2) == null) {
                    Thread.yield();
                }
                mailbox[0].send(0, 0);
                mailbox[0].flush();
                assertThat(mailbox[0].poll()).isOne();

                assertThat(InProcessTransport.posts).isLessThan(10);
                assertThatThrownBy(mailbox[0]::flush)
                        .isInstanceOf(DeadlockException.class)
                        .hasMessageContaining("1000 messages from PE 0 to PE 2");
            }
        }
        System.setProperty(gone + Attachment.get().pe(), "true"); // The PEs share a JVM, but no classes.
    }

    static void failInUnlock() {
        try (Shmem shmem = Shmem.init()) {
            GlobalLock lock = shmem.allocLock();
            if (shmem.myPe() == 0) {
                lock.lock();
                InProcessTransport.failures = 1;
                assertThatThrownBy(lock::unlock).hasMessageContaining("the connection is lost");
            }
            shmem.barrierAll();

            assertThatThrownBy(lock::lock).isInstanceOf(DeadlockException.class).hasMessageContaining("unusable");
            assertThatThrownBy(lock::tryLock)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("unusable");
            shmem.barrierAll();
        }
    }
}
