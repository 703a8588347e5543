package org.jshmem.tests.waits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.jshmem.tests.waits.Steps.assertToldOfPeOne;
import static org.jshmem.tests.waits.Steps.copyOfWorld;
import static org.jshmem.tests.waits.Steps.inTurn;
import static org.jshmem.tests.waits.Waiter.PLATFORM;
import static org.jshmem.tests.waits.Waiter.VIRTUAL;
import static org.jshmem.tests.waits.Waiter.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.Cmp;
import org.jshmem.DeadlockException;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.StoreCounter;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A wait that ends with an exception touches nothing afterwards, and leaves its team or lock sound or refused. */
@Timeout(90)
class FailedWaitTest {
    /** One of each thing to wait for. Two sessions that make it first have it at the same places. */
    private record Things(Team team, Team other, LongArray array, GlobalLock lock, StoreCounter counter) {
        Things(Shmem shmem) {
            this(
                    copyOfWorld(shmem),
                    copyOfWorld(shmem),
                    shmem.allocLongs(1024),
                    shmem.allocLock(),
                    shmem.allocStoreCounter());
        }
    }

    @ShmemTest(pes = {2, 3})
    void threadsThatWaitAtCloseThrowAndTouchNothingOfTheNextSession(Shmem first, @TempDir Path folder)
            throws IOException {
        first.close();
        for (ThreadFactory kind : List.of(PLATFORM, VIRTUAL)) {
            // Closed while they spin or sleep, and after they have come to be reported and polled for.
            for (int millis : new int[] {0, 200}) {
                List<Waiter> stale =
                        closeWithWaiters(kind, millis, folder.resolve(kind.equals(VIRTUAL) + "-" + millis));
                try (Shmem shmem = Shmem.init()) {
                    useAllThatTheyWaitedFor(shmem, stale);
                }
            }
        }
    }

    private static List<Waiter> closeWithWaiters(ThreadFactory kind, int millis, Path closed) throws IOException {
        Shmem shmem = Shmem.init();
        Things old = new Things(shmem);
        if (shmem.myPe() == 0) {
            old.lock.lock();
        }
        shmem.barrierAll();
        if (shmem.myPe() != 1) {
            await(() -> Files.exists(closed));
            shmem.close();
            return List.of();
        }
        List<Waiter> waiters = Stream.<Runnable>of(
                        () -> old.team.reduce(Op.SUM, old.array),
                        () -> old.other.reduce(Op.SUM, new long[100_000]),
                        () -> shmem.allocLongs(1),
                        old.lock::lock,
                        old.lock::lock,
                        () -> old.counter.await(8),
                        () -> shmem.storeCounter().await(8),
                        () -> old.array.waitUntil(0, Cmp.NE, 0),
                        () -> old.array.waitUntil(0, Cmp.NE, 0, Duration.ofDays(1)),
                        () -> old.array.watch(Cmp.NE, 0).waitAny())
                .map(call -> Waiter.waiting(kind, call))
                .toList();
        Waiter.pause(millis);
        shmem.close();
        Files.createFile(closed);
        return waiters;
    }

    private static void useAllThatTheyWaitedFor(Shmem shmem, List<Waiter> stale) {
        Things fresh = new Things(shmem);
        fresh.array.fill(1);
        fresh.array.on(shmem.myPe()).store(0, 1, fresh.counter);
        fresh.array.on(shmem.myPe()).store(0, 1, shmem.storeCounter());
        fresh.team.reduce(Op.SUM, fresh.array);
        fresh.lock.lock();
        fresh.lock.unlock();

        for (Waiter waiter : stale) {
            assertThat(waiter.failure())
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("closed");
        }
        assertThat(fresh.other.reduce(Op.SUM, 1L)).isEqualTo(shmem.nPes());
        assertThat(fresh.array.toArray()).containsOnly(shmem.nPes());
        assertThat(fresh.counter.received()).isEqualTo(8);
        assertThat(shmem.storeCounter().received()).isEqualTo(8);
        assertThat(shmem.myPe() != 0 || fresh.lock.tryLock()).isTrue();
    }

    @ShmemTest(pes = 2)
    void aHandlerThatRunsAtCloseSendsNothingIntoTheNextSession(Shmem first) {
        Semaphore entered = new Semaphore(0);
        Semaphore mayReturn = new Semaphore(0);
        Mailbox mailbox = first.allocMailbox(
                message -> {
                    message.mailbox().discard();
                    message.mailbox().send(1 - first.myPe(), -1);
                    entered.release();
                    mayReturn.acquireUninterruptibly();
                },
                4096);
        Waiter receiver = Waiter.start(PLATFORM, () -> {
            mailbox.send(first.myPe(), 0);
            mailbox.receive();
        });
        entered.acquireUninterruptibly();
        first.close();

        try (Shmem shmem = Shmem.init()) {
            LongArray successor = shmem.allocLongs(4096);
            mayReturn.release();
            Throwable failure = catchThrowable(receiver::join);
            shmem.barrierAll();

            assertThat(successor.toArray()).containsOnly(0);
            assertThat(failure)
                    .cause()
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("closed");
        }
    }

    @ShmemTest(pes = 3)
    void aTicketAtTheEndOfTheQueueIsWithdrawnAndOneInTheMiddleMakesTheLockUnusable(Shmem shmem) {
        GlobalLock sound = shmem.allocLock();
        GlobalLock spoiled = shmem.allocLock();
        LongArray closed = shmem.allocLongs(1);
        Team rest = shmem.world().split(shmem.myPe() == 1 ? 1 : 0, 0);
        var tell = closed.on(0).segment(); // It outlasts the close.
        List<Waiter> waiters = new ArrayList<>();
        inTurn(
                shmem,
                () -> List.of(sound, spoiled).forEach(GlobalLock::lock),
                () -> List.of(sound, spoiled).forEach(lock -> waiters.add(Waiter.waiting(PLATFORM, lock::lock))),
                () -> IntStream.range(0, 3).forEach(_ -> waiters.add(Waiter.waiting(PLATFORM, spoiled::lock))));
        if (shmem.myPe() == 1) {
            shmem.close();
            waiters.forEach(waiter -> assertThat(waiter.failure()).hasMessageContaining("closed"));
            tell.fill((byte) 1);
            return;
        }
        if (shmem.myPe() == 0) {
            closed.waitUntil(0, Cmp.NE, 0, Duration.ofMinutes(1));
            sound.unlock();
            spoiled.unlock();
            assertThat(sound.tryLock()).isTrue();
        }
        for (Waiter waiter : waiters) {
            assertThat(waiter.failure())
                    .isInstanceOf(DeadlockException.class)
                    .hasMessageContainingAll("unusable", "PE 1");
        }
        rest.barrier();
        assertThatThrownBy(spoiled::tryLock)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("unusable", "PE 1", "allocate another");
    }

    @ShmemTest(pes = {2, 3})
    void anErrorInACollectiveMakesThatTeamUnusableAndItsOtherMembersAreTold(Shmem shmem) {
        Team team = copyOfWorld(shmem);
        Runnable sum = () -> assertThat(team.reduce(Op.SUM, 1L)).isEqualTo(shmem.nPes());
        if (shmem.myPe() == 1) {
            Waiter waiter = doomed(sum);
            shmem.barrierAll();
            assertThat(waiter.failure()).isInstanceOf(Injected.class);
            assertThatThrownBy(sum::run)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContainingAll("unusable", Injected.class.getName());
        } else {
            shmem.barrierAll();
            assertToldOfPeOne(catchThrowable(() -> {
                sum.run(); // PE 1 has brought its part, so this one may yet succeed.
                team.reduce(Op.SUM, 100L);
            }));
        }
        assertThat(shmem.world().reduce(Op.SUM, 1L)).isEqualTo(shmem.nPes());
    }

    @ShmemTest(pes = {2, 3})
    void anErrorInAnyOtherWaitPassesTheLockOnAndTakesNoBytes(Shmem shmem) {
        Things things = new Things(shmem);
        List<Runnable> waits = List.of(
                () -> things.counter.await(8),
                () -> things.array.waitUntil(0, Cmp.EQ, 1),
                () -> things.array.watch(Cmp.EQ, 1).waitAny(),
                things.lock::lock);
        List<Waiter> waiters = new ArrayList<>();
        inTurn(shmem, things.lock::lock, () -> waits.forEach(wait -> waiters.add(doomed(wait))), () -> {});
        if (shmem.myPe() == 0) {
            things.array.on(1).store(0, 1, things.counter);
            things.lock.unlock();
        }

        waiters.forEach(waiter -> assertThat(waiter.failure()).isInstanceOf(Injected.class));
        if (shmem.myPe() == 1) {
            assertThat(things.counter.received()).isEqualTo(8);
            waits.forEach(Runnable::run);
        } else {
            things.lock.lock();
        }
        things.lock.unlock();
        things.lock.free();
    }

    /** Starts a wait that ends with an error: a wait takes the interrupt flag, and sets it again as it ends. */
    private static Waiter doomed(Runnable wait) {
        Waiter waiter = Waiter.waiting(Doomed::new, wait);
        await(() -> !waiter.thread().isInterrupted());
        return waiter;
    }

    private static final class Doomed extends Thread {
        Doomed(Runnable task) {
            super(task);
            setDaemon(true);
            super.interrupt();
        }

        @Override
        public void interrupt() {
            // Loading a class may set the flag again too.
            if (!StackWalker.getInstance()
                    .walk(frames -> frames.skip(1).findFirst().orElseThrow().getClassName())
                    .startsWith("java.")) {
                throw new Injected();
            }
            super.interrupt();
        }
    }

    private static final class Injected extends Error {
        private static final long serialVersionUID = 1;
    }
}
