package org.jshmem.tests.waits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.jshmem.tests.waits.Waiter.PLATFORM;
import static org.jshmem.tests.waits.Waiter.VIRTUAL;
import static org.jshmem.tests.waits.Waiter.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.Cmp;
import org.jshmem.CollectiveMismatchException;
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
    /** How many amounts of stack a call is tried with. They grow until the whole call fits. */
    private static final int DEPTHS = 60;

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

    @ShmemTest(pes = 2)
    void whereverTheStackEndsInACollectiveNoSumIsWrongAndNobodyHangs(Shmem shmem) {
        Waiter.pause(shmem.myPe() == 0 ? 200 : 0);
        shmem.world().reduce(Op.SUM, 1L); // A long wait, so that no class is first initialised at the stack's end.
        List<Team> teams =
                Stream.generate(() -> copyOfWorld(shmem)).limit(DEPTHS).toList();
        if (shmem.myPe() == 0) {
            List<Waiter> waiters = teams.stream()
                    .map(team -> Waiter.start(PLATFORM, () -> {
                        assertThat(team.reduce(Op.SUM, 1L)).isEqualTo(2);
                        assertThat(team.reduce(Op.SUM, 100L)).isEqualTo(200);
                    }))
                    .toList();
            for (Waiter waiter : waiters) {
                if (catchThrowable(waiter::join) != null) {
                    assertToldOfPeOne(waiter.failure());
                }
            }
        } else {
            int refused = 0;
            for (int depth = 0; depth < DEPTHS; depth++) {
                refused += sumsTwice(teams.get(depth), depth) ? 0 : 1;
            }
            assertThat(refused).isBetween(1, DEPTHS - 1);
        }
        shmem.barrierAll();
    }

    /** Tries the first sum again if it overflows. Returns false if the team is refused. */
    private static boolean sumsTwice(Team team, int depth) {
        long[] first = new long[1];
        try {
            if (Stack.overflows(spareFrames(depth), () -> first[0] = team.reduce(Op.SUM, 1L))) {
                first[0] = team.reduce(Op.SUM, 1L);
            }
        } catch (IllegalStateException e) {
            assertThat(e).hasMessageContainingAll("unusable", "StackOverflowError");
            return false;
        }
        assertThat(first[0]).isEqualTo(2);
        assertThat(team.reduce(Op.SUM, 100L)).isEqualTo(200);
        return true;
    }

    @ShmemTest(pes = 2)
    void whereverTheStackEndsInALocksCallTheLockIsSoundOrUnusableForAll(Shmem shmem) {
        List<GlobalLock> free = shmem.allocLocks(3 * DEPTHS);
        List<GlobalLock> held = shmem.allocLocks(DEPTHS + 1);
        LongArray asked = shmem.allocLongs(1);
        inTurn(shmem, () -> held.forEach(GlobalLock::lock), () -> {});
        if (shmem.myPe() == 0) {
            for (int i = 0; i < held.size(); i++) {
                asked.waitUntil(0, Cmp.GT, i);
                asked.waitUntil(0, Cmp.GT, i + 1, Duration.ofMillis(10));
                held.get(i).unlock();
            }
        } else {
            int overflows = 0;
            // The first has stack enough, so that no class is first initialised at its end.
            for (int depth = -1; depth < DEPTHS; depth++) {
                asked.on(0).atomicInc(0);
                overflows +=
                        takeAndUnlock(held.get(depth + 1), depth < 0 ? 2000 : spareFrames(depth), GlobalLock::lock);
            }
            for (int depth = 0; depth < DEPTHS; depth++) {
                overflows += takeAndUnlock(free.get(3 * depth), spareFrames(depth), GlobalLock::lock);
                overflows += takeAndUnlock(free.get(3 * depth + 1), spareFrames(depth), GlobalLock::tryLock);
                GlobalLock unlocked = free.get(3 * depth + 2);
                unlocked.lock();
                if (Stack.overflows(spareFrames(depth), unlocked::unlock)) {
                    unlockIfHeld(unlocked);
                }
            }
            assertThat(overflows).isBetween(3, 3 * DEPTHS - 1);
        }
        List<GlobalLock> all = Stream.concat(free.stream(), held.stream()).toList();
        int[] refusals = new int[all.size()];
        Runnable takeEach = () -> Arrays.setAll(refusals, i -> isRefused(all.get(i)) ? 1 : 0);
        shmem.barrierAll();
        inTurn(shmem, takeEach, takeEach);
        shmem.world().reduce(Op.SUM, refusals);
        assertThat(refusals).as("the PEs that were refused each lock").containsOnly(0, 2);
        all.forEach(GlobalLock::free);
    }

    private static boolean isRefused(GlobalLock lock) {
        try {
            lock.lock();
        } catch (DeadlockException e) {
            assertThat(e).hasMessageContainingAll("unusable", "allocate another");
            return true;
        }
        lock.unlock();
        return false;
    }

    /** Returns 1 if taking the lock overflowed. */
    private static int takeAndUnlock(GlobalLock lock, int spareFrames, Consumer<GlobalLock> take) {
        if (Stack.overflows(spareFrames, () -> take.accept(lock))) {
            unlockIfHeld(lock);
            return 1;
        }
        lock.unlock();
        return 0;
    }

    /** The stack may have ended before the lock changed hands, or after. */
    private static void unlockIfHeld(GlobalLock lock) {
        try {
            lock.unlock();
        } catch (IllegalMonitorStateException e) {
            assertThat(e).hasMessageContaining("does not hold");
        } catch (IllegalStateException e) {
            assertThat(e).hasMessageContainingAll("unusable", "StackOverflowError");
        }
    }

    /** Small steps at first, where the library has the least room to tidy up. */
    private static int spareFrames(int depth) {
        return depth + depth * depth * depth / 200;
    }

    private static void assertToldOfPeOne(Throwable thrown) {
        assertThat(thrown)
                .isInstanceOfAny(DeadlockException.class, CollectiveMismatchException.class)
                .hasMessageContainingAll("PE 1", "given up");
    }

    private static Team copyOfWorld(Shmem shmem) {
        return shmem.world().split(0, 0);
    }

    /** Each PE takes its step, if it has one, once those before it have taken theirs. */
    private static void inTurn(Shmem shmem, Runnable... steps) {
        for (int pe = 0; pe < steps.length; pe++) {
            if (pe == shmem.myPe()) {
                steps[pe].run();
            }
            shmem.barrierAll();
        }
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
