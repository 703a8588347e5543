package org.jshmem.tests.check;

import java.time.Duration;
import org.jshmem.Cmp;
import org.jshmem.SignalOp;
import org.jshmem.StoreCounter;

/** What a PE is ordered after when it sees a flag, a signal or a count. */
abstract class SignalRules extends Twins {
    @Checked
    void everyWaitSeesWhatWasFencedBeforeAFlag() throws Exception {
        int[] indices = new int[8];
        for (Program wait : new Program[] {
            () -> flag.waitUntil(2, Cmp.EQ, 1),
            () -> flag.waitUntil(2, Cmp.EQ, 1, Duration.ofMinutes(1)),
            () -> flag.slice(2, 1).watch(Cmp.EQ, 1).waitAll(),
            () -> flag.watch(Cmp.EQ, 1).waitAny(),
            () -> flag.watch(Cmp.EQ, 1).waitSome(indices),
            () -> {
                while (!flag.test(2, Cmp.EQ, 1)) {
                    Thread.yield();
                }
            }
        }) {
            twins(
                    () -> {
                        on(0, () -> {
                            data.on(1).put(0, 1);
                            ifMended(shmem::fence);
                            flag.on(1).put(2, 1);
                        });
                        on(1, () -> {
                            wait.run();
                            flag.set(2, data.get(0) - 1);
                        });
                    },
                    "PE 1 has synchronised with PE 0 since, but the put may still be pending");
        }
    }

    @Checked
    void aFenceOrdersOnlyWritesToTheFlagsPe() throws Exception {
        twins(
                () -> {
                    on(0, () -> {
                        data.on(2).put(0, 1);
                        shmem.fence();
                        ifMended(shmem::quiet);
                        flag.on(1).atomicSet(0, 1);
                    });
                    on(1, () -> {
                        flag.waitUntil(0, Cmp.EQ, 1);
                        data.on(2).get(0);
                    });
                },
                "PE 0 must call quiet first");
    }

    @Checked
    void aPlainStoreNeedsAFenceBeforeAFlagThatIsPut() throws Exception {
        twins(
                () -> {
                    on(0, () -> {
                        data.set(0, 1);
                        ifMended(shmem::fence);
                        flag.on(1).put(0, 1);
                    });
                    on(1, () -> {
                        flag.waitUntil(0, Cmp.EQ, 1);
                        data.on(0).get(0);
                    });
                },
                "the set may not be visible yet: PE 0 must call fence");
    }

    @Checked
    void aFlagOrdersItsWritersEarlierReadsButNotTheLaterOnes() throws Exception {
        twins(
                () -> {
                    on(0, () -> {
                        data.get(0);
                        flag.on(1).put(0, 1);
                        data.get(mended ? 1 : 0);
                    });
                    on(1, () -> {
                        flag.waitUntil(0, Cmp.EQ, 1);
                        data.on(0).put(0, 1);
                    });
                },
                "PE 0: get, at",
                "PE 1: put, at");
    }

    @Checked
    void pollingWithGetIsARace() throws Exception {
        twins(
                () -> {
                    on(0, () -> flag.on(1).put(0, 1));
                    while (me == 1
                            && !(mended ? flag.test(0, Cmp.EQ, 1) : flag.on(1).get(0) == 1)) {
                        Thread.yield();
                    }
                },
                "PE 0: put, at",
                "PE 1: get, at",
                "waitUntil");
    }

    @Checked
    void aBulkPutIsNoFlag() throws Exception {
        twins(
                () -> {
                    on(0, mended ? () -> flag.on(1).put(1, 1) : () -> flag.on(1).put(0, new long[] {1, 1}));
                    on(1, () -> flag.waitUntil(1, Cmp.EQ, 1));
                },
                "only a scalar put, an atomic or a signal may change what a PE waits for");
    }

    @Checked
    void aSignalBringsTheEarlierSignalsToItsPeButNoPlainPut() throws Exception {
        twins(
                () -> {
                    on(0, () -> {
                        data.on(1).put(3, 1);
                        data.on(1).putSignal(0, new long[2], flag, 0, SignalOp.SET, 1);
                        data.on(1).putSignal(2, 1, flag, 1, SignalOp.ADD, 1);
                    });
                    on(1, () -> {
                        flag.waitUntil(1, Cmp.EQ, 1);
                        data.get(2);
                        data.get(1);
                        flag.get(0);
                        data.get(mended ? 0 : 3);
                    });
                },
                "index 3 of PE 1's",
                "PE 0: put, at");
    }

    @Checked
    void aSignalBringsNoSignalToAnotherPe() throws Exception {
        twins(
                () -> {
                    on(0, () -> {
                        data.on(2).putSignal(1, 1, flag, 0, SignalOp.SET, 1);
                        ifMended(shmem::quiet);
                        data.on(1).putSignal(2, 1, flag, 1, SignalOp.ADD, 1);
                    });
                    on(1, () -> {
                        flag.waitUntil(1, Cmp.EQ, 1);
                        data.on(2).get(1);
                    });
                },
                "index 1 of PE 2's",
                "PE 0: putSignal, at");
    }

    @Checked
    void signalsAndStoresToOneElementDoNotRaceWithEachOther() throws Exception {
        twins(
                () -> {
                    on(0, () -> {
                        data.on(1).putSignal(0, 1, flag, 0, SignalOp.SET, 1);
                        data.on(1).store(0, 2, shmem.storeCounter());
                        data.on(1).putSignal(0, new long[2], flag, 0, SignalOp.SET, 2);
                        data.on(1).put(mended ? 2 : 1, 3);
                    });
                    shmem.storeCounter().allStoreSync();
                },
                "index 1 of PE 1's",
                "PE 0: put, at");
    }

    @Checked
    void anAnswerFreesThePendingSignalsBuffer() throws Exception {
        long[] buffer = new long[1];
        twins(
                () -> {
                    on(0, () -> {
                        data.on(1).putSignalNbi(0, buffer, flag, 0, SignalOp.SET, 1);
                        ifMended(() -> flag.waitUntil(0, Cmp.EQ, 1));
                        buffer[0] = 2;
                    });
                    on(1, () -> flag.on(0).put(0, flag.waitUntil(0, Cmp.EQ, 1)));
                },
                "putSignalNbi may use its buffer");
    }

    @Checked
    void orderIsTransitive() throws Exception {
        twins(
                () -> {
                    on(0, () -> data.on(1).putSignal(0, 1, flag, 0, SignalOp.SET, 1));
                    on(1, () -> {
                        ifMended(() -> flag.waitUntil(0, Cmp.EQ, 1));
                        flag.on(2).put(0, 1);
                    });
                    on(2, () -> {
                        flag.waitUntil(0, Cmp.EQ, 1);
                        data.on(1).get(0);
                    });
                },
                "PE 0: putSignal, at",
                "PE 2: get, at");
    }

    @Checked
    void theLastToCountSeesWhatAllHaveFenced() throws Exception {
        twins(
                () -> {
                    data.on(0).put(me, 1);
                    ifMended(shmem::fence);
                    if (flag.on(0).atomicFetchInc(0) == PES - 1) {
                        data.on(0).get(0, new long[PES]);
                    }
                },
                "the put may still be pending");
    }

    @Checked
    void aSpinLockOfAtomicsNeedsAFenceBeforeItsRelease() throws Exception {
        twins(
                () -> {
                    while (flag.on(0).atomicCompareSwap(0, 0, 1) != 0) {
                        Thread.yield();
                    }
                    data.on(0).put(0, data.on(0).get(0) + 1);
                    ifMended(shmem::fence);
                    flag.on(0).atomicSet(0, 0);
                },
                "the put may still be pending");
    }

    @Checked
    void aCountBringsItsStoresData() throws Exception {
        for (StoreCounter counter : new StoreCounter[] {shmem.storeCounter(), shmem.allocStoreCounter()}) {
            twins(
                    () -> {
                        data.on((me + 1) % PES).store(0, new long[2], counter);
                        ifMended(() -> counter.await(16));
                        data.get(1);
                        counter.allStoreSync();
                    },
                    ": store, at");
        }
    }

    @Checked
    void allStoreSyncCompletesStoresButNotPuts() throws Exception {
        twins(
                () -> {
                    on(0, () -> data.on(1).store(0, 1, shmem.storeCounter()));
                    on(0, () -> data.on(1).put(1, 1));
                    shmem.storeCounter().allStoreSync();
                    data.get(mended ? 0 : 1);
                },
                "the put may still be pending");
    }
}
