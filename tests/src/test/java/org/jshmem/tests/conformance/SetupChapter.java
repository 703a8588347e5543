package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Pes.firstPes;
import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Pes.pause;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.Cmp;
import org.jshmem.Context;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.StoreCounter;
import org.jshmem.Team;
import org.jshmem.WaitSet;
import org.junit.jupiter.api.function.Executable;

/** Setup, exit and query. The extension opens the outermost handle, so closing that one ends the library. */
abstract class SetupChapter {
    @OnEveryJob
    void pesAreNumberedFromZeroWithoutGaps(Shmem shmem) {
        assertArrayEquals(
                IntStream.range(0, shmem.nPes()).toArray(), shmem.world().fcollect(shmem.myPe()));
    }

    @OnEveryJob
    void everyPeIsAProcessOfItsOwn(Shmem shmem) {
        long[] pids = shmem.world().fcollect(ProcessHandle.current().pid());
        assertEquals(shmem.nPes(), LongStream.of(pids).distinct().count());
    }

    @OnEveryJob
    void theLibraryNamesItselfAndTheStandard(Shmem shmem) {
        assertTrue(Shmem.name().matches("JShmem \\d+\\.\\d+.*"), Shmem.name());
        assertEquals(List.of(1, 6), List.of(Shmem.majorVersion(), Shmem.minorVersion()));
    }

    @OnEveryJob
    void pcontrolTakesAnyLevelAndChangesNoResult(Shmem shmem) {
        for (int level : new int[] {Integer.MIN_VALUE, 0, 2, Integer.MAX_VALUE, 1}) {
            shmem.pcontrol(level);
            assertEquals(shmem.nPes(), shmem.world().reduce(Op.SUM, 1L));
        }
    }

    @OnEveryJob
    void aNestedInitIsLocalAndItsCloseEndsOnlyItsOwnHandle(Shmem shmem) {
        LongArray array = shmem.allocLongs(1);
        for (int i = 0; i < shmem.myPe(); i++) {
            Shmem.init().close();
        }
        Shmem inner = Shmem.init();
        assertNotSame(shmem, inner);
        assertEquals(shmem.myPe(), inner.myPe());
        LongArray innerArray = inner.allocLongs(1);
        inner.close();
        inner.close();

        assertTrue(Shmem.isInitialized());
        stale(inner::barrierAll, "barrierAll", "close");
        array.on(0).atomicInc(0);
        innerArray.on(0).atomicInc(0);
        shmem.barrierAll();
        assertEquals(shmem.nPes(), array.on(0).get(0));
        assertEquals(shmem.nPes(), innerArray.on(0).get(0));
    }

    @OnEveryJob
    void handlesMayBeClosedInAnyOrder(Shmem shmem) {
        try (Shmem inner = Shmem.init()) {
            shmem.close();
            assertEquals(inner.nPes(), inner.world().reduce(Op.SUM, 1L));
        }
        assertFalse(Shmem.isInitialized());
    }

    @OnEveryJob
    void theLastCloseInvalidatesEveryObjectForGood(Shmem shmem) {
        LongArray array = shmem.allocLongs(4);
        LongArray slice = array.slice(1, 2);
        RemoteLongs remote = array.on(0);
        Team world = shmem.world();
        Team team = Pes.reversed(shmem);
        Context context = shmem.createContext();
        GlobalLock lock = shmem.allocLock();
        StoreCounter counter = shmem.storeCounter();
        WaitSet set = array.watch(Cmp.EQ, 0);
        List<Executable> uses = List.of(
                () -> array.get(0),
                () -> array.on(99),
                () -> slice.set(0, 1),
                () -> remote.put(0, 1),
                () -> remote.atomicFetchInc(99),
                array::free,
                world::sync,
                team::barrier,
                context::quiet,
                lock::lock,
                counter::received,
                set::testAll,
                shmem::barrierAll,
                shmem::syncAll,
                shmem::quiet,
                shmem::fence,
                () -> shmem.allocLongs(1));

        shmem.close();
        assertFalse(Shmem.isInitialized());
        uses.forEach(use -> stale(use, "close"));
        try (Shmem again = Shmem.init()) {
            LongArray successor = again.allocLongs(4);
            uses.forEach(use -> stale(use, "close"));
            again.barrierAll();
            assertArrayEquals(new long[4], successor.toArray());
        }
    }

    @OnEveryJob
    void initAfterTheLastCloseStartsAfresh(Shmem shmem) {
        shmem.close();
        for (int round = 0; round < 50; round++) {
            try (Shmem again = Shmem.init()) {
                assertEquals(0, again.heapUsed());
                assertEquals(0, again.storeCounter().received());
                LongArray array = again.allocLongs(100);
                GlobalLock lock = again.allocLock();
                assertArrayEquals(new long[100], array.toArray());
                assertEquals(again.nPes(), Pes.reversed(again).reduce(Op.SUM, 1L));
                again.barrierAll();

                // Leaves as much behind as it can.
                array.on(next(again)).store(round, -1L, again.storeCounter());
                if (again.myPe() == round % again.nPes()) {
                    assertTrue(lock.tryLock());
                }
            }
        }
    }

    @WithPeers
    void aClosedPesCopyStaysUsableUntilAllHaveMetAgain(Shmem shmem) {
        LongArray array = shmem.allocLongs(2);
        array.set(0, 42);
        int last = shmem.nPes() - 1;
        Optional<Team> others = firstPes(shmem, last);
        shmem.barrierAll();
        if (others.isPresent()) {
            pause(50);
            assertEquals(42, array.on(last).get(0));
            array.on(last).atomicInc(1);
            others.get().barrier();
            assertEquals(last, array.on(last).get(1));
        }
        shmem.close();
        try (Shmem again = Shmem.init()) {
            assertArrayEquals(new long[2], again.allocLongs(2).toArray());
        }
    }
}
