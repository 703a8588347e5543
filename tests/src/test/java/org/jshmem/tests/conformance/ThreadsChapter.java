package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Pes.inThreads;
import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Pes.pause;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.jshmem.ByteArray;
import org.jshmem.Cmp;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.StoreCounter;
import org.jshmem.Team;
import org.jshmem.tests.support.Effort;

/** Thread support, on platform and on virtual threads. */
abstract class ThreadsChapter {
    private static List<Thread.Builder> kinds() {
        return List.of(Thread.ofPlatform(), Thread.ofVirtual());
    }

    @OnEveryJob
    void threadsNestTheirOwnInitAndShareALock(Shmem shmem) {
        int additions = Math.max(20, Effort.rounds(Effort.of(250, 1000)));
        GlobalLock lock = shmem.allocLock();
        for (Thread.Builder kind : kinds()) {
            RemoteLongs sum = shmem.allocLongs(1).on(0);
            inThreads(kind, 4, thread -> {
                try (Shmem own = Shmem.init()) {
                    for (int i = 0; i < additions; i++) {
                        lock.lock();
                        sum.put(0, sum.get(0) + 1);
                        lock.unlock();
                    }
                    own.quiet();
                }
            });
            shmem.barrierAll();
            assertEquals(4L * additions * shmem.nPes(), sum.get(0));
        }
    }

    @OnEveryJob
    void collectivesOnDifferentTeamsRunAtOnce(Shmem shmem) {
        List<Team> teams = List.of(shmem.world(), Pes.secondWorld(shmem), Pes.reversed(shmem));
        List<ByteArray> arenas = teams.stream()
                .map(team -> shmem.allocBytes(Collective.ARENA_BYTES))
                .toList();
        Collective.Kind[] calls = Collective.Kind.values();
        for (Thread.Builder kind : kinds()) {
            inThreads(kind, teams.size(), thread -> {
                for (int round = 0; round < Effort.of(70, 2000); round++) {
                    Team team = round % 5 == 0 ? teams.get(thread).split(0, 0) : teams.get(thread);
                    new Collective(calls[round % calls.length], Type.LONG, Op.SUM, round % 100, round * 3L + thread)
                            .check(team, arenas.get(thread));
                    if (round % 5 == 0) {
                        team.destroy();
                    }
                }
            });
        }
    }

    /** Neither call can end until PE 0 has seen one refused, because the other PEs come only then. */
    @WithPeers
    void aSecondCollectiveOnOneTeamIsRefusedAndTheFirstGoesOn(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        AtomicInteger refusals = new AtomicInteger();
        if (shmem.myPe() == 0) {
            inThreads(Thread.ofPlatform(), 2, thread -> {
                try {
                    assertEquals(shmem.nPes(), team.reduce(Op.SUM, 1L));
                } catch (IllegalStateException e) {
                    refusals.addAndGet(e.getMessage().contains("reduce") ? 1 : 100);
                    shmem.barrierAll();
                }
            });
            assertEquals(1, refusals.get());
        } else {
            shmem.barrierAll();
            assertEquals(shmem.nPes(), team.reduce(Op.SUM, 1L));
        }
    }

    /** The thread that ends all the waits starts last, and needs a carrier too. */
    @OnEveryJob
    void waitingVirtualThreadsDoNotKeepTheirCarriers(Shmem shmem) {
        int waiters = 4
                        * (int) shmem.world()
                                .reduce(Op.MAX, (long) Runtime.getRuntime().availableProcessors())
                + 20;
        LongArray flag = shmem.allocLongs(1);
        GlobalLock lock = shmem.allocLocks(shmem.nPes()).get(shmem.myPe());
        StoreCounter counter = shmem.storeCounter();
        CountDownLatch started = new CountDownLatch(3 * waiters);
        AtomicInteger served = new AtomicInteger();
        inThreads(Thread.ofVirtual(), 3 * waiters + 1, thread -> {
            if (thread == 3 * waiters) {
                lock.lock();
                while (started.getCount() > 0) {
                    pause(1);
                }
                shmem.barrierAll();
                for (int i = 0; i < waiters; i++) {
                    flag.on(next(shmem)).store(0, 1L, counter);
                }
                lock.unlock();
                return;
            }
            started.countDown();
            if (thread % 3 == 0) {
                counter.await(Long.BYTES);
            } else if (thread % 3 == 1) {
                flag.waitUntil(0, Cmp.EQ, 1);
            } else {
                lock.lock();
                pause(1);
                lock.unlock();
            }
            served.incrementAndGet();
        });
        assertEquals(3 * waiters, served.get());
        assertEquals(0, counter.received());
    }
}
