package org.jshmem.tests.check;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.jshmem.GlobalInts;
import org.jshmem.GlobalLongs;
import org.jshmem.Op;
import org.junit.jupiter.api.io.TempDir;

/** Global arrays and {@code forEach}. Of ten elements, PE 0 owns 0 to 3, PE 1 owns 4 to 6, and PE 2 the rest. */
abstract class GlobalRules extends Twins {
    interface Use {
        void on(GlobalLongs array) throws Exception;
    }

    @Checked
    void aRaceOnAGlobalArrayNamesTheIndexOfTheWhole() throws Exception {
        twins(
                () -> {
                    GlobalInts array = shmem.allocGlobalInts(10);
                    on(0, () -> array.set(8, 1));
                    ifMended(shmem::barrierAll);
                    on(1, () -> array.get(8));
                },
                "index 8 of the global int[10], in PE 2's share, allocated at org.jshmem.tests.check.GlobalRules",
                "PE 0: set, at org.jshmem.tests.check.GlobalRules",
                "PE 1: get, at org.jshmem.tests.check.GlobalRules");
    }

    @Checked
    void everyCallOnAGlobalArrayIsSeen() throws Exception {
        long[] buffer = new long[4];
        for (int pe : new int[] {1, 2}) {
            racesWithAPut(pe, "get", array -> array.get(5));
            racesWithAPut(pe, "set", array -> array.set(5L, 1));
            racesWithAPut(pe, "get", array -> array.get(3, buffer, 1, 3));
            racesWithAPut(pe, "set", array -> array.set(5, buffer, 0, 4));
            racesWithAPut(pe, "gather", array -> array.gather(new long[] {9, 5}, buffer, 1, 2));
            racesWithAPut(pe, "atomicUpdate", array -> array.atomicUpdate(Op.SUM, new long[] {5}, buffer, 1));
            racesWithAPut(pe, "atomicAdd", array -> array.atomicAdd(5, 1));
        }
        racesWithAPut(1, "fill", array -> array.fill(1));
    }

    @Checked
    void racesOnAGlobalArrayCanBeAllowed() throws Exception {
        twins(
                () -> {
                    GlobalInts array = shmem.allocGlobalInts(10);
                    ifMended(array::allowRaces);
                    array.set(3, me);
                    array.set(9, me);
                },
                "of the global int[10]");
    }

    @Checked
    void aGlobalAtomicGivesOrder() throws Exception {
        twins(
                () -> {
                    GlobalLongs array = shmem.allocGlobalLongs(10);
                    on(0, () -> {
                        array.set(5, 1);
                        ifMended(shmem::quiet);
                        array.atomicInc(8);
                    });
                    on(2, () -> {
                        while (array.atomicFetch(8) == 0) {
                            Thread.yield();
                        }
                        array.get(5);
                    });
                },
                "index 5 of the global long[10]");
    }

    @Checked
    void forEachSaveAndLoadOrderWhatSurroundsThemEvenWhenTheyFail(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("array.npy");
        clean(() -> {
            GlobalLongs array = shmem.allocGlobalLongs(10);
            array.set(9 - me, 1);
            shmem.world().forEach(10, i -> array.set(i, array.get(i) + 1));
            array.set(me, 1);
            array.save(file);
            array.set(9 - me, 1);
            array.load(file);
            array.get(9 - me);
            assertThatThrownBy(() -> shmem.world().forEach(10, i -> {
                        array.set(i, 1);
                        throw new ArithmeticException("every task fails");
                    }))
                    .hasMessageContaining("every task fails");
            array.get(0, new long[10], 0, 10);
            array.free();
        });
    }

    /** Task 0 waits for task 1, so the two run on different PEs. */
    @Checked
    void tasksOfOneForEachAreNotOrdered() throws Exception {
        twins(
                () -> {
                    GlobalLongs array = shmem.allocGlobalLongs(10);
                    shmem.world().forEach(2, task -> {
                        array.atomicInc(0);
                        while (array.atomicFetch(0) < 2) {
                            Thread.yield();
                        }
                        array.set(mended ? 5 + task : 5, 1);
                    });
                },
                "index 5 of the global long[10]");
    }

    /** PE 0 sets a range with element 5 in it, while another PE makes the call. */
    private void racesWithAPut(int pe, String call, Use use) throws Exception {
        twins(
                () -> {
                    GlobalLongs array = shmem.allocGlobalLongs(10);
                    on(0, () -> array.set(5, new long[1], 0, 1));
                    ifMended(shmem::barrierAll);
                    on(pe, () -> use.on(array));
                },
                "index 5 of the global long[10]",
                "PE " + pe + ": " + call + ", at org.jshmem.tests.check.GlobalRules");
    }
}
