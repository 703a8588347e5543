package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Pes.previous;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.outOfBounds;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.jshmem.tests.conformance.Type.forTypes;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.function.BiConsumer;
import org.jshmem.ByteArray;
import org.jshmem.Cmp;
import org.jshmem.IntArray;
import org.jshmem.LongArray;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.StoreCounter;
import org.jshmem.tests.support.Effort;
import org.junit.jupiter.api.function.Executable;

/** Put-with-signal, and signalling stores. */
abstract class SignallingChapter {
    @OnEveryJob
    void aSignalFollowsItsDataFromEveryKindOfBuffer(Shmem shmem) {
        forTypes(type -> {
            for (String name : List.of("putSignal", "putSignalNbi")) {
                for (SignalOp op : SignalOp.values()) {
                    forEachPayload(shmem, type, (payload, count) -> {
                        Symmetric data = type.alloc(shmem, count + 3);
                        LongArray signals = shmem.allocLongs(3);
                        signals.fill(10);
                        shmem.barrierAll();
                        data.on(next(shmem)).call(name, 2, payload, signals.slice(1, 2), 1, op, Long.MIN_VALUE);

                        long signal = signals.waitUntil(2, Cmp.GT_UNSIGNED, 10);
                        assertArrived(shmem, data, count);
                        assertEquals(op == SignalOp.SET ? Long.MIN_VALUE : Long.MIN_VALUE + 10, signal);
                        assertArrayEquals(new long[] {10, 10, signal}, signals.toArray());
                    });
                }
            }
        });
    }

    @OnEveryJob
    void aStoreCountsItsBytesOnTheTarget(Shmem shmem) {
        for (StoreCounter counter : List.of(shmem.storeCounter(), shmem.allocStoreCounter())) {
            forTypes(type -> forEachPayload(shmem, type, (payload, count) -> {
                Symmetric data = type.alloc(shmem, count + 3);
                data.on(next(shmem)).call("store", 2, payload, counter);
                counter.await((long) count * type.bytes);
                assertArrived(shmem, data, count);
                shmem.barrierAll();
                assertEquals(0, counter.received());
            }));
        }
    }

    /** Gives each PE's own sample as a scalar, and in each kind of buffer, empty or not. */
    private static void forEachPayload(Shmem shmem, Type type, BiConsumer<Object, Integer> contract) {
        contract.accept(type.sample(shmem.myPe(), 1).getFirst(), 1);
        for (Buffer.Form form : Buffer.Form.ARRAYS) {
            for (int count : new int[] {0, 70}) {
                contract.accept(new Buffer(shmem, type, form, type.sample(shmem.myPe(), count)), count);
            }
        }
    }

    private static void assertArrived(Shmem shmem, Symmetric data, int count) {
        Type type = data.type();
        assertEquals(Model.overlay(type.zeros(count + 3), 2, type.sample(previous(shmem), count)), data.values());
    }

    @OnEveryJob
    void concurrentSignalsAndStoresAreNeverLost(Shmem shmem) {
        int rounds = Effort.rounds(100_000);
        LongArray words = shmem.allocLongs(1 + shmem.nPes());
        RemoteLongs first = words.on(0);
        for (int i = 0; i < rounds; i++) {
            first.putSignal(1 + shmem.myPe(), i, words, 0, SignalOp.ADD, 3);
            first.store(1 + shmem.myPe(), i, shmem.storeCounter());
            if (shmem.myPe() == 0) {
                shmem.storeCounter().await(5);
            }
        }
        shmem.barrierAll();
        assertEquals(3L * rounds * shmem.nPes(), first.atomicFetch(0));
        assertEquals(
                shmem.myPe() == 0 ? (8L * shmem.nPes() - 5) * rounds : 0,
                shmem.storeCounter().received());
    }

    @OnEveryJob
    void countersAreIndependentAndKeepTheirSurplus(Shmem shmem) {
        StoreCounter one = shmem.allocStoreCounter();
        StoreCounter other = shmem.allocStoreCounter();
        LongArray pointers = shmem.allocLongs(2);
        pointers.set(1, shmem.myPe() + 100L);
        shmem.barrierAll();
        pointers.on(next(shmem)).store(0, pointers.on(shmem.myPe()).pointer(1), one);

        one.await(3);
        other.await(0);
        assertEquals(previous(shmem) + 100L, pointers.at(pointers.get(0)).get(0));
        assertEquals(
                List.of(5L, 0L, 0L),
                List.of(one.received(), other.received(), shmem.storeCounter().received()));
    }

    @OnEveryJob
    void allStoreSyncDeliversEveryStoreAndWipesNoneOfTheNextPhase(Shmem shmem) {
        IntArray cells = shmem.allocInts(2);
        StoreCounter counter = shmem.allocStoreCounter();
        for (int round = 1; round <= 2000; round++) {
            cells.on(next(shmem)).store(round % 2, round, counter);
            if (round % 3 == 0) {
                counter.await(1);
                assertEquals(3, counter.received());
            }
            counter.allStoreSync();
            assertEquals(round, cells.get(round % 2));
        }
        assertEquals(0, counter.received());
    }

    @OnEveryJob
    void aRefusedSignalOrStoreWritesNeitherDataNorSignal(Shmem shmem) {
        LongArray signals = shmem.allocLongs(23);
        LongArray freedSignals = shmem.allocLongs(1);
        StoreCounter freedCounter = shmem.allocStoreCounter();
        freedSignals.free();
        freedCounter.free();
        StoreCounter counter = shmem.storeCounter();
        forTypes(type -> {
            Symmetric data = type.alloc(shmem, 37);
            Remote remote = data.on(next(shmem));
            LongArray within = ((ByteArray) data.call("asBytes")).slice(0, 8).asLongs();
            Object java = type.javaArray(type.listOf(1, 2));
            for (Object payload : List.of(type.of(1), java, type.alloc(shmem, type.listOf(1, 2)))) {
                for (String name : List.of("putSignal", "putSignalNbi")) {
                    outOfBounds(() -> remote.call(name, 37, payload, signals, 0, SignalOp.ADD, 1), name, "37");
                    outOfBounds(
                            () -> remote.call(name, 0, payload, signals, 29, SignalOp.SET, 1),
                            name,
                            "29",
                            "length 23\\b");
                    stale(() -> remote.call(name, 0, payload, freedSignals, 0, SignalOp.SET, 1), name, "free");
                    illegal(() -> remote.call(name, 0, payload, within, 0, SignalOp.SET, 1), name, "overlap");
                }
                outOfBounds(() -> remote.call("store", 37, payload, counter), "store", "37");
                stale(() -> remote.call("store", 0, payload, freedCounter), "store", "free");
            }
            shmem.barrierAll();
            assertEquals(type.zeros(37), data.values());
        });
        assertThrows(NullPointerException.class, () -> signals.on(shmem.myPe()).putSignal(0, 1L, signals, 1, null, 1));
        assertArrayEquals(new long[23], signals.toArray());
        assertEquals(0, counter.received());

        illegal(() -> counter.await(-8), "await", "-8");
        stale(counter::free, "free");
        List.<Executable>of(
                        freedCounter::received,
                        () -> freedCounter.await(0),
                        freedCounter::allStoreSync,
                        freedCounter::free)
                .forEach(use -> stale(use, "free"));
    }
}
