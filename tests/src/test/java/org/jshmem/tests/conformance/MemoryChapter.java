package org.jshmem.tests.conformance;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.jshmem.tests.conformance.Calls.call;
import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Pes.pause;
import static org.jshmem.tests.conformance.Pes.previous;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.outOfBounds;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.jshmem.tests.conformance.Type.forTypes;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.ByteArray;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.OutOfSymmetricMemoryException;
import org.jshmem.Shmem;
import org.jshmem.SymmetricArray;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Memory management. */
abstract class MemoryChapter {
    private static final int MIB = 1 << 20;

    @OnEveryJob
    void anAllocationIsZeroedAndAlignedEvenWhereOneWasFreed(Shmem shmem) {
        forTypes(type -> {
            for (int length : new int[] {0, 1, 7, 65, 1000, 7}) {
                Symmetric array = type.alloc(shmem, length);
                assertEquals((long) length, array.call("length"));
                assertEquals(type.zeros(length), array.values());
                assertEquals(0, array.segment().address() % 64);
                assertEquals((long) length * type.bytes, array.segment().byteSize());
                array.call("fill", type.of(-1));
                array.call("free");
            }
        });
        assertEquals(0, shmem.heapUsed());
    }

    @OnEveryJob
    void aPeersCopyIsUsableAsSoonAsTheAllocationReturns(Shmem shmem) {
        int length = 1 << 14;
        for (int round = 1; round <= 200; round++) {
            LongArray array = shmem.allocLongs(length);
            array.on(next(shmem)).put(length - 1, round);
            shmem.barrierAll();
            assertEquals(round, array.get(length - 1));
            array.free();
        }
    }

    @WithPeers
    void freeWaitsForThePeerThatStillReads(Shmem shmem) {
        LongArray array = shmem.allocLongs(2 * MIB);
        array.set(MIB, 7);
        shmem.barrierAll();
        if (shmem.myPe() == 0) {
            pause(50);
            assertEquals(7, array.on(1).get(MIB));
        }
        array.free();
    }

    @OnEveryJob
    void blocksAroundThePageSizesComeBackZeroedAndSpareTheirNeighbours(Shmem shmem) {
        for (int bytes : new int[] {2 * MIB - 64, 2 * MIB + 1, 8 * MIB - 1, 8 * MIB, 12 * MIB + 1, 2 * MIB}) {
            ByteArray before = shmem.allocBytes(100);
            ByteArray block = shmem.allocBytes(bytes);
            ByteArray after = shmem.allocBytes(100);
            assertEquals(-1, block.segment().mismatch(MemorySegment.ofArray(new byte[bytes])), "first dirty byte");
            List.of(before, block, after).forEach(array -> array.fill((byte) 1));
            block.free();
            assertEquals(List.of((byte) 1, (byte) 1), List.of(before.get(99), after.get(0)));
            before.free();
            after.free();
        }
    }

    @OnEveryJob
    void anAlignmentHoldsOnEveryPe(Shmem shmem) {
        forTypes(type -> {
            for (long alignment : new long[] {1, 128, 4096, 2 * MIB, 16 * MIB}) {
                type.alloc(shmem, 3);
                var array = new Symmetric(
                        type, (SymmetricArray<?>) call(shmem, "allocAligned" + type.plural, 5, alignment));
                assertEquals(0, array.segment().address() % Math.max(64, alignment));
                assertEquals(type.zeros(5), array.values());
                array.call("free");
            }
        });
    }

    @OnEveryJob
    void aBadLengthOrAlignmentIsRefusedAndTheJobGoesOn(Shmem shmem) {
        forTypes(type -> {
            illegal(() -> type.alloc(shmem, -17), "alloc" + type.plural, "-17");
            for (long alignment : new long[] {0, -64, 96, 32 * MIB}) {
                String name = "allocAligned" + type.plural;
                illegal(() -> call(shmem, name, 1, alignment), name, "" + alignment, "power of two");
            }
            for (long length : new long[] {Long.MAX_VALUE, 1L << 61, 1L << 50}) {
                refused(OutOfSymmetricMemoryException.class, () -> type.alloc(shmem, length), "alloc" + type.plural);
            }
        });
        assertEquals(0, shmem.heapUsed());
        assertArrayEquals(new int[3], shmem.allocInts(3).toArray());
    }

    @OnEveryJob
    void theHeapsFiguresFollowAllocationAndFree(Shmem shmem) {
        LongArray array = shmem.allocLongs(1024);
        assertEquals(8192, shmem.heapUsed());
        assertTrue(shmem.heapAvailable() > MIB);
        array.free();
        assertEquals(0, shmem.heapUsed());
    }

    @OnEveryJob
    void freedNeighboursMerge(Shmem shmem) {
        List<ByteArray> blocks =
                Stream.generate(() -> shmem.allocBytes(4096)).limit(4).toList();
        long start = blocks.getFirst().segment().address();
        IntStream.of(0, 2, 1).forEach(i -> blocks.get(i).free());
        assertEquals(start, shmem.allocBytes(3 * 4096).segment().address());
    }

    @OnEveryJob
    void resizeKeepsEachPesOwnPrefixAndZeroesGrowth(Shmem shmem) {
        forTypes(type -> {
            List<Number> kept = type.sample(shmem.myPe(), 100);
            Symmetric array = type.alloc(shmem, kept);
            for (int length : new int[] {100, 37, 90, 3000, 5000, 0, 9}) {
                type.alloc(shmem, 200); // A neighbour, so that growing has to move.
                Symmetric old = array;
                Symmetric slice = old.slice(0, 0);
                Remote remote = old.on(0);
                array = old.resize(length);

                kept = Model.overlay(type.zeros(length), 0, kept.subList(0, Math.min(length, kept.size())));
                Model.assertValues(kept, array.values(), "resized to " + length);
                stale(old::values, "resize");
                stale(slice::values, "resize");
                stale(() -> remote.call("get", 0), "get", "resize");
            }
        });
    }

    @OnEveryJob
    void resizeKeepsAPutThatWasOnItsWay(Shmem shmem) {
        LongArray array = shmem.allocLongs(1);
        shmem.allocLongs(1);
        pause(shmem.myPe() == 0 ? 20 : 0);
        array.on(next(shmem)).put(0, 5);
        assertEquals(5, array.resize(1000).on(previous(shmem)).get(0));
    }

    @OnEveryJob
    void aFailedResizeLeavesTheArrayUsable(Shmem shmem) {
        forTypes(type -> {
            Symmetric array = type.alloc(shmem, type.sample(1, 10));
            refused(OutOfSymmetricMemoryException.class, () -> array.resize(1L << 50), "resize");
            illegal(() -> array.resize(-3), "resize", "-3");
            assertEquals(type.sample(1, 10), array.values());
            array.call("free");
        });
    }

    @OnEveryJob
    void aFailedResizeLeavesAnEmptyArrayItsOwnPlace(Shmem shmem) {
        long used = shmem.heapUsed();
        LongArray empty = shmem.allocLongs(0);
        refused(OutOfSymmetricMemoryException.class, () -> empty.resize(1L << 50), "resize");
        LongArray neighbour = shmem.allocLongs(3);
        neighbour.fill(7);

        LongArray grown = empty.resize(2);

        assertArrayEquals(new long[2], grown.toArray());
        grown.fill(-1);
        grown.free();
        assertArrayEquals(new long[] {7, 7, 7}, neighbour.toArray());
        neighbour.free();
        assertEquals(used, shmem.heapUsed());
    }

    @OnEveryJob
    void onlyAWholeLiveArrayCanBeFreedOrResized(Shmem shmem) {
        forTypes(type -> {
            Symmetric array = type.alloc(shmem, 8);
            stale(() -> array.slice(0, 8).call("free"), "free", "slice");
            stale(() -> array.slice(0, 4).resize(9), "resize", "slice");
            array.call("free");
            stale(() -> array.call("free"), "free");
            stale(() -> array.resize(9), "resize", "free");
        });
        stale(shmem.allocLongs(1).asBytes()::free, "free", "view");
    }

    @OnEveryJob
    void aFreedArraysHandlesCannotReachItsSuccessor(Shmem shmem) {
        forTypes(type -> {
            Symmetric array = type.alloc(shmem, 8);
            Symmetric slice = array.slice(2, 4);
            ByteArray view = (ByteArray) array.call("asBytes");
            List<Remote> remotes = List.of(array.on(next(shmem)), slice.on(next(shmem)));
            array.call("free");
            Symmetric successor = type.alloc(shmem, 8);

            stale(() -> array.call("set", 0, type.of(1)), "set", "free");
            stale(() -> slice.call("fill", type.of(1)), "fill", "free");
            stale(() -> view.set(0, (byte) 1), "set", "free");
            stale(array::segment, "segment", "free");
            stale(() -> successor.on(0).call("put", 0, array), "put", "free");
            stale(() -> call(shmem.world(), "broadcast", successor, array, 0), "broadcast", "free");
            for (Remote remote : remotes) {
                stale(() -> remote.call("put", 0, type.of(1)), "put", "free");
                stale(() -> remote.call("put", 99, type.javaArray(List.of())), "put", "free");
                stale(() -> remote.call("segment"), "segment", "free");
            }
            shmem.barrierAll();
            assertEquals(type.zeros(8), successor.values());
        });
    }

    /** Several forms of this suite run at once. They take turns here, or together they could exhaust the memory. */
    @ShmemTest(pes = 2)
    @EnabledIfSystemProperty(named = "jshmem.full", matches = "true", disabledReason = "only in a full run")
    void anArrayOfOverFourGibibytesIsReachedByBothKindsOfIndex(Shmem shmem) throws IOException {
        try (FileChannel turn = FileChannel.open(Path.of("target", "large-array.lock"), CREATE, WRITE)) {
            if (shmem.myPe() == 0) {
                turn.lock();
            }
            shmem.barrierAll();
            checkLargeArray(shmem);
            shmem.barrierAll(); // Every PE has given its pages back.
        }
    }

    private static void checkLargeArray(Shmem shmem) {
        long index = (1L << 32) + 5;
        assumeTrue(shmem.world().reduce(Op.AND, shmem.heapAvailable() > index + 512 * MIB), "too little memory");
        ByteArray array = shmem.allocBytes(index + 59);
        array.on(next(shmem)).put(index, (byte) 77);
        array.asLongs().on(next(shmem)).atomicAdd(index / 8 + 1, 3);
        array.on(next(shmem)).put(index + 20, new byte[] {1, 2});
        shmem.barrierAll();
        byte[] seen = {array.get(index), array.get(index + 21), array.get(5), array.get((1L << 31) + 5)};
        long added = array.slice(1L << 32, 64).asLongs().get(1);
        checkIntIndices(array);
        array.free();

        assertArrayEquals(new byte[] {77, 2, 0, 0}, seen);
        assertEquals(3, added);
    }

    /** An int cannot hold this length, whose low 32 bits are 64, and its largest value is an index like any other. */
    private static void checkIntIndices(ByteArray array) {
        for (int index : new int[] {64, Integer.MAX_VALUE - 1, Integer.MAX_VALUE}) {
            array.set(index, (byte) 1);
            assertEquals(1, array.get((long) index));
            array.set((long) index, (byte) 2);
            assertEquals(2, array.get(index));
        }
        for (int index : new int[] {-1, Integer.MIN_VALUE}) {
            outOfBounds(() -> array.get(index), "get", "" + index, "length " + array.length());
            outOfBounds(() -> array.set(index, (byte) 1), "set", "" + index, "length " + array.length());
        }
        outOfBounds(() -> array.slice(0, Integer.MAX_VALUE).get(Integer.MAX_VALUE), "get");
        assertEquals(2, array.slice(0, 1L << 31).get(Integer.MAX_VALUE));
    }
}
