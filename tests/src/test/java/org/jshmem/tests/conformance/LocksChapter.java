package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Pes.inBackground;
import static org.jshmem.tests.conformance.Pes.inThreads;
import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Pes.pause;
import static org.jshmem.tests.conformance.Pes.previous;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;
import org.jshmem.Cmp;
import org.jshmem.DeadlockException;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Effort;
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

    /** More give up than the queue can skip at once, with PEs that wait for good before, between and behind them. */
    @OnEveryJob
    void thoseWhoGiveUpLeaveTheLockToThoseWhoWait(Shmem shmem) throws InterruptedException {
        Lock lock = shmem.allocLock();
        RemoteLongs turns = shmem.allocLongs(1).on(0);
        if (shmem.myPe() == 0) {
            assertTrue(lock.tryLock(1, TimeUnit.DAYS));
        }
        shmem.barrierAll();
        List<CompletableFuture<Void>> patient = new ArrayList<>();
        for (int round = 0; round < 12; round++) {
            long start = System.nanoTime();
            assertFalse(lock.tryLock(2, TimeUnit.MILLISECONDS));
            assertTrue(System.nanoTime() - start >= 2_000_000);
            if (round % 6 == 0) {
                Executable take = round == 0 ? lock::lock : lock::lockInterruptibly;
                patient.add(inBackground(Thread.ofPlatform(), () -> {
                    assertDoesNotThrow(take);
                    turns.put(0, turns.get(0) + 1);
                    lock.unlock();
                }));
            }
        }
        shmem.barrierAll();
        if (shmem.myPe() == 0) {
            lock.unlock();
        }
        patient.forEach(CompletableFuture::join);
        shmem.barrierAll();

        assertEquals(2L * shmem.nPes(), turns.get(0));
        assertEquals(1, shmem.world().reduce(Op.SUM, lock.tryLock(0, TimeUnit.SECONDS) ? 1 : 0));
    }

    @OnEveryJob
    @SuppressWarnings("DistinctVarargsChecker") // Each wait is wanted twice.
    void anInterruptEndsAWaitThatAllowsIt(Shmem shmem) {
        GlobalLock lock = shmem.allocLock();
        List<Executable> waits = List.of(lock::lockInterruptibly, () -> lock.tryLock(1, TimeUnit.DAYS));
        for (Executable wait : waits) {
            Thread.currentThread().interrupt();
            assertThrows(InterruptedException.class, wait, "even if the lock is free");
        }
        shmem.barrierAll();
        boolean holds = lock.tryLock();
        shmem.barrierAll();
        List<Thread> threads = new CopyOnWriteArrayList<>();
        List<CompletableFuture<Void>> waiters = Stream.concat(waits.stream(), waits.stream())
                .map(wait -> inBackground(Thread.ofPlatform(), () -> {
                    threads.add(Thread.currentThread());
                    assertThrows(InterruptedException.class, wait);
                    assertFalse(Thread.interrupted());
                }))
                .toList();
        while (threads.size() < waiters.size() || !threads.stream().allMatch(LocksChapter::isAsleep)) {
            pause(1);
        }
        threads.forEach(Thread::interrupt);
        waiters.forEach(CompletableFuture::join);
        shmem.barrierAll();
        if (holds) {
            lock.unlock();
        }

        lock.lock();
        lock.unlock();
        refused(UnsupportedOperationException.class, lock::newCondition, "no conditions");
        lock.free();
    }

    /** The timeouts are about as long as a turn, so giving up often races with being served. */
    @OnEveryJob
    void waitsThatTimeOutAtRandomNeverShareOrLoseTheLock(Shmem shmem) {
        GlobalLock lock = shmem.allocLock();
        RemoteLongs counter = shmem.allocLongs(1).on(0);
        AtomicLong taken = new AtomicLong();
        inThreads(Thread.ofPlatform(), 3, thread -> {
            SplittableRandom random = new SplittableRandom(3L * shmem.myPe() + thread);
            for (int round = 0; round < Effort.rounds(Effort.of(1000, 20_000)); round++) {
                long nanos = 1L << random.nextInt(20);
                if (round % 16 == thread) {
                    lock.lock();
                } else if (!assertDoesNotThrow(() -> lock.tryLock(nanos, TimeUnit.NANOSECONDS))) {
                    continue;
                }
                counter.put(0, counter.get(0) + 1);
                taken.incrementAndGet();
                lock.unlock();
            }
        });

        assertEquals(shmem.world().reduce(Op.SUM, taken.get()), counter.get(0));
        assertEquals(1, shmem.world().reduce(Op.SUM, lock.tryLock() ? 1 : 0));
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
        List.<Executable>of(freed::lock, freed::lockInterruptibly, freed::tryLock, freed::unlock, freed::free)
                .forEach(use -> stale(use, "free"));
        locks.getLast().lock();
        locks.getLast().unlock();
        locks.getLast().free();
        assertEquals(0, shmem.heapUsed());
    }
}
