package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.job;

import java.util.concurrent.CountDownLatch;
import org.jshmem.Cmp;
import org.jshmem.DeadlockException;
import org.jshmem.IntArray;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Effort;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case has a job of its own, because a JVM that has ever run a virtual thread proves no such deadlock. */
class SleepingThreadTest {
    static final class LateWriter {
        void main(String[] args) throws InterruptedException {
            try (Shmem shmem = Shmem.init()) {
                IntArray flag = shmem.allocInts(1);
                try {
                    flag.waitUntil(0, Cmp.NE, 0);
                } catch (DeadlockException expected) {
                    IO.println("proved without the thread");
                }
                shmem.barrierAll();
                CountDownLatch written = new CountDownLatch(shmem.myPe() == 0 ? 1 : 0);
                if (shmem.myPe() == 0) {
                    Thread.Builder kind = args[0].equals("virtual")
                            ? Thread.ofVirtual()
                            : Thread.ofPlatform().daemon();
                    kind.start(() -> writeLate(flag, Long.parseLong(args[1]), written));
                }
                IO.println("woken by " + flag.waitUntil(0, Cmp.NE, 0));
                written.await();
            }
        }

        private static void writeLate(IntArray flag, long millis, CountDownLatch written) {
            try {
                Thread.sleep(millis);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            flag.on(0).put(0, 1);
            flag.on(1).put(0, 1);
            written.countDown();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"platform", "virtual"})
    void aSleepingThreadOfTheProgramMayYetWriteSoNoDeadlockIsClaimed(String kind) {
        assertThat(job("-n 2", LateWriter.class, kind, Effort.of(1500, 5000))
                        .run()
                        .assertStatus(0)
                        .lines())
                .containsExactlyInAnyOrder(
                        "proved without the thread", "proved without the thread", "woken by 1", "woken by 1");
    }
}
