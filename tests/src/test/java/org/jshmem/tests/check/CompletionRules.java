package org.jshmem.tests.check;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jshmem.Context;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.Team;

/** When a call is pending, and what completes it. */
abstract class CompletionRules extends Twins {
    @Checked
    void aPutThenAGetNeedsQuietAndNotFence() throws Exception {
        twins(
                () -> {
                    data.on(0).put(me, 1);
                    shmem.fence();
                    ifMended(shmem::quiet);
                    data.on(0).get(me);
                },
                "the put may still be pending: call quiet before the get");
    }

    @Checked
    void twoPutsNeedAFence() throws Exception {
        twins(
                () -> {
                    for (int i = 0; i < 2; i++) {
                        data.on(0).put(me, new long[] {i});
                        ifMended(shmem::fence);
                    }
                },
                "call fence between them");
    }

    @Checked
    void aFenceOrdersAPutBeforeAFetchingAtomic() throws Exception {
        twins(
                () -> {
                    data.on(0).put(me, 1);
                    ifMended(shmem::fence);
                    data.on(0).atomicFetchInc(me);
                },
                "the put may still be pending");
    }

    @Checked
    void syncCompletesNothing() throws Exception {
        twins(
                () -> {
                    on(0, () -> data.on(1).atomicInc(0));
                    ifMended(shmem::quiet);
                    shmem.syncAll();
                    data.get(0);
                },
                "PE 1 has synchronised with PE 0 since, but the atomicInc may still be pending");
    }

    @Checked
    void quietForSomePesCompletesOnlyTheirs() throws Exception {
        twins(
                () -> {
                    data.on(1).put(me, 1);
                    shmem.quiet(mended ? 1 : 2);
                    data.on(1).get(me);
                },
                "the put may still be pending");
    }

    @Checked
    void aBarrierCompletesOnlyTheDefaultContext() throws Exception {
        for (boolean byClosing : new boolean[] {false, true}) {
            twins(
                    () -> {
                        try (Context context = shmem.createContext()) {
                            on(0, () -> data.on(context, 1).put(0, 1));
                            ifMended(byClosing ? context::close : context::quiet);
                            shmem.barrierAll();
                            data.get(0);
                        }
                    },
                    "must call quiet on its context");
        }
    }

    @Checked
    void aContextCompletesAndFencesOnlyItsOwn() throws Exception {
        twins(
                () -> {
                    try (Context context = shmem.createContext()) {
                        data.on(shmem.defaultContext(), 0).put(me, 1);
                        context.quiet();
                        context.fence();
                        ifMended(shmem.defaultContext()::fence);
                        data.on(0).put(me, 2);
                    }
                },
                "call fence between them");
    }

    @Checked
    void aTeamsContextsEndWithIt() throws Exception {
        twins(
                () -> {
                    Team reversed = shmem.world().split(0, -me);
                    Context context = reversed.createContext();
                    on(1, () -> data.on(context, 0).put(0, 1));
                    ifMended(reversed::destroy);
                    shmem.barrierAll();
                    data.get(0);
                },
                "index 0 of PE 2's");
    }

    @Checked
    void anArrayMustNotBeFreedUnderAPendingPut() throws Exception {
        twins(
                () -> {
                    try (Context context = shmem.createContext()) {
                        LongArray array = shmem.allocLongs(5);
                        on(0, () -> array.on(context, 1).put(4, 1));
                        ifMended(context::quiet);
                        array.free();
                    }
                },
                "index 4 of PE 1's long[5]",
                "PE 1: free, at");
    }

    @Checked
    void aLockOrdersItsHoldersAndCompletesTheirPuts() throws Exception {
        twins(
                () -> {
                    GlobalLock lock = shmem.allocLocks(PES).get(mended ? 1 : me);
                    for (int round = 0; round < 20; round++) {
                        if (round % 2 == 0 || !lock.tryLock()) {
                            lock.lock();
                        }
                        data.on(0).put(0, data.on(0).get(0) + 1);
                        lock.unlock();
                    }
                },
                "index 0 of PE 0's");
    }

    @Checked
    void aBlockingCallsBufferIsFreeOnReturn() throws Exception {
        clean(() -> {
            long[] buffer = new long[1];
            data.on(0).put(me, buffer);
            buffer[0]++;
            data.on(0).put(4 + me, flag, 0, 1);
            flag.set(0, 1);
        });
    }

    @Checked
    void aPendingPutsBufferMayBeReadButNotWritten() throws Exception {
        long[] buffer = new long[4];
        for (Program write : new Program[] {
            () -> buffer[2] = 1,
            () -> Arrays.fill(buffer, 1),
            () -> Arrays.fill(buffer, 2, 4, 1),
            () -> System.arraycopy(new long[3], 0, buffer, 2, 1),
            () -> flag.get(0, buffer),
            () -> flag.on(0).get(0, MemorySegment.ofArray(buffer).asSlice(16))
        }) {
            twins(
                    () -> {
                        data.on(me).putNbi(0, buffer, 2, 1);
                        buffer[1] = buffer[2];
                        buffer[3]++;
                        Arrays.fill(buffer, 0, 2, Arrays.hashCode(buffer));
                        shmem.fence();
                        ifMended(shmem::quiet);
                        write.run();
                    },
                    "'s Java array long[4]",
                    "index 2 of",
                    "putNbi may use its buffer until it is complete");
        }
    }

    @Checked
    void aPendingGetsBufferMayNotBeRead() throws Exception {
        int[] ints = new int[1];
        twins(
                () -> {
                    data.asBytes().asInts().on(0).getNbi(0, ints);
                    ifMended(shmem::quiet);
                    flag.set(0, ints[0]);
                },
                "Java array int[1]",
                "getNbi's buffer");
        double[] doubles = new double[2];
        twins(
                () -> {
                    data.asBytes().asDoubles().on(0).atomicFetchAddNbi(0, 1, doubles, 1);
                    doubles[0] = 1;
                    ifMended(shmem::quiet);
                    doubles[0] = doubles[1];
                },
                "Java array double[2]",
                "atomicFetchAddNbi's buffer");
    }

    @Checked
    void aSymmetricBufferIsPendingToo() throws Exception {
        twins(
                () -> {
                    flag.set(0, 1);
                    data.on(0).getNbi(0, flag, 0, 1);
                    shmem.quiet(mended ? 0 : 1);
                    flag.set(0, 2);
                },
                "getNbi may use its buffer until it is complete: call quiet before the set");
    }

    @Checked
    void twoPendingGetsMayNotShareASegment() throws Exception {
        MemorySegment buffer = Arena.ofAuto().allocate(16, 8);
        twins(
                () -> {
                    data.on(0).getNbi(0, buffer.asSlice(8));
                    data.on(1).getNbi(0, buffer.asSlice(0, mended ? 8 : 16));
                },
                "byte 8 of a segment");
    }

    @Checked
    void aFenceDoesNotOrderAPendingGet() throws Exception {
        twins(
                () -> {
                    data.on(0).getNbi(me, new long[1]);
                    shmem.fence();
                    ifMended(shmem::quiet);
                    data.on(0).put(me, 1);
                },
                "the getNbi may still be pending: call quiet before the put");
    }
}
