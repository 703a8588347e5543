package org.jshmem.tests.check;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jshmem.ByteArray;
import org.jshmem.Cmp;
import org.jshmem.IntArray;
import org.jshmem.LongArray;
import org.jshmem.Op;

/** Every call that touches memory is seen, to the byte. */
abstract class AccessRules extends Twins {
    private final long[] two = new long[2];
    private final int[] peOne = {1};
    private final long[] three = {3};

    @Checked
    void everyRemoteWriteRacesWithALocalGet() throws Exception {
        racesWithGet("put", () -> data.on(1).put(3, 1));
        racesWithGet("put", () -> data.on(1).put(2, two));
        racesWithGet("put", () -> data.on(1).put(3, flag, 0, 1));
        racesWithGet("put", () -> data.on(1).put(2, Arena.ofAuto().allocate(16, 8)));
        racesWithGet("put", () -> data.at(data.on(1).pointer(2)).put(1, 1));
        racesWithGet("putNbi", () -> data.on(1).putNbi(2, two));
        racesWithGet("putStrided", () -> data.on(1).putStrided(0, 3, two, 0, 1, 2));
        racesWithGet("putBlocks", () -> data.on(1).putBlocks(0, 3, flag, 0, 2, 2, 2));
        racesWithGet("scatter", () -> data.scatter(peOne, three, two, 1));
        racesWithGet("atomicAdd", () -> data.on(1).atomicAdd(3, 1));
        racesWithGet("atomicSwap", () -> data.on(1).atomicSwap(3, 1));
        racesWithGet("atomicFetchIncNbi", () -> data.on(1).atomicFetchIncNbi(3, two, 0));
        racesWithGet("atomicUpdate", () -> data.on(1).atomicUpdate(Op.SUM, 2, two, 0, 2));
        racesWithGet("atomicUpdate", () -> data.atomicUpdate(Op.SUM, peOne, three, two, 1));
    }

    @Checked
    void everyRemoteReadRacesWithALocalSet() throws Exception {
        racesWithSet("get", () -> data.on(1).get(3));
        racesWithSet("get", () -> data.on(1).get(2, two));
        racesWithSet("get", () -> data.on(1).get(2, MemorySegment.ofArray(two)));
        racesWithSet("getNbi", () -> data.on(1).getNbi(3, flag, 0, 1));
        racesWithSet("getStrided", () -> data.on(1).getStrided(0, 3, flag, 0, 1, 2));
        racesWithSet("getBlocks", () -> data.on(1).getBlocks(0, 3, two, 0, 1, 1, 2));
        racesWithSet("gather", () -> data.gather(peOne, three, two, 1));
        racesWithSet("atomicFetch", () -> data.on(1).atomicFetch(3));
    }

    @Checked
    void everyLocalAccessRacesWithAPut() throws Exception {
        racesWithPut("get", () -> data.get(3L));
        racesWithPut("get", () -> data.get(2, two));
        racesWithPut("get", () -> data.toArray());
        racesWithPut("set", () -> data.set(3L, 1));
        racesWithPut("set", () -> data.set(2, two));
        racesWithPut("fill", () -> data.fill(1));
        racesWithPut("get", () -> data.slice(2, 4).get(1));
        racesWithPut("set", () -> data.asBytes().set(31, (byte) 1));
        racesWithPut("putStrided", () -> flag.on(2).putStrided(0, 1, data, 0, 3, 2));
        racesWithPut("get", () -> flag.on(2).get(0, data, 3, 1));
    }

    @Checked
    void neighbouringBytesDoNotRace() throws Exception {
        twins(
                () -> {
                    ByteArray bytes = data.asBytes();
                    on(0, () -> bytes.on(1).put(9, new byte[3]));
                    on(1, () -> bytes.asShorts().set(mended ? 6 : 5, (short) 1));
                    on(2, () -> bytes.on(1).put(8, (byte) 1));
                },
                "index 1 of PE 1's long[8]",
                "PE 0: put, at",
                "PE 1: set, at");
    }

    @Checked
    void aLongInAnArrayOfBytesIsAllItsBytes() throws Exception {
        twins(
                () -> {
                    ByteArray bytes = shmem.allocBytes(21);
                    on(0, () -> bytes.on(1).put(mended ? 16 : 15, (byte) 1));
                    on(1, () -> bytes.slice(8, 8).asLongs().get(0));
                },
                "index 15 of PE 1's byte[21]");
    }

    @Checked
    void theGapsOfAStridedCallAreNotTouched() throws Exception {
        twins(
                () -> {
                    on(0, () -> data.on(2).putStrided(0, 2, new long[4], 0, 1, 4));
                    on(1, () -> data.on(2).putStrided(1, mended ? 2 : 3, two, 0, 1, 2));
                },
                "index 4 of PE 2's",
                "nothing orders the two writes");
    }

    @Checked
    void aWriteRacesWithAnyOfManyReaders() throws Exception {
        twins(
                () -> {
                    data.on(0).get(0);
                    shmem.world().split(mended || me < 2 ? 0 : 1, 0).sync();
                    on(2, () -> data.on(0).get(0));
                    ifMended(shmem::syncAll);
                    on(1, () -> data.on(0).put(0, 1));
                },
                "PE 1: put, at",
                "PE 2: get, at");
    }

    @Checked
    void atomicsRaceOnlyWithThoseOfAnotherType() throws Exception {
        twins(
                () -> {
                    IntArray ints = data.asBytes().asInts();
                    data.on(0).atomicFetchAdd(0, 1);
                    data.on(0).atomicXor(0, 1);
                    on(1, () -> ints.on(0).atomicInc(mended ? 2 : 1));
                },
                "only atomics of one type exclude each other");
    }

    @Checked
    void anAtomicAndAPlainAccessThatBothReadDoNotRace() throws Exception {
        clean(() -> {
            data.on(0).atomicFetch(0);
            data.on(0).get(0);
        });
    }

    @Checked
    void aBatchPutsInOrder() throws Exception {
        clean(() -> data.scatter(new int[] {0, 0}, new long[] {me, me}, two, 2));
    }

    @Checked
    void theThreadsOfAPeCountAsOne() throws Exception {
        twins(
                () -> {
                    List<Thread> threads = new ArrayList<>();
                    for (int i = 0; me == 0 && i < 4; i++) {
                        threads.add(Thread.ofPlatform().start(() -> {
                            for (int round = 0; round < 1000; round++) {
                                data.set(0, data.get(0) + 1);
                                flag.on(1).atomicInc(0);
                            }
                        }));
                    }
                    for (Thread thread : threads) {
                        thread.join();
                    }
                    ifMended(shmem::syncAll);
                    on(1, () -> data.on(0).get(0));
                },
                "PE 0: set, at",
                "PE 1: get, at");
    }

    @Checked
    void aCallThroughAMethodReferenceHasItsLine() throws Exception {
        twins(
                () -> {
                    LongUnaryOperator get = data::get;
                    on(0, () -> data.on(1).put(0, 1));
                    ifMended(shmem::barrierAll);
                    var _ = get.applyAsLong(0);
                },
                "PE 1: get, at " + AccessRules.class.getName() + ".lambda$aCallThroughAMethodReferenceHasItsLine");
    }

    @Checked
    void memoryThatIsUsedAgainStartsAfresh() throws Exception {
        twins(
                () -> {
                    LongArray array = shmem.allocLongs(100);
                    for (int round = 0; round < 6; round++) {
                        array.on(round % PES).put(me, 1);
                        if (round % 2 == 0) {
                            array = array.resize(50L * (round + 1));
                        } else {
                            array.free();
                            array = shmem.allocLongs(100);
                        }
                    }
                    array.on(0).put(mended ? me : 0, 1);
                },
                "index 0 of PE 0's long[100]");
    }

    private void racesWithGet(String call, Program write) throws Exception {
        races(call, write, "get", () -> data.get(3));
    }

    private void racesWithSet(String call, Program read) throws Exception {
        races(call, read, "set", () -> data.set(3, 1));
    }

    private void racesWithPut(String call, Program local) throws Exception {
        races("put", () -> data.on(1).put(3, 1), call, local);
    }

    private void races(String remoteCall, Program remote, String localCall, Program local) throws Exception {
        twins(
                () -> {
                    on(0, remote);
                    ifMended(shmem::barrierAll);
                    on(1, local);
                },
                "data race on index 3 of PE 1's long[8], allocated at " + Twins.class.getName(),
                "PE 0: " + remoteCall + ", at " + AccessRules.class.getName(),
                "PE 1: " + localCall + ", at " + AccessRules.class.getName());
    }

    @Checked
    void allowRacesCoversItsOwnBytesThroughAnyView() throws Exception {
        twins(
                () -> {
                    data.slice(0, 3).allowRaces();
                    data.asBytes().slice(20, 10).allowRaces();
                    ifMended(data.asBytes().slice(30, 2)::allowRaces);
                    data.on(1).put(0, new long[4]);
                    data.asBytes().on(1).get(7);
                },
                "index 3 of PE 1's long[8]");
    }

    @Checked
    void anAtomicStillGivesOrderWhereRacesAreAllowed() throws Exception {
        twins(
                () -> {
                    flag.allowRaces();
                    on(0, () -> {
                        data.on(1).put(0, 1);
                        ifMended(shmem::fence);
                        flag.on(1).atomicSet(0, 1);
                    });
                    on(1, () -> {
                        flag.waitUntil(0, Cmp.EQ, 1);
                        data.get(0);
                    });
                    on(2, () -> flag.on(1).get(0));
                },
                "the put may still be pending");
    }

    @Checked
    void anArrayInAFreedOnesPlaceAllowsNoRaces() throws Exception {
        twins(
                () -> {
                    data.allowRaces();
                    data.free();
                    data = shmem.allocLongs(8);
                    ifMended(data::allowRaces);
                    data.on(0).put(0, me);
                },
                "index 0 of PE 0's long[8]");
    }

    @Checked
    void aRecordReadsItsArrays() throws Exception {
        @SuppressWarnings("ArrayRecordComponent")
        record Blob(byte[] bytes) {}
        byte[] bytes = new byte[8];
        usesPendingBuffer("collect", bytes, () -> shmem.world().collect(Blob.class, List.of(new Blob(bytes))));
    }
}
