package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.outOfBounds;
import static org.jshmem.tests.conformance.Type.forTypes;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jshmem.Op;
import org.jshmem.Shmem;

/** The checks of remote memory access. The target is a slice, so that a write beside it would show. */
abstract class RemoteRefusalsChapter {
    private static final String LIMIT = "length 37\\b";
    private static final String BUFFER_LIMIT = "length 12\\b";

    @OnEveryJob
    void aPeThatDoesNotExistIsRefusedWithTheRange(Shmem shmem) {
        String range = "\\b0 to " + (shmem.nPes() - 1) + "\\b";
        changingNothing(shmem, (type, array) -> {
            for (int pe : new int[] {-9, shmem.nPes(), Integer.MAX_VALUE}) {
                illegal(() -> array.on(pe), "^on: ", "PE " + pe + "\\b", range);
            }
        });
    }

    @OnEveryJob
    void aScalarOutsideTheArrayIsRefused(Shmem shmem) {
        changingNothing(shmem, (type, array) -> {
            Remote remote = array.on(next(shmem));
            for (long index : new long[] {-1, 37, 1L << 32, 1L << 61, Long.MAX_VALUE, Long.MIN_VALUE}) {
                outOfBounds(() -> remote.call("get", index), "get", "" + index, LIMIT);
                outOfBounds(() -> remote.call("put", index, type.of(1)), "put", "" + index, LIMIT);
            }
        });
    }

    @OnEveryJob
    void aRangeMustFitOnBothSides(Shmem shmem) {
        changingNothing(shmem, (type, array) -> {
            Remote remote = array.on(next(shmem));
            for (Buffer.Form form : Buffer.Form.values()) {
                Buffer buffer = new Buffer(shmem, type, form, type.sample(1, 5));
                for (String name : List.of("put", "putNbi", "get", "getNbi")) {
                    for (long index : new long[] {-1, 33, Long.MAX_VALUE - 2}) {
                        outOfBounds(() -> remote.call(name, index, buffer), name, "" + index, LIMIT);
                    }
                }
                assertEquals(type.sample(1, 5), buffer.values());
            }
            for (Object buffer : bothKinds(shmem, type, 12)) {
                for (String name : List.of("put", "putNbi", "get", "getNbi")) {
                    outOfBounds(() -> remote.call(name, 0, buffer, 9, 4), name, "9", BUFFER_LIMIT);
                    outOfBounds(() -> remote.call(name, 0, buffer, -1, 1), name, "-1");
                    outOfBounds(() -> remote.call(name, 0, buffer, 0, -2), name, "-2");
                    outOfBounds(() -> remote.call(name, 38, buffer, 0, 0), name, "38");
                    remote.call(name, 37, buffer, 12, 0);
                }
            }
        });
    }

    @OnEveryJob
    void badStridesAndOverlongWalksAreRefusedBeforeAnythingMoves(Shmem shmem) {
        changingNothing(shmem, (type, array) -> {
            Remote remote = array.on(next(shmem));
            for (Object buffer : bothKinds(shmem, type, 12)) {
                for (String name : List.of("putStrided", "getStrided")) {
                    illegal(() -> remote.call(name, 0, 0, buffer, 0, 1, 2), name, "(?i)stride", "0");
                    illegal(() -> remote.call(name, 9, 1, buffer, 9, -3, 2), name, "-3");
                    outOfBounds(() -> remote.call(name, 1, 12, buffer, 0, 1, 4), name, LIMIT);
                    outOfBounds(() -> remote.call(name, 0, 1, buffer, 0, 4, 4), name, BUFFER_LIMIT);
                    outOfBounds(() -> remote.call(name, 0, 1L << 62, buffer, 0, 1, 5), name);
                    outOfBounds(() -> remote.call(name, 0, 1, buffer, 0, 1 << 30, 5), name);
                    outOfBounds(() -> remote.call(name, 0, 1, buffer, 0, 1, -1), name, "-1");
                }
                for (String name : List.of("putBlocks", "getBlocks")) {
                    illegal(() -> remote.call(name, 0, 2, buffer, 0, 3, 3, 2), name, "2", "3");
                    illegal(() -> remote.call(name, 0, 3, buffer, 0, 2, 3, 2), name, "2", "3");
                    illegal(() -> remote.call(name, 0, 0, buffer, 0, 1, 0, 2), name, "0");
                    outOfBounds(() -> remote.call(name, 0, 35, buffer, 0, 3, 3, 2), name, LIMIT);
                    outOfBounds(() -> remote.call(name, 0, 3, buffer, 0, 10, 3, 2), name, BUFFER_LIMIT);
                    outOfBounds(() -> remote.call(name, 0, Long.MAX_VALUE, buffer, 0, 3, 3, 3), name);
                }
            }
        });
    }

    @OnEveryJob
    void aCopyOntoItselfIsRefused(Shmem shmem) {
        changingNothing(shmem, (type, array) -> {
            Remote own = array.on(shmem.myPe());
            for (String name : List.of("put", "get")) {
                illegal(() -> own.call(name, 3, array, 0, 4), name, "overlap");
                illegal(() -> own.call(name, 0, array.slice(3, 4)), name, "overlap");
                illegal(() -> own.call(name, 0, array.slice(3, 4).segment()), name, "overlap");
                illegal(() -> own.call(name + "Strided", 0, 2, array, 1, 3, 3), name, "overlap");
                illegal(() -> own.call(name + "Blocks", 0, 4, array, 1, 4, 2, 2), name, "overlap");
            }
        });
    }

    @OnEveryJob
    void oneArrayMayBeBothSidesIfTheyShareNoElement(Shmem shmem) {
        forTypes(type -> {
            Symmetric array = type.alloc(shmem, type.listOf(1, 2, 3, 4, 5, 6));
            array.on(shmem.myPe()).call("put", 3, array, 0, 3);
            shmem.quiet();
            assertEquals(type.listOf(1, 2, 3, 1, 2, 3), array.values());
            array.on(shmem.myPe()).call("putStrided", 1, 2, array, 0, 2, 3);
            shmem.quiet();
            assertEquals(type.listOf(1, 1, 3, 3, 2, 2), array.values());
            shmem.barrierAll();
            if (shmem.myPe() == 1) {
                array.on(0).call("get", 1, array, 0, 5);
                assertEquals(type.listOf(1, 3, 3, 2, 2, 2), array.values());
            }
        });
    }

    @OnEveryJob
    void aBatchWithOneBadEntryMovesNothing(Shmem shmem) {
        changingNothing(shmem, (type, array) -> {
            int[] pes = new int[600];
            long[] indices = new long[600];
            Object values = type.javaArray(type.sample(1, 600));
            List<List<Object>> calls = new ArrayList<>(List.of(List.of("scatter"), List.of("gather")));
            if (Type.ATOMIC.contains(type)) {
                calls.add(List.of("atomicUpdate", Op.SUM));
            }
            for (List<Object> head : calls) {
                String name = (String) head.getFirst();
                Calls.Arguments op = () -> head.subList(1, head.size());
                pes[599] = 99;
                illegal(() -> array.call(name, op, pes, indices, values, 600), name, "99");
                pes[599] = 0;
                indices[599] = 41;
                outOfBounds(() -> array.call(name, op, pes, indices, values, 600), name, "41", LIMIT);
                indices[599] = 0;
                outOfBounds(() -> array.call(name, op, pes, indices, values, 601), name, "601");
                outOfBounds(() -> array.call(name, op, pes, indices, values, -1), name, "-1");
            }
            assertEquals(type.sample(1, 600), Type.toList(values));
        });
    }

    private static List<Object> bothKinds(Shmem shmem, Type type, int length) {
        return List.of(type.javaArray(type.sample(1, length)), type.alloc(shmem, type.sample(1, length)));
    }

    private static void changingNothing(Shmem shmem, BiConsumer<Type, Symmetric> attempts) {
        forTypes(type -> {
            Symmetric whole = type.alloc(shmem, type.sample(9, 64));
            attempts.accept(type, whole.slice(8, 37));
            shmem.barrierAll();
            assertEquals(type.sample(9, 64), whole.values());
        });
    }
}
