package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Refusals.refused;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import org.jshmem.Cmp;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.DeadlockException;
import org.jshmem.GlobalLock;
import org.jshmem.IntArray;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.function.Executable;

/** Waits that can no longer end. */
abstract class DeadlockChapter {
    @WithPeers
    void aCollectiveThatAMemberHasLeftIsADeadlock(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        if (shmem.myPe() == 1) {
            shmem.close();
        } else {
            refused(DeadlockException.class, () -> team.reduce(Op.SUM, 1L), "reduce", "PE 1");
            refused(DeadlockException.class, shmem::barrierAll, "barrierAll", "PE 1");
        }
    }

    @WithPeers
    void aLockWhoseHolderHasLeftIsADeadlock(Shmem shmem) {
        GlobalLock lock = shmem.allocLock();
        if (shmem.myPe() == 1) {
            lock.lock();
        }
        shmem.barrierAll();
        if (shmem.myPe() == 1) {
            shmem.close();
        } else {
            refused(DeadlockException.class, lock::lock, "lock", "PE 1");
        }
    }

    @ShmemTest(pes = {1, 5})
    void whenAllWaitForEachOtherEachIsToldAndTheJobCanGoOn(Shmem shmem) {
        IntArray flags = shmem.allocInts(20);
        List<Executable> waits = List.of(
                () -> flags.waitUntil(17, Cmp.EQ, 4321),
                () -> shmem.storeCounter().await(8),
                () -> flags.watch(Cmp.NE, 0).waitAny());
        refused(DeadlockException.class, waits.get(shmem.myPe() % 3), "waitUntil", "17", "4321");
        assertEquals(shmem.nPes(), shmem.world().reduce(Op.SUM, 1L));
    }

    @ShmemTest(pes = 2)
    void aLateMemberDoesNotCarryOutACollectiveThatWasGivenUp(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        IntArray values = shmem.allocInts(1000);
        values.fill(1);
        Executable sum = () -> team.reduce(Op.SUM, values);
        refused(DeadlockException.class, shmem.myPe() == 0 ? sum : () -> values.waitUntil(0, Cmp.EQ, 0), "reduce");
        shmem.barrierAll();
        if (shmem.myPe() == 1) {
            refused(CollectiveMismatchException.class, sum, "given up");
        }
        shmem.barrierAll();
        assertEquals(1000, Arrays.stream(values.toArray()).sum());
    }
}
