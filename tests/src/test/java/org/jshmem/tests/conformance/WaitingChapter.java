package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Pes.pause;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.outOfBounds;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.jshmem.tests.conformance.Type.forTypes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.Cmp;
import org.jshmem.GlobalLock;
import org.jshmem.IntArray;
import org.jshmem.Shmem;
import org.jshmem.WaitSet;
import org.jshmem.junit.ShmemTest;

/** Point-to-point synchronisation. */
abstract class WaitingChapter {
    @OnEveryJob
    void everyComparisonReadsElementThenValue(Shmem shmem) {
        forTypes(Type.WAITABLE, type -> {
            long least = -1L << (type.bytes * Byte.SIZE - 1);
            List<Number> values = type.listOf(least, -1, 0, 1, ~least);
            Symmetric array = type.alloc(shmem, values);
            for (Cmp cmp : Cmp.values()) {
                for (Number value : values) {
                    List<Integer> holding = new ArrayList<>();
                    for (int i = 0; i < values.size(); i++) {
                        boolean holds = Model.holds(values.get(i).longValue(), cmp, value.longValue());
                        String what = values.get(i) + " " + cmp + " " + value;
                        assertEquals(holds, array.call("test", i, cmp, value), what);
                        assertEquals(holds, array.call("waitUntil", i, cmp, value, Duration.ZERO), what);
                        if (holds) {
                            assertEquals(values.get(i), array.call("waitUntil", i, cmp, value), what);
                            holding.add(i);
                        }
                    }
                    assertEquals(holding, some(((WaitSet) array.call("watch", cmp, value))::testSome));
                }
            }
        });
    }

    @WithPeers
    void everyKindOfWriteEndsASleepingWait(Shmem shmem) {
        forTypes(Type.WAITABLE, type -> {
            Symmetric array = type.alloc(shmem, 3);
            Symmetric ones = type.alloc(shmem, type.listOf(1));
            List<Consumer<Remote>> writes = List.of(
                    remote -> remote.call("put", 0, type.of(1)),
                    remote -> remote.call("store", 1, type.of(1), shmem.storeCounter()),
                    remote -> ((MemorySegment) remote.call("segment"))
                            .asSlice(2L * type.bytes)
                            .copyFrom(ones.segment()));
            for (int i = 0; i < writes.size(); i++) {
                if (shmem.myPe() == 0) {
                    pause(10);
                    for (int pe = 0; pe < shmem.nPes(); pe++) {
                        if (i < 2 || Pes.isNear(shmem, pe)) {
                            writes.get(i).accept(array.on(pe));
                        } else {
                            array.on(pe).call("put", 2, type.of(1));
                        }
                    }
                }
                assertEquals(type.of(1), array.call("waitUntil", i, Cmp.NE, type.of(0)));
                shmem.barrierAll();
            }
        });
    }

    @OnEveryJob
    void aTimedWaitTakesItsTimeAndIsNoDeadlock(Shmem shmem) {
        IntArray flag = shmem.allocInts(1);
        long start = System.nanoTime();
        assertFalse(flag.waitUntil(0, Cmp.EQ, 1, Duration.ofMillis(400)));
        assertTrue(System.nanoTime() - start >= 400_000_000);
        assertFalse(flag.waitUntil(0, Cmp.EQ, 1, Duration.ofDays(-1)));
        shmem.barrierAll();

        pause(shmem.myPe() == 0 ? 20 : 0);
        flag.on(next(shmem)).put(0, 1);
        assertTrue(flag.waitUntil(0, Cmp.EQ, 1, Duration.ofSeconds(Long.MAX_VALUE)));
    }

    @WithPeers
    void waitsIgnoreAnInterruptAndKeepTheFlag(Shmem shmem) {
        IntArray flag = shmem.allocInts(1);
        GlobalLock lock = shmem.allocLock();
        if (shmem.myPe() == 0) {
            lock.lock();
            pause(20);
            shmem.barrierAll();
            pause(20);
            IntStream.range(1, shmem.nPes()).forEach(pe -> flag.on(pe).put(0, 1));
            pause(20);
            lock.unlock();
        } else {
            Thread.currentThread().interrupt();
            shmem.barrierAll();
            assertEquals(1, flag.waitUntil(0, Cmp.NE, 0));
            lock.lock();
            lock.unlock();
            assertTrue(Thread.interrupted());
        }
    }

    @OnEveryJob
    void anInterruptedThreadCanAllocate(Shmem shmem) {
        Thread.currentThread().interrupt();
        shmem.allocBytes(10 << 20).free();
        assertTrue(Thread.interrupted());
    }

    @OnEveryJob
    void aWaitSetLeavesOutWhatIsExcludedAndCountsFromItsSlice(Shmem shmem) {
        forTypes(Type.WAITABLE, type -> {
            Symmetric array = type.alloc(shmem, type.listOf(9, 9, 1, 5, 3, 5)).slice(2, 4);
            WaitSet set = (WaitSet) array.call("watch", Cmp.EQ, type.javaArray(type.listOf(1, 2, 3, 4)));
            assertFalse(set.testAll());
            assertEquals(List.of(0, 2), some(set::testSome));
            assertEquals(List.of(0, 2), some(set::waitSome));

            set.exclude(0);
            set.exclude(0);
            assertEquals(List.of(2, 2, 2), List.of(set.testAny(), set.waitAny(), set.testAny()));
            set.exclude(2);
            assertEquals(-1, set.testAny());
            assertEquals(List.of(), some(set::testSome));

            set.exclude(1);
            set.exclude(3);
            assertEmpty(set);
            set.include(0);
            set.include(0);
            assertTrue(set.testAll());
            assertEquals(0, set.waitAny());
            set.includeAll();
            assertFalse(set.testAll());
            assertEmpty((WaitSet) array.slice(0, 0).call("watch", Cmp.EQ, type.of(1)));
        });
    }

    private static void assertEmpty(WaitSet set) {
        set.waitAll();
        assertTrue(set.testAll());
        assertEquals(List.of(-1, -1), List.of(set.waitAny(), set.testAny()));
        assertEquals(List.of(0, 0), List.of(set.waitSome(new int[4]), set.testSome(new int[4])));
    }

    @OnEveryJob
    void anyIsFair(Shmem shmem) {
        forTypes(Type.WAITABLE, type -> {
            WaitSet set = (WaitSet) type.alloc(shmem, type.listOf(1, 0, 1, 1)).call("watch", Cmp.EQ, type.of(1));
            assertEquals(Set.of(0, 2, 3), Stream.generate(set::waitAny).limit(3).collect(Collectors.toSet()));
            assertEquals(Set.of(0, 2, 3), Stream.generate(set::testAny).limit(3).collect(Collectors.toSet()));
        });
    }

    /** As C programs do, this one makes a new set for each call, and perhaps other sets in between. */
    @ShmemTest(pes = 1)
    void anyIsFairAcrossWaitSets(Shmem shmem) {
        IntArray flags = shmem.allocInts(8);
        flags.set(0, new int[] {1, 0, 1, 1, 0, 0, 1, 1});
        for (int between = 0; between < 10; between++) {
            Set<Integer> tested = new HashSet<>();
            Set<Integer> awaited = new HashSet<>();
            for (int call = 0; call < 200; call++) {
                tested.add(flags.watch(Cmp.EQ, 1).testAny());
                awaited.add(flags.slice(0, 4).watch(Cmp.EQ, 1).waitAny());
                IntStream.range(0, between).forEach(_ -> flags.watch(Cmp.EQ, 0).testAny());
            }
            assertEquals(Set.of(0, 2, 3, 6, 7), tested, between + " sets in between");
            assertEquals(Set.of(0, 2, 3), awaited, between + " sets in between");
        }
    }

    @OnEveryJob
    void aWaitSetHearsFromEveryPe(Shmem shmem) {
        int n = shmem.nPes();
        forTypes(Type.WAITABLE, type -> {
            for (String wait : List.of("waitAll", "waitAny", "waitSome")) {
                Symmetric flags = type.alloc(shmem, n);
                WaitSet set = (WaitSet) flags.call("watch", Cmp.GT, type.of(0));
                pause(shmem.myPe());
                IntStream.range(0, n).forEach(pe -> flags.on(pe).call("put", shmem.myPe(), type.of(1)));
                for (int heard = 0; heard < n; ) {
                    List<Integer> indices = switch (wait) {
                        case "waitAny" -> List.of(set.waitAny());
                        case "waitSome" -> some(set::waitSome);
                        default -> {
                            set.waitAll();
                            yield IntStream.range(0, n).boxed().toList();
                        }
                    };
                    assertFalse(indices.isEmpty(), wait);
                    indices.forEach(index -> assertEquals(type.of(1), flags.call("get", index), wait));
                    indices.forEach(set::exclude);
                    heard += indices.size();
                }
                assertEquals(-1, set.testAny());
            }
        });
    }

    @OnEveryJob
    void badWaitsAreRefused(Shmem shmem) {
        forTypes(Type.WAITABLE, type -> {
            Symmetric array = type.alloc(shmem, 37);
            Number zero = type.of(0);
            WaitSet set = (WaitSet) array.call("watch", Cmp.EQ, zero);
            outOfBounds(() -> array.call("waitUntil", 41, Cmp.EQ, zero), "waitUntil", "41", "length 37\\b");
            outOfBounds(
                    () -> array.call("waitUntil", -1, Cmp.EQ, zero, Duration.ZERO), "waitUntil", "-1", "length 37\\b");
            outOfBounds(() -> array.call("test", 41, Cmp.EQ, zero), "test", "41", "length 37\\b");
            outOfBounds(() -> set.exclude(41), "exclude", "41", "length 37\\b");
            outOfBounds(() -> set.include(-1), "include", "-1", "length 37\\b");
            illegal(() -> array.call("watch", Cmp.EQ, type.javaArray(type.zeros(38))), "watch", "38", "37");
            illegal(() -> set.waitSome(new int[36]), "waitSome", "36", "37");
            illegal(() -> set.testSome(new int[36]), "testSome", "36", "37");
            array.call("free");
            stale(() -> array.call("waitUntil", 0, Cmp.EQ, zero), "waitUntil", "free");
            stale(set::waitAny, "waitAny", "free");
        });
    }

    private static List<Integer> some(Function<int[], Integer> call) {
        int[] indices = new int[8];
        int count = call.apply(indices);
        return IntStream.of(indices).limit(count).sorted().boxed().toList();
    }
}
