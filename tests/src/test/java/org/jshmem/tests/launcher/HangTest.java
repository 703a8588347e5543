package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.awaitReady;
import static org.jshmem.tests.launcher.Jobs.endsPromptly;
import static org.jshmem.tests.launcher.Jobs.job;
import static org.jshmem.tests.launcher.Jobs.pidOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.Cmp;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.jshmem.tests.support.Timeouts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job that can no longer go on says why and ends. One that is only slow is left alone. */
class HangTest {
    @Test
    void aPeThatSkipsABarrierIsNamed() {
        Outcome outcome = endsPromptly(job(Skipper.class), 4).assertStatus(1);

        assertThat(outcome.err()).containsOnlyOnce("DeadlockException:").contains("barrierAll", "PE 1");
    }

    static final class Skipper {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                Programs.ready(shmem);
                if (shmem.myPe() != 1) {
                    shmem.barrierAll();
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"call, allocLongs, barrierAll", "length, allocLongs, 10", "root, broadcast, PE 3"})
    void pesThatDisagreeOnACollectiveAreShownWithTheirCalls(String difference, String call, String detail) {
        Outcome outcome = endsPromptly(job(Disagreement.class, difference), 4).assertStatus(1);

        assertThat(outcome.err())
                .containsOnlyOnce("CollectiveMismatchException:")
                .contains(call, detail);
        assertThat(outcome.out()).doesNotContain("changed");
    }

    static final class Disagreement {
        void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                LongArray source = shmem.allocLongs(1);
                LongArray dest = shmem.allocLongs(1);
                source.set(0, 7);
                Programs.ready(shmem);
                try {
                    disagree(shmem, args[0], dest, source);
                } finally {
                    System.out.println(dest.get(0) == 0 ? "intact" : "changed");
                }
            }
        }

        private static void disagree(Shmem shmem, String difference, LongArray dest, LongArray source) {
            if (difference.equals("root")) {
                shmem.world().broadcast(dest, source, shmem.myPe() == 3 ? 1 : 0);
            } else if (difference.equals("length")) {
                shmem.allocLongs(10L + shmem.myPe());
            } else if (shmem.myPe() == 0) {
                shmem.allocLongs(8);
            } else {
                shmem.barrierAll();
            }
        }
    }

    @Test
    void aLockWhoseHolderHasExitedIsADeadlock() {
        Outcome outcome = endsPromptly(job("-n 2", LostLock.class), 2).assertStatus(1);

        assertThat(outcome.err()).contains("PE 0 threw org.jshmem.DeadlockException", "lock", "PE 1");
    }

    static final class LostLock {
        void main() {
            Shmem shmem = Shmem.init();
            GlobalLock lock = shmem.allocLock();
            if (shmem.myPe() == 1) {
                lock.lock();
            }
            Programs.ready(shmem);
            if (shmem.myPe() == 0) {
                lock.lock();
            }
        }
    }

    @Test
    void aPeThatExitedInALocksQueueIsNamedThoughOtherThreadsLive() {
        Outcome outcome = endsPromptly(job("-n 2", LostTicket.class), 2).assertStatus(1);

        assertThat(outcome.err()).contains("PE 0 threw org.jshmem.DeadlockException", "PE 1 has exited");
    }

    static final class LostTicket {
        void main() {
            Shmem shmem = Shmem.init();
            GlobalLock lock = shmem.allocLock();
            if (shmem.myPe() == 0) {
                Thread.ofPlatform().daemon().start(Programs::sleepForEver);
                lock.lock();
            }
            long other = shmem.world().broadcast(ProcessHandle.current().pid(), 1);
            Programs.ready(shmem);
            if (shmem.myPe() == 1) {
                // A virtual thread parks, which shows that it has joined the queue.
                Thread waiter = Thread.startVirtualThread(lock::lock);
                Programs.await(() -> waiter.getState() == Thread.State.TIMED_WAITING);
            } else {
                Programs.await(() -> ProcessHandle.of(other).isEmpty());
                lock.unlock();
                lock.lock();
            }
        }
    }

    @Test
    void aThreadWhoseTurnComesAfterCloseThrowsAndPassesTheLockOn(@TempDir Path folder) {
        Outcome outcome = job("-n 2 --timeout 30", LateTurn.class, folder.resolve("closed"))
                .run();

        assertThat(outcome.assertHealthy().lines()).containsExactlyInAnyOrder("refused", "locked again");
    }

    static final class LateTurn {
        void main(String[] args) throws IOException, InterruptedException {
            Path closed = Path.of(args[0]);
            Shmem shmem = Shmem.init();
            GlobalLock lock = shmem.allocLock();
            if (shmem.myPe() == 0) {
                lock.lock();
                shmem.barrierAll();
                Programs.await(() -> Files.exists(closed));
                lock.unlock();
                Programs.await(lock::tryLock);
                System.out.println("locked again");
                return;
            }
            shmem.barrierAll();
            Thread waiter = Thread.startVirtualThread(() -> {
                try {
                    lock.lock();
                } catch (IllegalStateException e) {
                    System.out.println("refused");
                }
            });
            Programs.await(() -> waiter.getState() == Thread.State.TIMED_WAITING);
            shmem.close();
            Files.createFile(closed);
            waiter.join();
        }
    }

    @Test
    void aWaitThatNobodyIsLeftToEndIsADeadlock() {
        Outcome outcome = endsPromptly(job("-n 2", LoneWaiter.class, 0), 2).assertStatus(1);

        assertThat(outcome.err()).contains("DeadlockException", "waitUntil", "5", "42");
    }

    @Test
    void aWaitThatAnotherThreadEndsGetsOneWarningAtMost() {
        Outcome outcome = job("-n 2", LoneWaiter.class, Effort.of(13, 15)).run().assertStatus(0);

        assertThat(outcome.out()).contains("got 42");
        assertThat(outcome.err())
                .startsWith("shmemrun: warning: every PE has been waiting for 10 s")
                .containsOnlyOnce("shmemrun:")
                .contains("waitUntil", "PE 1: exited");
    }

    static final class LoneWaiter {
        void main(String[] args) {
            Shmem shmem = Shmem.init();
            LongArray words = shmem.allocLongs(8);
            Duration delay = Duration.ofSeconds(Integer.parseInt(args[0]));
            Programs.ready(shmem);
            if (shmem.myPe() == 0) {
                if (delay.isPositive()) {
                    Thread.ofPlatform().name("jshmem-worker").start(() -> {
                        LockSupport.parkNanos(delay.toNanos());
                        words.on(0).put(5, 42);
                    });
                }
                System.out.println("got " + words.waitUntil(5, Cmp.EQ, 42));
            }
        }
    }

    @Test
    void aThreadWithTheNameOfOneOfTheJvmsCanEndAWait() {
        List<String> names = List.of(
                "Finalizer",
                "Common-Cleaner",
                "Signal Dispatcher",
                "JFR Periodic Tasks",
                "jshmem-flusher",
                "DestroyJavaVM");

        assertThat(job("-n 1", Namesakes.class, names.toArray())
                        .run()
                        .assertHealthy()
                        .lines())
                .isEqualTo(names);
    }

    /** An idle pool's thread has only the JDK's frames. */
    static final class Namesakes {
        void main(String[] names) {
            try (Shmem shmem = Shmem.init();
                    var pool = Executors.newSingleThreadScheduledExecutor()) {
                LongArray flags = shmem.allocLongs(names.length);
                for (int i = 0; i < names.length; i++) {
                    int index = i;
                    pool.execute(() -> Thread.currentThread().setName(names[index]));
                    var _ = pool.schedule(() -> flags.on(0).atomicSet(index, 1), 600, TimeUnit.MILLISECONDS);
                    flags.waitUntil(index, Cmp.EQ, 1);
                    System.out.println(names[index]);
                }
            }
        }
    }

    @Test
    void aPeThatLingersAfterMainIsShownWithTheThreadThatKeepsIt() throws IOException {
        try (Running job = job("-n 2", Lingerer.class).interactive().start()) {
            for (String keeper : List.of("\"forgotten pool\" keeps", "\"slow hook\"")) {
                job.until(
                        keeper,
                        () -> status(job.pid())
                                .out()
                                .matches("(?s).*PE 0: [^\n]*main has returned, but the thread " + keeper + ".*"));
                job.type("\n");
            }
            job.await().assertHealthy();
        }
    }

    static final class Lingerer {
        void main() {
            Shmem.init().close();
            Runtime.getRuntime().addShutdownHook(new Thread(IO::readln, "slow hook"));
            new Thread(IO::readln, "forgotten pool").start();
        }
    }

    @Test
    void pesThatAllWaitForEachOtherGetOneReport() {
        Outcome outcome = endsPromptly(job("-n 3", Standoff.class), 3).assertStatus(1);

        assertThat(outcome.err())
                .containsOnlyOnce("DeadlockException:")
                .contains("waitUntil", "barrierAll", "HangTest.java:");
    }

    static final class Standoff {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                LongArray flag = shmem.allocLongs(1);
                Programs.ready(shmem);
                if (shmem.myPe() == 0) {
                    flag.waitUntil(0, Cmp.NE, 0);
                }
                shmem.barrierAll();
            }
        }
    }

    @Test
    void aPeThatIsLateOrStoppedIsWaitedForInSilence() throws IOException, InterruptedException {
        try (Running job = job(Programs.Straggler.class)
                .interactive()
                .limit(Duration.ofMinutes(3))
                .start()) {
            awaitReady(job, 4);
            Thread.sleep(Duration.ofSeconds(Effort.of(2, 60)));
            job.signal("STOP", pidOf(job, 0));
            job.type("go\n");
            Thread.sleep(Duration.ofSeconds(Effort.of(2, 20)));
            job.signal("CONT", pidOf(job, 0));

            job.await().assertHealthy();
        }
    }

    @Test
    void theCopyOfAPeThatHasExitedCanStillBeRead() {
        Outcome outcome = job(EarlyLeaver.class, Effort.of(2, 10)).run().assertHealthy();

        assertThat(outcome.lines()).containsExactly("101 5", "101 5", "101 5");
    }

    static final class EarlyLeaver {
        void main(String[] args) throws InterruptedException {
            try (Shmem shmem = Shmem.init()) {
                LongArray value = shmem.allocLongs(1);
                value.set(0, 100L + shmem.myPe());
                Team rest = shmem.world().split(shmem.myPe() == 1 ? 1 : 0, 0);
                shmem.barrierAll();
                if (shmem.myPe() != 1) {
                    Thread.sleep(Duration.ofSeconds(Integer.parseInt(args[0])));
                    System.out.println(value.on(1).get(0) + " " + rest.reduce(Op.SUM, (long) shmem.myPe()));
                }
            }
        }
    }

    @Test
    void aTimeoutReportsWhoWaitsForWhom() {
        Outcome outcome = Timeouts.longEnough(
                seconds -> job("-n 4 --timeout " + seconds, Programs.Straggler.class)
                        .limit(Running.PROMPTLY.plusSeconds(seconds))
                        .run(),
                timedOut -> timedOut.err().contains("PEs 1-3: barrierAll"));

        assertThat(outcome.assertStatus(124).err())
                .startsWith("shmemrun: timeout")
                .contains("PE 0: running")
                .containsPattern("PEs 1-3: .*barrierAll.*PE 0");
    }

    @Test
    void theStatusOfALiveJobShowsEachWaitAndTheHeap() throws IOException {
        try (Running job = job("-n 3", Programs.Straggler.class).interactive().start()) {
            awaitReady(job, 3);
            job.until("two waits", () -> Jobs.count(status(job.pid()).out(), "barrierAll") == 2);

            assertThat(status(job.pid()).assertHealthy().out())
                    .contains("PE 0: heap 1048576 bytes (1 MiB); running")
                    .containsPattern("PE 2: .*for [0-9.]+ s .*barrierAll.*Programs.java:");
            job.type("go\n");
            job.await().assertHealthy();
        }
    }

    @Test
    void theStatusOfAProcessWithNoJobIsRefused() throws IOException {
        Process other = new ProcessBuilder("sleep", "60").start();
        try {
            assertThat(status(other.pid()).assertStatus(1).err()).contains("process " + other.pid() + " runs no job");
        } finally {
            other.destroyForcibly();
        }
    }

    private static Outcome status(long pid) {
        return Command.shmemrun("--status", pid).run();
    }
}
