package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Pes.inBackground;
import static org.jshmem.tests.conformance.Pes.inThreads;
import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Pes.pause;
import static org.jshmem.tests.conformance.Pes.previous;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jshmem.Cmp;
import org.jshmem.DeadlockException;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.junit.jupiter.api.function.Executable;

/** Distributed locks. {@link OrderingChapter} has their mutual exclusion under load. */
abstract class LocksChapter {
    @OnEveryJob
    void exactlyOneTryWinsAndTheFailedOnesLeaveNoTrace(Shmem shmem) {
        GlobalLock lock = shmem.allocLock();
        for (int round = 0; round < 300; round++) {
            boolean won = lock.tryLock();
            assertEquals(1, shmem.world().reduce(Op.SUM, won ? 1 : 0));
            if (won) {
                lock.unlock();
            }
            shmem.barrierAll();
        }
    }

    @OnEveryJob
    void locksAreIndependent(Shmem shmem) {
        List<GlobalLock> locks = shmem.allocLocks(3000);
        assertEquals(3000, locks.size());
        for (int i = shmem.myPe(); i < locks.size(); i += shmem.nPes()) {
            assertTrue(locks.get(i).tryLock(), "lock " + i);
        }
        shmem.barrierAll();
        assertTrue(locks.stream().noneMatch(GlobalLock::tryLock));
        assertEquals(List.of(), shmem.allocLocks(0));
        illegal(() -> shmem.allocLocks(-2), "allocLocks", "-2");
    }

    @OnEveryJob
    void theHolderIsAThreadAndMayNotLockAgain(Shmem shmem) {
        GlobalLock lock = shmem.allocLock();
        refused(IllegalMonitorStateException.class, lock::unlock, "unlock");
        lock.lock();
        assertFalse(lock.tryLock());
        refused(DeadlockException.class, lock::lock, "lock");
        inThreads(Thread.ofPlatform(), 1, thread -> {
            assertFalse(lock.tryLock());
            refused(IllegalMonitorStateException.class, lock::unlock, "unlock");
        });
        lock.unlock();
        refused(IllegalMonitorStateException.class, lock::unlock, "unlock");
    }

    /** Each PE lets the next one ask only once it sleeps in the queue itself. PE 0 unlocks, and asks again at once. */
    @WithPeers
    void waitersAreServedInOrderOfArrival(Shmem shmem) {
        GlobalLock lock = shmem.allocLock();
        LongArray go = shmem.allocLongs(1);
        RemoteLongs turns = shmem.allocLongs(1).on(0);
        if (shmem.myPe() == 0) {
            lock.lock();
            go.on(1).put(0, 1);
            go.waitUntil(0, Cmp.EQ, 1);
            lock.unlock();
            takeTurn(lock, turns, previous(shmem));
        } else {
            go.waitUntil(0, Cmp.EQ, 1);
            CompletableFuture<Thread> waiter = new CompletableFuture<>();
            CompletableFuture<Void> turn = inBackground(Thread.ofPlatform(), () -> {
                waiter.complete(Thread.currentThread());
                takeTurn(lock, turns, previous(shmem));
            });
            while (!turn.isDone() && !isAsleep(waiter.join())) {
                pause(1);
            }
            go.on(next(shmem)).put(0, 1);
            turn.join();
        }
    }

    private static void takeTurn(GlobalLock lock, RemoteLongs turns, long expected) {
        lock.lock();
        long turn = turns.atomicFetchInc(0);
        lock.unlock();
        assertEquals(expected, turn);
    }

    /** A thread in a futex counts as runnable, so only its stack tells. */
    private static boolean isAsleep(Thread thread) {
        return Stream.of(thread.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("sleep"));
    }

    @OnEveryJob
    void aFreedLockIsRefusedAndItsNeighboursLiveOn(Shmem shmem) {
        List<GlobalLock> locks = shmem.allocLocks(2);
        GlobalLock freed = locks.getFirst();
        freed.free();
        List.<Executable>of(freed::lock, freed::tryLock, freed::unlock, freed::free)
                .forEach(use -> stale(use, "free"));
        locks.getLast().lock();
        locks.getLast().unlock();
        locks.getLast().free();
        assertEquals(0, shmem.heapUsed());
    }
}
