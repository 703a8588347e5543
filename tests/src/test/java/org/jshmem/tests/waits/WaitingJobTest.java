package org.jshmem.tests.waits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.waits.Waiter.PLATFORM;
import static org.jshmem.tests.waits.Waiter.VIRTUAL;
import static org.jshmem.tests.waits.Waiter.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.consumer.RecordingStream;
import org.jshmem.Cmp;
import org.jshmem.DeadlockException;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.atomics.FutexWord;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Waits that need a job of their own: its JVMs exit, run out of memory, or must have no other threads. */
class WaitingJobTest {
    @Test
    void withNoMemoryToReportThemLongWaitsStillEndWell() {
        Outcome outcome = run(FullHeap.class, List.of("-n", 2, "-J-Xmx24m", "-J-XX:+UseSerialGC"));

        assertThat(outcome.assertHealthy().lines()).containsExactly("sums 2 200", "sums 2 200");
    }

    static final class FullHeap {
        private Object[] ballast;

        void main() throws InterruptedException {
            try (Shmem shmem = Shmem.init()) {
                LongArray flag = shmem.allocLongs(2);
                GlobalLock lock = shmem.allocLock();
                // Whether a PE ever wakes another is a matter of timing. The JDK needs memory to link that call, and
                // once more when it specialises the system call's handle, after 127 uses.
                for (int i = 0; i < 200; i++) {
                    FutexWord.arm(FutexWord.of(shmem.myPe()));
                    FutexWord.wake(FutexWord.of(shmem.myPe()));
                }
                // Links the calls, by waits too short to be reported. The JDK needs memory for that.
                for (int i = 0; i < 4; i++) {
                    flag.waitUntil(0, Cmp.NE, 0, Duration.ofMillis(60));
                    waitInEveryWay(shmem, flag, lock, 10, 2 * i + 1, false);
                    flag.set(0, 0);
                    shmem.barrierAll();
                }
                long sum = waitInEveryWay(shmem, flag, lock, 300, 100, shmem.myPe() == 1);
                IO.println("sums " + sum + " " + shmem.world().reduce(Op.SUM, 100L));
            }
        }

        private long waitInEveryWay(Shmem shmem, LongArray flag, GlobalLock lock, int millis, int step, boolean fill)
                throws InterruptedException {
            var other = flag.on(1 - shmem.myPe());
            if (shmem.myPe() == 0) {
                lock.lock();
            }
            shmem.barrierAll();
            for (int size = fill ? 1 << 16 : 0; size > 0; size /= 4) {
                try {
                    while (true) {
                        ballast = new Object[] {ballast, new byte[size - 1]};
                    }
                } catch (OutOfMemoryError e) {
                    // Smaller pieces may still fit.
                }
            }
            shmem.barrierAll();
            if (shmem.myPe() == 0) {
                Thread.sleep(millis);
                lock.unlock();
                Thread.sleep(millis);
                other.store(0, 1, shmem.storeCounter());
                Thread.sleep(millis);
                other.put(1, step);
                Thread.sleep(millis);
            } else {
                lock.lock();
                lock.unlock();
                shmem.storeCounter().await(8);
                flag.waitUntil(1, Cmp.EQ, step);
            }
            long sum = shmem.world().reduce(Op.SUM, 1L);
            ballast = null;
            return sum;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"exits", "closes and exits"})
    void aPeThatLeavesWithManyTicketsIsNamedThoughOtherThreadsLive(String how) {
        Outcome outcome = run(LostTickets.class, List.of("-n", 2), how);

        assertThat(outcome.assertHealthy().out()).containsAnyOf("PE 1 has exited", "a thread of PE 1 stopped waiting");
    }

    static final class LostTickets {
        void main(String[] args) {
            Shmem shmem = Shmem.init();
            GlobalLock lock = shmem.allocLock();
            long leaver = shmem.world().broadcast(ProcessHandle.current().pid(), 1);
            if (shmem.myPe() == 0) {
                lock.lock();
            }
            shmem.barrierAll();
            for (int ticket = 0; ticket < 20 * shmem.myPe(); ticket++) {
                Waiter.waiting(ticket % 2 == 0 ? PLATFORM : VIRTUAL, lock::lock);
            }
            shmem.barrierAll();
            if (shmem.myPe() == 1) {
                shmem.barrierAll();
                if (args[0].startsWith("closes")) {
                    shmem.close();
                    Waiter.pause(120); // Its threads are then still trying to give their tickets back.
                }
                Runtime.getRuntime().halt(0);
            }
            Waiter behind = Waiter.waiting(PLATFORM, lock::lock);
            shmem.barrierAll();
            await(() -> ProcessHandle.of(leaver).isEmpty());
            lock.unlock();
            IO.println(behind.failure().getMessage());
        }
    }

    @Test
    void aDeadlockNamesTheTimedWaitAndAFlightRecordersCallbackIsNoDeadlock() {
        Outcome outcome = run(Callback.class, List.of("-n", 1));

        assertThat(outcome.assertHealthy().out())
                .contains("signal handler", "shutdown hook", "waitUntil with a Duration", "woken by 1");
    }

    static final class Callback {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                LongArray flag = shmem.allocLongs(1);
                try {
                    flag.waitUntil(0, Cmp.NE, 0);
                } catch (DeadlockException e) {
                    IO.println(e.getMessage());
                }
                try (RecordingStream events = new RecordingStream()) {
                    var mine = flag.on(0);
                    events.onFlush(() -> {
                        LockSupport.parkNanos(500_000_000); // Longer than a proof takes.
                        mine.atomicSet(0, 1);
                    });
                    events.enable("jdk.CPULoad").withPeriod(Duration.ofMillis(100));
                    events.startAsync();
                    IO.println("woken by " + flag.waitUntil(0, Cmp.NE, 0));
                    System.out.flush();
                    System.exit(0); // Before the close, which a later callback would race with.
                }
            }
        }
    }

    @Test
    void anExitEndsTheJobThoughItsShutdownHookWaitsInABarrier() {
        Outcome outcome = run(FinalizingHook.class, List.of("-n", 2));

        assertThat(outcome.status()).as("%s", outcome).isIn(1, 3);
        assertThat(outcome.err()).contains("DeadlockException", "barrierAll", "waitUntil");
    }

    static final class FinalizingHook {
        void main() {
            Shmem shmem = Shmem.init();
            LongArray flag = shmem.allocLongs(1);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                shmem.barrierAll();
                shmem.close();
            }));
            if (shmem.myPe() == 1) {
                System.exit(3);
            }
            flag.waitUntil(0, Cmp.EQ, 1);
        }
    }

    private static Outcome run(Class<?> program, List<?> options, String... arguments) {
        String classPath = System.getProperty("java.class.path");
        return Command.shmemrun("--timeout", 60, options, "-cp", classPath, program.getName(), List.of(arguments))
                .run();
    }
}
