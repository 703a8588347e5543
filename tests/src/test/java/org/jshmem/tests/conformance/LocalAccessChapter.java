package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Calls.call;
import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Pes.previous;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.outOfBounds;
import static org.jshmem.tests.conformance.Type.forTypes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;
import org.jshmem.ByteArray;
import org.jshmem.GlobalPointer;
import org.jshmem.Shmem;
import org.jshmem.SymmetricArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;

/** A PE's own copy, slices, views and global pointers. */
abstract class LocalAccessChapter {
    @OnEveryJob
    void localCallsReachThisPesCopyAlone(Shmem shmem) {
        forTypes(type -> {
            List<Number> mine = type.sample(shmem.myPe(), 6);
            Symmetric array = type.alloc(shmem, 8);
            array.call("fill", mine.get(0));
            array.call("set", 1, mine.get(1));
            array.call("set", 2, type.javaArray(mine.subList(2, 4)));
            array.call("set", 4, type.javaArray(mine), 4, 2);
            shmem.barrierAll();

            assertEquals(Model.overlay(Collections.nCopies(8, mine.get(0)), 0, mine), array.values());
            assertEquals(mine.get(5), array.call("get", 5));
            for (Buffer.Form form : List.of(Buffer.Form.JAVA_ARRAY, Buffer.Form.JAVA_RANGE)) {
                Buffer dest = new Buffer(shmem, type, form, type.zeros(4));
                array.call("get", 1, dest);
                assertEquals(mine.subList(1, 5), dest.values());
            }
        });
    }

    @OnEveryJob
    void localAccessOutsideTheArrayIsRefused(Shmem shmem) {
        forTypes(type -> {
            Symmetric whole = type.alloc(shmem, 64);
            Symmetric array = whole.slice(8, 37);
            Object buffer = type.javaArray(type.sample(1, 4));
            for (long index : new long[] {-1, 37, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE}) {
                outOfBounds(() -> array.call("get", index), "get", "" + index, "length 37\\b");
                outOfBounds(() -> array.call("set", index, type.of(1)), "set", "" + index, "length 37\\b");
                outOfBounds(() -> array.slice(index, 1), "slice", "" + index, "length 37\\b");
            }
            for (String name : List.of("get", "set")) {
                outOfBounds(() -> array.call(name, 34, buffer), name, "34", "length 37\\b");
                outOfBounds(() -> array.call(name, 0, buffer, 2, 3), name);
                outOfBounds(() -> array.call(name, 0, buffer, 0, -1), name, "-1");
            }
            outOfBounds(() -> array.slice(1, Long.MAX_VALUE), "slice");
            outOfBounds(() -> array.slice(1, -1), "slice", "-1");
            assertEquals(type.zeros(64), whole.values());
            assertEquals(type.sample(1, 4), Type.toList(buffer));
        });
    }

    @ShmemTest(pes = 2)
    void anIntIndexMeansWhatALongOneMeans(Shmem shmem) {
        forTypes(type -> {
            List<Number> mine = type.sample(shmem.myPe(), 12);
            Symmetric whole = type.alloc(shmem, 16);
            Symmetric slice = whole.slice(3, 12);
            for (int index = 0; index < 12; index++) {
                slice.call("set", index, mine.get(index));
                assertEquals(mine.get(index), slice.call("get", (long) index));
                assertEquals(mine.get(index), whole.call("get", index + 3));
            }
            for (int index : new int[] {-1, 16, 1 << 29, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
                assertRefusedAlike(IndexOutOfBoundsException.class, whole, index);
            }
            assertRefusedAlike(IndexOutOfBoundsException.class, slice, -1);
            assertRefusedAlike(IndexOutOfBoundsException.class, slice, 12);
            assertRefusedAlike(IndexOutOfBoundsException.class, whole.slice(4, 0), 0);
            assertEquals(Model.overlay(type.zeros(16), 3, mine), whole.values());

            Symmetric resized = whole.resize(17);
            resized.call("free");
            for (Symmetric dead : List.of(whole, slice, resized)) {
                assertRefusedAlike(IllegalStateException.class, dead, 0);
                assertRefusedAlike(IllegalStateException.class, dead, -1);
            }
        });
    }

    private static void assertRefusedAlike(Class<? extends RuntimeException> kind, Symmetric array, int index) {
        Number one = array.type().of(1);
        assertEquals(
                assertThrows(kind, () -> array.call("get", (long) index)).getMessage(),
                assertThrows(kind, () -> array.call("get", index)).getMessage());
        assertEquals(
                assertThrows(kind, () -> array.call("set", (long) index, one)).getMessage(),
                assertThrows(kind, () -> array.call("set", index, one)).getMessage());
    }

    @OnEveryJob
    void aSliceOfASliceIsSymmetric(Shmem shmem) {
        forTypes(type -> {
            Symmetric array = type.alloc(shmem, 8);
            Symmetric slice = array.slice(2, 5).slice(1, 3);
            slice.call("fill", type.of(1));
            shmem.barrierAll();
            slice.on(next(shmem)).call("put", 2, type.of(9));
            shmem.barrierAll();
            assertEquals(type.listOf(0, 0, 0, 1, 1, 9, 0, 0), array.values());
            assertEquals(3L, slice.on(0).call("length"));
            assertEquals(List.of(), array.slice(8, 0).values());
        });
    }

    @OnEveryJob
    void viewsShareTheirMemoryAndNeedAlignment(Shmem shmem) {
        forTypes(type -> {
            Symmetric array = type.alloc(shmem, type.sample(1, 8));
            ByteArray bytes = (ByteArray) array.call("asBytes");
            assertEquals(8L * type.bytes, bytes.length());
            assertEquals(array.segment().address(), bytes.segment().address());
            if (type != Type.BYTE) {
                String name = "as" + type.plural;
                var view =
                        new Symmetric(type, (SymmetricArray<?>) call(bytes.slice(type.bytes, 2L * type.bytes), name));
                assertEquals(type.sample(1, 8).subList(1, 3), view.values());
                assertEquals(type.sample(1, 8).get(2), view.on(next(shmem)).call("get", 1));
                illegal(() -> call(bytes.slice(1, type.bytes), name), name, "" + type.bytes);
                illegal(() -> call(bytes.slice(0, type.bytes + 1), name), name, "" + type.bytes);
            }
        });
    }

    @OnEveryJob
    void aPeersSegmentGivesPlainLoadsAndStoresWithinAHost(Shmem shmem) {
        Team shared = shmem.shared();
        int next = shared.translatePe((shared.myPe() + 1) % shared.nPes(), shmem.world());
        int previous = shared.translatePe((shared.myPe() + shared.nPes() - 1) % shared.nPes(), shmem.world());
        forTypes(type -> {
            Symmetric source = type.alloc(shmem, type.sample(shmem.myPe(), 5));
            Symmetric array = type.alloc(shmem, 9).slice(2, 5);
            MemorySegment peer = (MemorySegment) array.on(next).call("segment");
            assertEquals(5L * type.bytes, peer.byteSize());
            peer.copyFrom(source.segment());
            shmem.barrierAll();
            assertEquals(type.sample(previous, 5), array.values());
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                Remote copy = array.on(pe);
                if (!Pes.isNear(shmem, pe)) {
                    Refusals.refused(
                            UnsupportedOperationException.class, () -> copy.call("segment"), "PE " + pe, "on host");
                }
            }
        });
    }

    @OnEveryJob
    void aGlobalPointerMeansTheSameOnEveryPe(Shmem shmem) {
        forTypes(type -> {
            Symmetric array = type.alloc(shmem, type.sample(shmem.myPe(), 10));
            long[] pointers =
                    shmem.world().fcollect((long) array.on(shmem.myPe()).call("pointer", 4));
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                assertEquals(pointers[pe], array.on(pe).call("pointer", 4));
                assertEquals(pe, GlobalPointer.pe(pointers[pe]));
                assertEquals(4L, array.call("indexOfPointer", pointers[pe]));
                assertEquals(1L, array.slice(3, 2).call("indexOfPointer", pointers[pe]));
                Remote rest = new Remote(array.call("at", pointers[pe]));
                assertEquals(List.of(pe, 6L), List.of(rest.call("pe"), rest.call("length")));
                assertEquals(type.sample(pe, 10).get(5), rest.call("get", 1));
            }
            assertNotEquals(GlobalPointer.NULL, array.on(0).call("pointer", 0));
        });
    }

    @OnEveryJob
    void aPointerToSomethingElseIsRefused(Shmem shmem) {
        forTypes(type -> {
            Symmetric array = type.alloc(shmem, 37);
            long foreign = (long) type.alloc(shmem, 1).on(0).call("pointer", 0);
            for (String name : List.of("at", "indexOfPointer")) {
                for (long pointer : new long[] {GlobalPointer.NULL, foreign, -1}) {
                    illegal(() -> array.call(name, pointer), "^" + name + ":");
                }
            }
            outOfBounds(() -> array.on(0).call("pointer", 38), "pointer", "38", "length 37\\b");
        });
    }
}
