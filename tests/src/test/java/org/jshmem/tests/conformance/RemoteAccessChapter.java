package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Pes.previous;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Type.forTypes;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.DoubleArray;
import org.jshmem.FloatArray;
import org.jshmem.LongArray;
import org.jshmem.Shmem;

/** Remote memory access. Each PE aims at the next one, which in a job of one is itself. */
abstract class RemoteAccessChapter {
    private static final int[] COUNTS = {0, 1, 7, 33, 1025};

    /** The arguments of a call on blocks; with a block length of 1, of a strided call too. */
    private record Blocks(int index, int stride, int from, int bufferStride, int length, int count) {
        int remoteLength() {
            return count == 0 ? index : index + (count - 1) * stride + length;
        }

        int bufferLength() {
            return count == 0 ? from : from + (count - 1) * bufferStride + length;
        }

        Blocks swapped() {
            return new Blocks(from, bufferStride, index, stride, length, count);
        }

        List<Number> put(List<Number> buffer, List<Number> remote) {
            List<Number> result = new ArrayList<>(remote);
            for (int i = 0; i < count * length; i++) {
                int block = i / length;
                result.set(index + block * stride + i % length, buffer.get(from + block * bufferStride + i % length));
            }
            return result;
        }

        void run(Remote remote, String direction, boolean strided, Object buffer) {
            if (strided) {
                remote.call(direction + "Strided", index, stride, buffer, from, bufferStride, count);
            } else {
                remote.call(direction + "Blocks", index, stride, buffer, from, bufferStride, length, count);
            }
        }
    }

    @OnEveryJob
    void scalarsReachEveryPeAndOnlyTheirElement(Shmem shmem) {
        int n = shmem.nPes();
        forTypes(type -> {
            Symmetric array = type.alloc(shmem, 2L * n);
            for (int pe = 0; pe < n; pe++) {
                array.on(pe).call("put", 2 * shmem.myPe(), type.sample(pe, n).get(shmem.myPe()));
            }
            shmem.barrierAll();
            for (int pe = 0; pe < n; pe++) {
                assertEquals(pe, array.on(pe).call("pe"));
                for (int i = 0; i < n; i++) {
                    assertEquals(type.sample(pe, n).get(i), array.on(pe).call("get", 2 * i));
                    assertEquals(type.of(0), array.on(pe).call("get", 2 * i + 1));
                }
            }
        });
    }

    @OnEveryJob
    void bulkPutsMoveExactlyTheirRangeFromEveryKindOfBuffer(Shmem shmem) {
        forEachBulkCall(List.of("put", "putNbi"), (type, name, form, count) -> {
            Symmetric array = type.alloc(shmem, count + 5);
            Buffer source = new Buffer(shmem, type, form, type.sample(shmem.myPe(), count));
            array.on(next(shmem)).call(name, 3, source);
            shmem.barrierAll();
            List<Number> expected = Model.overlay(type.zeros(count + 5), 3, type.sample(previous(shmem), count));
            Model.assertValues(expected, array.values(), name + " of " + count + " from a " + form);
            Model.assertValues(type.sample(shmem.myPe(), count), source.values(), "the source");
        });
    }

    @OnEveryJob
    void bulkGetsMoveExactlyTheirRangeIntoEveryKindOfBuffer(Shmem shmem) {
        forEachBulkCall(List.of("get", "getNbi"), (type, name, form, count) -> {
            Symmetric array = type.alloc(shmem, type.sample(shmem.myPe(), count + 3));
            Buffer dest = new Buffer(shmem, type, form, type.zeros(count));
            array.on(next(shmem)).call(name, 3, dest);
            shmem.quiet();
            List<Number> expected = type.sample(next(shmem), count + 3).subList(3, count + 3);
            Model.assertValues(expected, dest.values(), name + " of " + count + " into a " + form);
        });
    }

    @OnEveryJob
    void aSegmentMayBeOnTheJavaHeapOrUnaligned(Shmem shmem) {
        LongArray array = shmem.allocLongs(2);
        array.on(next(shmem)).put(0, MemorySegment.ofArray(new long[] {5, -6}));
        shmem.barrierAll();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment odd = arena.allocate(17, 8).asSlice(1);
            array.on(shmem.myPe()).get(0, odd);
            assertEquals(-6, odd.get(ValueLayout.JAVA_LONG_UNALIGNED, 8));
            illegal(() -> array.on(0).put(0, odd.asSlice(1)), "put", "15");
        }
    }

    @OnEveryJob
    void stridesAndBlocksNeedNoSpareElementAndLeaveTheGapsAlone(Shmem shmem) {
        List<Blocks> shapes = List.of(
                new Blocks(0, 1, 0, 1, 1, 9),
                new Blocks(2, 3, 1, 2, 1, 7),
                new Blocks(1, 1, 4, 5, 1, 4),
                new Blocks(3, Integer.MAX_VALUE, 2, Integer.MAX_VALUE, 1, 1),
                new Blocks(4, 2, 4, 3, 1, 0),
                new Blocks(1, 5, 2, 3, 3, 4),
                new Blocks(0, 4, 0, 4, 4, 3),
                new Blocks(2, 40, 1, 50, 33, 2));
        forTypes(type -> {
            for (Blocks shape : shapes) {
                for (Buffer.Form form : List.of(Buffer.Form.JAVA_ARRAY, Buffer.Form.SYMMETRIC_ARRAY)) {
                    checkBothWays(shmem, type, shape, form, false);
                    if (shape.length() == 1) {
                        checkBothWays(shmem, type, shape, form, true);
                    }
                }
            }
        });
    }

    private static void checkBothWays(Shmem shmem, Type type, Blocks shape, Buffer.Form form, boolean strided) {
        IntFunction<List<Number>> remotes = pe -> type.sample(pe, shape.remoteLength());
        IntFunction<List<Number>> buffers = pe -> type.sample(100 + pe, shape.bufferLength());
        int me = shmem.myPe();
        Symmetric array = type.alloc(shmem, remotes.apply(me));
        Buffer dest = new Buffer(shmem, type, form, buffers.apply(me));
        Buffer source = new Buffer(shmem, type, form, buffers.apply(me));

        shape.run(array.on(next(shmem)), "get", strided, dest);
        shmem.barrierAll();
        shape.run(array.on(next(shmem)), "put", strided, source);
        shmem.barrierAll();

        assertEquals(shape.swapped().put(remotes.apply(next(shmem)), buffers.apply(me)), dest.values(), "get " + shape);
        assertEquals(shape.put(buffers.apply(previous(shmem)), remotes.apply(me)), array.values(), "put " + shape);
    }

    @OnEveryJob
    void nanPayloadsAndNegativeZeroTravelUnchanged(Shmem shmem) {
        long[] longs = {0x7ff8_dead_beef_0001L, Long.MIN_VALUE};
        int[] ints = {0x7fc1_2345, Integer.MIN_VALUE};
        DoubleArray doubles = shmem.allocDoubles(2);
        FloatArray floats = shmem.allocFloats(2);
        for (int i = 0; i < 2; i++) {
            doubles.on(next(shmem)).put(i, Double.longBitsToDouble(longs[i]));
            floats.on(next(shmem)).put(i, new float[] {Float.intBitsToFloat(ints[i])});
        }
        shmem.barrierAll();
        assertArrayEquals(longs, doubles.asBytes().asLongs().toArray());
        assertArrayEquals(ints, floats.asBytes().asInts().toArray());
        assertEquals(
                ints[0],
                Float.floatToRawIntBits(shmem.world().broadcast(floats.on(0).get(0), 0)));
        assertEquals(
                longs[0],
                Double.doubleToRawLongBits(shmem.world().fcollect(doubles.on(0).get(0))[0]));
    }

    @OnEveryJob
    void scatterAndGatherAreBatchesOfScalars(Shmem shmem) {
        int n = shmem.nPes();
        int count = 300 * n;
        int[] pes =
                IntStream.range(0, count + 1).map(i -> i < count ? i % n : -1).toArray();
        long[] indices = LongStream.range(0, count + 1)
                .map(i -> shmem.myPe() * 300L + i / n)
                .toArray();
        forTypes(type -> {
            Symmetric array = type.alloc(shmem, count);
            List<Number> mine = type.sample(shmem.myPe(), count + 1);
            array.call("scatter", pes, indices, type.javaArray(mine), count);
            shmem.barrierAll();
            Object back = type.javaArray(type.zeros(count + 1));
            array.call("gather", pes, indices, back, count);

            assertEquals(Model.overlay(mine, count, type.zeros(1)), Type.toList(back));
            List<Number> fromLast = type.sample(n - 1, count);
            assertEquals(fromLast.get(299 * n + shmem.myPe()), array.call("get", count - 1));
        });
    }

    private interface BulkContract {
        void check(Type type, String name, Buffer.Form form, int count);
    }

    private static void forEachBulkCall(List<String> names, BulkContract contract) {
        forTypes(type -> {
            for (String name : names) {
                for (Buffer.Form form : Buffer.Form.values()) {
                    IntStream.of(COUNTS).forEach(count -> contract.check(type, name, form, count));
                }
            }
        });
    }
}
