package org.jshmem.tests.waits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.waits.Waiter.PLATFORM;
import static org.jshmem.tests.waits.Waiter.VIRTUAL;
import static org.jshmem.tests.waits.Waiter.await;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.Cmp;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Timeout;

/** Waiting threads cost nothing while they wait, however many they are. */
@Timeout(120)
class ManyWaitersTest {
    @ShmemTest(pes = 2)
    void tenThousandThreadsQueueForALockAndEachHasItAlone(Shmem shmem) {
        queueUp(shmem, VIRTUAL, 5000);
        queueUp(shmem, PLATFORM, 100);
    }

    private static void queueUp(Shmem shmem, ThreadFactory kind, int threads) {
        GlobalLock lock = shmem.allocLock();
        RemoteLongs count = shmem.allocLongs(1).on(0);
        if (shmem.myPe() == 0) {
            lock.lock();
        }
        shmem.barrierAll();
        List<Waiter> waiters = Stream.generate(() -> Waiter.start(kind, () -> {
                    lock.lock();
                    count.put(0, count.get(0) + 1);
                    lock.unlock();
                }))
                .limit(threads)
                .toList();
        // Only the first of a PE's waiters polls, a thousand times a second.
        await(() -> waiters.stream().filter(ManyWaitersTest::isAwake).count() <= 1);
        shmem.barrierAll();
        if (shmem.myPe() == 0) {
            lock.unlock();
        }
        waiters.forEach(Waiter::join);
        shmem.barrierAll();

        assertThat(count.get(0)).isEqualTo((long) threads * shmem.nPes());
    }

    @ShmemTest(pes = 2)
    void idleVirtualThreadsStopRunningAndAPlainPutStillWakesEach(Shmem shmem) {
        LongArray flags = shmem.allocLongs(100);
        List<Waiter> waiters = IntStream.range(0, 100)
                .mapToObj(index -> Waiter.waiting(VIRTUAL, () -> flags.waitUntil(index, Cmp.EQ, 1)))
                .toList();
        // Threads that polled for themselves would never leave their carriers alone for so long.
        await(() -> {
            long before = carrierNanos();
            Waiter.pause(200);
            return before > 0 && carrierNanos() == before;
        });
        assertThat(pollers()).isEqualTo(1);
        shmem.barrierAll();

        for (int index = 0; index < 100; index++) {
            flags.on(1 - shmem.myPe()).put(index, 1);
            waiters.get(index).join();
        }
        await(() -> pollers() == 0);
    }

    private static boolean isAwake(Waiter waiter) {
        return waiter.thread().getState() != Thread.State.TIMED_WAITING;
    }

    private static long carrierNanos() {
        return threads("ForkJoinPool-")
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId()))
                .sum();
    }

    private static long pollers() {
        return threads("jshmem-poller").count();
    }

    private static Stream<Thread> threads(String prefix) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith(prefix));
    }
}
