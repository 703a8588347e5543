package org.jshmem.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.jshmem.tests.conformance.Calls.call;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.outOfBounds;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.jshmem.tests.conformance.Type.forTypes;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.GlobalArray;
import org.jshmem.GlobalBytes;
import org.jshmem.GlobalDoubles;
import org.jshmem.GlobalInts;
import org.jshmem.GlobalLongs;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.OutOfSymmetricMemoryException;
import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;
import org.jshmem.tests.support.Effort;
import org.junit.jupiter.api.io.TempDir;

/** Global arrays. */
abstract class GlobalArraysChapter {
    private static final int LENGTH = 43;

    @OnEveryJob
    void sharesLieInOrderAndDifferByAtMostOneElement(Shmem shmem) {
        int pes = shmem.nPes();
        for (long length : new long[] {0, 1, pes - 1, pes, 3L * pes + 2}) {
            GlobalInts array = shmem.allocGlobalInts(length);

            assertEquals(List.of(length, 0L, length), List.of(array.length(), array.start(0), array.end(pes - 1)));
            assertEquals(array.start(shmem.myPe()), array.start());
            assertEquals(array.end(shmem.myPe()), array.end());
            assertEquals(Math.ceilDiv(length, pes) * Integer.BYTES, shmem.heapUsed());
            for (int pe = 0; pe < pes; pe++) {
                long count = array.end(pe) - array.start(pe);
                assertTrue(count == length / pes || count == Math.ceilDiv(length, pes), count + " of " + length);
                assertEquals(pe == 0 ? 0 : array.end(pe - 1), array.start(pe));
                for (long index = array.start(pe); index < array.end(pe); index++) {
                    assertEquals(pe, array.owner(index));
                }
            }
            array.free();
            assertEquals(0, shmem.heapUsed());
        }
    }

    @OnEveryJob
    void everyPeReachesEveryElementOfAGlobalArray(Shmem shmem) {
        forTypes(type -> {
            GlobalArray array = alloc(shmem, type, LENGTH);
            List<Number> values = type.sample(1, LENGTH);
            assertEquals(type.zeros(LENGTH), read(type, array));
            shmem.barrierAll();

            for (int i = shmem.myPe(); i < LENGTH; i += shmem.nPes()) {
                call(array, "set", i % 3 == 0 ? (Object) (long) i : (Object) i, values.get(i));
            }
            shmem.barrierAll();

            assertEquals(values, read(type, array));
            for (int i = 0; i < LENGTH; i++) {
                assertEquals(values.get(i), call(array, "get", i));
                assertEquals(values.get(i), call(array, "get", (long) i));
            }
            Object gathered = type.javaArray(type.zeros(5));
            call(array, "gather", new long[] {LENGTH - 1, 0, 20, -1}, gathered, 1, 3);
            assertEquals(
                    List.of(type.of(0), values.getLast(), values.getFirst(), values.get(20), type.of(0)),
                    Type.toList(gathered));
        });
    }

    @OnEveryJob
    void aRangeSpansSharesAndFillSetsOnlyTheCallersOwn(Shmem shmem) {
        forTypes(type -> {
            GlobalArray array = alloc(shmem, type, LENGTH);
            List<Number> source = type.sample(2, LENGTH);
            call(array, "fill", type.of(shmem.myPe() + 1));
            shmem.barrierAll();
            if (shmem.myPe() == shmem.nPes() - 1) {
                call(array, "set", 3L, type.javaArray(source), 5, 27);
                call(array, "set", (long) LENGTH, type.javaArray(source), LENGTH, 0);
            }
            shmem.barrierAll();

            List<Number> expected = new ArrayList<>();
            for (int i = 0; i < LENGTH; i++) {
                expected.add(i >= 3 && i < 30 ? source.get(i + 2) : type.of(array.owner(i) + 1));
            }
            assertEquals(expected, read(type, array));
        });
    }

    @OnEveryJob
    void globalAtomicsAndBatchesLoseNoUpdate(Shmem shmem) {
        int rounds = Effort.of(20, 200);
        forTypes(Type.ATOMIC, type -> {
            GlobalArray array = alloc(shmem, type, LENGTH);
            long[] indices =
                    LongStream.range(0, 7 * LENGTH).map(i -> i * 5 % LENGTH).toArray();
            long[] twos = new long[indices.length];
            Arrays.fill(twos, 2);

            for (int round = 0; round < rounds; round++) {
                for (long index = 0; index < LENGTH; index++) {
                    call(array, "atomicAdd", index, type.of(1));
                }
                call(array, "atomicUpdate", Op.SUM, indices, type.javaArray(type.listOf(twos)), indices.length);
            }
            shmem.barrierAll();

            long[] sums = new long[LENGTH];
            Arrays.fill(sums, 15L * rounds * shmem.nPes());
            assertEquals(type.listOf(sums), read(type, array));
        });
    }

    /** Each PE works on the last element of the next one's share. */
    @OnEveryJob
    void eachGlobalAtomicDoesWhatItsNameSays(Shmem shmem) {
        forTypes(Type.ATOMIC, type -> {
            GlobalArray array = alloc(shmem, type, LENGTH);
            long index = array.end(Pes.next(shmem)) - 1;
            List<Object> seen = new ArrayList<>();

            call(array, "atomicSet", index, type.of(5));
            shmem.quiet();
            seen.add(call(array, "atomicSwap", index, type.of(6)));
            seen.add(call(array, "atomicCompareSwap", index, type.of(0), type.of(1)));
            seen.add(call(array, "atomicCompareSwap", index, type.of(6), type.of(7)));
            seen.add(call(array, "atomicFetchAdd", index, type.of(3)));
            seen.add(call(array, "atomicFetchMin", index, type.of(4)));
            seen.add(call(array, "atomicFetchMax", index, type.of(12)));
            if (!type.isFloating()) {
                assertEquals(type.of(12), call(array, "atomicFetchAnd", index, type.of(6)));
                assertEquals(type.of(4), call(array, "atomicFetchOr", index, type.of(5)));
                assertEquals(type.of(5), call(array, "atomicFetchXor", index, type.of(14)));
                assertEquals(type.of(11), call(array, "atomicFetchInc", index));
            }
            seen.add(call(array, "atomicFetch", index));

            assertEquals(type.listOf(5, 6, 6, 7, 10, 4, 12), seen);
        });
    }

    @OnEveryJob
    void aGatherMayOverwriteItsOwnIndices(Shmem shmem) {
        GlobalLongs array = numbered(shmem, LENGTH);
        long[] both = {40, 1, 22, 0};

        array.gather(both, both, 1, 3);

        assertArrayEquals(new long[] {40, 1040, 1001, 1022}, both);
    }

    /** Sizes lie on both sides of a huge page. The model is the value that fills each live array. */
    @OnEveryJob
    void newGlobalArraysAreZeroAndLiveOnesKeepTheirValues(Shmem shmem) {
        SplittableRandom random = new SplittableRandom(7);
        List<GlobalBytes> live = new ArrayList<>();
        for (int step = 0; step < Effort.of(16, 100); step++) {
            if (live.size() > 4 || (!live.isEmpty() && random.nextInt(3) == 0)) {
                GlobalBytes old = live.remove(random.nextInt(live.size()));
                assertShareIs(markOf(old), old);
                old.free();
            }
            GlobalBytes array = shmem.allocGlobalBytes(random.nextInt(random.nextBoolean() ? 300 : 5 << 20));
            assertShareIs((byte) 0, array);
            array.fill(markOf(array));
            live.add(array);
        }
        live.forEach(array -> assertShareIs(markOf(array), array));
    }

    @ShmemTest(pes = 2)
    void aGlobalArrayOfOverTwoBillionElements(Shmem shmem) {
        long length = (1L << 31) + 5;
        GlobalBytes array = shmem.allocGlobalBytes(length);
        if (shmem.myPe() == 0) {
            array.set(Integer.MAX_VALUE, (byte) 1);
            array.set(length - 1, (byte) 2);
        }
        shmem.barrierAll();

        byte[] last = new byte[6];
        array.get(Integer.MAX_VALUE, last, 0, 6);
        assertArrayEquals(new byte[] {1, 0, 0, 0, 0, 2}, last);
        assertEquals(1, array.get(Integer.MAX_VALUE));
        array.free();
    }

    @OnEveryJob
    void aSegmentSpansTheSharesOfThisHost(Shmem shmem) {
        GlobalLongs array = numbered(shmem, LENGTH);
        int next = Math.min(shmem.myPe() + 1, shmem.nPes() - 1);
        long count = array.end(next) - array.start();

        if (Pes.isNear(shmem, next)) {
            assertArrayEquals(
                    LongStream.range(array.start(), array.end(next))
                            .map(i -> 1000 + i)
                            .toArray(),
                    array.segment(array.start(), count).toArray(JAVA_LONG));
        } else {
            refused(UnsupportedOperationException.class, () -> array.segment(array.start(), count), "PE " + next);
        }
        assertEquals(0, array.segment(LENGTH, 0).byteSize());
    }

    /** No barrier is written, though each PE sets and reads other PEs' shares. */
    @OnEveryJob
    void aGlobalArrayIsSavedAndLoadedBetweenBarriers(Shmem shmem, @TempDir Path folder) throws IOException {
        Path file = folder.resolve("array.npy");
        GlobalLongs saved = shmem.allocGlobalLongs(LENGTH);
        GlobalLongs loaded = shmem.allocGlobalLongs(LENGTH);
        GlobalLongs longer = shmem.allocGlobalLongs(LENGTH + 1);
        LongArray whole = shmem.allocLongs(LENGTH);
        assertThrows(NoSuchFileException.class, () -> loaded.load(file));
        for (int i = shmem.myPe(); i < LENGTH; i += shmem.nPes()) {
            saved.set(i, 1000 + i);
        }

        saved.save(file);
        loaded.load(file);

        List<Number> expected =
                Type.LONG.listOf(LongStream.range(1000, 1000 + LENGTH).toArray());
        assertEquals(expected, read(Type.LONG, loaded));
        shmem.world().load(file, whole.slice(0, shmem.myPe() == 0 ? LENGTH : 0));
        assertEquals(shmem.myPe() == 0 ? expected : Type.LONG.zeros(LENGTH), Type.toList(whole.toArray()));
        String refusal =
                assertThrows(IOException.class, () -> longer.load(file)).getMessage();
        assertTrue(refusal.contains("43 elements, but the global array has 44"), refusal);
    }

    @OnEveryJob
    void aRefusedCallOnAGlobalArrayChangesNothing(Shmem shmem) {
        GlobalDoubles array = shmem.allocGlobalDoubles(LENGTH);
        double[] ones = {1, 1, 1};
        long[] lastIsBad = {0, LENGTH - 1, LENGTH};

        for (long bad : new long[] {-1, LENGTH, Long.MIN_VALUE, 1L << 61}) {
            outOfBounds(() -> array.get(bad), "get: index " + bad, "0 to 42");
            outOfBounds(() -> array.set(bad, 1), "set: index " + bad);
            outOfBounds(() -> array.atomicAdd(bad, 1), "atomicAdd: index " + bad);
            outOfBounds(() -> array.owner(bad), "owner: index " + bad);
            outOfBounds(() -> array.set(bad, ones, 0, 1), "the global array of length 43");
            outOfBounds(() -> array.segment(bad, 1), "segment");
        }
        outOfBounds(() -> array.get(LENGTH), "index 43");
        outOfBounds(() -> array.set(-1, 1), "index -1");
        outOfBounds(() -> array.set(LENGTH - 2, ones, 0, 3), "3 elements from index 41");
        outOfBounds(() -> array.set(0, ones, 1, 3), "the buffer");
        outOfBounds(() -> array.gather(lastIsBad, ones, 0, 3), "gather: index 43");
        outOfBounds(() -> array.gather(lastIsBad, ones, 2, 2), "the buffer");
        outOfBounds(() -> array.atomicUpdate(Op.SUM, lastIsBad, ones, 3), "atomicUpdate: index 43");
        outOfBounds(() -> array.atomicUpdate(Op.SUM, new long[2], ones, 3), "indices");
        illegal(() -> array.atomicUpdate(Op.XOR, lastIsBad, ones, 2), "XOR does not apply to double");
        illegal(() -> array.start(shmem.nPes()), "no PE " + shmem.nPes());
        illegal(() -> shmem.allocGlobalInts(shmem.myPe() == 0 ? -1 : 1), "allocGlobalInts\\(-1\\)");
        for (long huge : new long[] {1L << 50, Long.MAX_VALUE}) {
            refused(
                    OutOfSymmetricMemoryException.class,
                    () -> shmem.allocGlobalLongs(huge),
                    "allocGlobalLongs\\(" + huge);
        }
        shmem.barrierAll();

        assertArrayEquals(new double[] {1, 1, 1}, ones);
        assertEquals(Type.DOUBLE.zeros(LENGTH), read(Type.DOUBLE, array));
    }

    @OnEveryJob
    void aGlobalArrayDiesWithFreeOrClose(Shmem shmem) {
        GlobalLongs freed = shmem.allocGlobalLongs(LENGTH);
        GlobalLongs closed = shmem.allocGlobalLongs(LENGTH);
        freed.free();

        stale(() -> freed.get(0), "global array has been freed");
        stale(() -> freed.set(LENGTH - 1L, 1), "freed");
        stale(() -> freed.atomicInc(0), "freed");
        stale(() -> freed.fill(1), "freed");
        stale(() -> freed.gather(new long[0], new long[0], 0, 0), "freed");
        stale(() -> freed.save(Path.of("never")), "save", "freed");
        stale(freed::free, "freed");
        shmem.close();
        stale(() -> closed.get(0), "closed");
    }

    @WithPeers
    void globalArraysOfDifferentLengthsAreAMismatch(Shmem shmem) {
        refused(
                CollectiveMismatchException.class,
                () -> shmem.allocGlobalInts(shmem.myPe() == 1 ? 11 : 10),
                "PE 1: allocGlobalInts\\(11\\)");
    }

    @WithPeers
    void savingDifferentGlobalArraysIsAMismatch(Shmem shmem) {
        List<GlobalInts> arrays = List.of(shmem.allocGlobalInts(9), shmem.allocGlobalInts(9));

        refused(
                CollectiveMismatchException.class,
                () -> arrays.get(shmem.myPe() % 2).save(Path.of("never")),
                "save\\(global array at offset");
    }

    private static GlobalArray alloc(Shmem shmem, Type type, long length) {
        return (GlobalArray) call(shmem, "allocGlobal" + type.plural, length);
    }

    /** An array whose element i is 1000 + i. */
    private static GlobalLongs numbered(Shmem shmem, int length) {
        GlobalLongs array = shmem.allocGlobalLongs(length);
        for (long i = array.start(); i < array.end(); i++) {
            array.set(i, 1000 + i);
        }
        shmem.barrierAll();
        return array;
    }

    private static List<Number> read(Type type, GlobalArray array) {
        int length = (int) array.length();
        Object elements = type.javaArray(type.sample(0, length));
        call(array, "get", 0L, elements, 0, length);
        return Type.toList(elements);
    }

    private static byte markOf(GlobalBytes array) {
        return (byte) (1 + array.length() % 100);
    }

    private static void assertShareIs(byte value, GlobalBytes array) {
        byte[] expected = new byte[(int) (array.end() - array.start())];
        Arrays.fill(expected, value);
        byte[] share = new byte[expected.length];
        array.get(array.start(), share, 0, share.length);
        assertEquals(-1, Arrays.mismatch(expected, share), "the first wrong byte");
    }
}
