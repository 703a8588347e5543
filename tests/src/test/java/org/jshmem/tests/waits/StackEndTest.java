package org.jshmem.tests.waits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.jshmem.tests.waits.Steps.assertToldOfPeOne;
import static org.jshmem.tests.waits.Steps.copyOfWorld;
import static org.jshmem.tests.waits.Steps.inTurn;
import static org.jshmem.tests.waits.Waiter.PLATFORM;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jshmem.Cmp;
import org.jshmem.DeadlockException;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Timeout;

/** Wherever the stack ends inside a call, the team or lock stays sound, or is refused on all PEs. */
@Timeout(90)
class StackEndTest {
    /** How many amounts of stack a call is tried with. They grow until the whole call fits. */
    private static final int DEPTHS = 60;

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
}
