package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Calls.call;
import static org.jshmem.tests.conformance.Pes.firstPes;
import static org.jshmem.tests.conformance.Pes.pause;
import static org.jshmem.tests.conformance.Type.forTypes;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.ByteArray;
import org.jshmem.IntArray;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.jshmem.tests.support.Effort;

/** What the collectives compute. */
abstract class CollectivesChapter {
    @OnEveryJob
    void dataMovesRightAtEverySize(Shmem shmem) {
        checkAtEverySize(shmem, Collective.Kind.MOVING);
    }

    @OnEveryJob
    void sumsAndScansAreRightAtEverySize(Shmem shmem) {
        checkAtEverySize(shmem, Collective.Kind.COMBINING);
    }

    /** Starts with empty arrays, so that each real call follows an empty one. */
    private static void checkAtEverySize(Shmem shmem, Set<Collective.Kind> kinds) {
        Team team = Pes.reversed(shmem);
        ByteArray arena = shmem.allocBytes(Collective.ARENA_BYTES);
        long seed = 0;
        for (Type type : Type.ALL) {
            IntStream edges = Effort.FULL
                    ? IntStream.of(Collective.switchOvers(team.nPes()))
                            .map(bytes -> bytes / type.bytes)
                            .flatMap(count -> IntStream.of(count - 1, count, count + 1))
                    : IntStream.of(512 / type.bytes, 512 / type.bytes + 1, 4096 / type.bytes + 1);
            for (int count : IntStream.concat(IntStream.of(0, 1, 7), edges).toArray()) {
                for (Collective.Kind kind : kinds) {
                    new Collective(kind, type, Op.SUM, count, seed++).check(team, arena);
                }
            }
        }
    }

    @OnEveryJob
    void everyOperatorCombinesEveryTypeThatItFitsInTeamOrder(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        ByteArray arena = shmem.allocBytes(Collective.ARENA_BYTES);
        long seed = 0;
        for (Type type : Type.ALL) {
            for (Op op : Model.operators(type)) {
                for (Collective.Kind kind : Collective.Kind.COMBINING) {
                    new Collective(kind, type, op, 3, seed++).check(team, arena);
                    new Collective(kind, type, op, 700 / type.bytes, seed++).check(team, arena);
                }
            }
        }
    }

    @OnEveryJob
    void scalarsAreReducedAndScannedInTeamOrder(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        Map<String, Integer> members = new TreeMap<>(
                Map.of("reduce", team.nPes(), "inclusiveScan", team.myPe() + 1, "exclusiveScan", team.myPe()));
        forTypes(List.of(Type.LONG, Type.DOUBLE), type -> {
            for (Op op : Model.operators(type).stream()
                    .filter(op -> op != Op.COMPLEX_PROD)
                    .toList()) {
                IntFunction<List<Number>> values = pe -> type.sample(op.name().hashCode() + (long) pe, 1);
                members.forEach((name, count) -> assertEquals(
                        Model.fold(op, type, count, values).getFirst(),
                        call(team, name, op, values.apply(team.myPe()).getFirst()),
                        name + " " + op));
            }
        });
        assertEquals((long) Integer.MAX_VALUE * team.nPes(), team.reduce(Op.SUM, Integer.MAX_VALUE));
    }

    @OnEveryJob
    void booleansAreReduced(Shmem shmem) {
        Team world = shmem.world();
        for (int ayes = 0; ayes <= shmem.nPes(); ayes++) {
            boolean aye = shmem.myPe() < ayes;
            assertEquals(ayes == shmem.nPes(), world.reduce(Op.AND, aye));
            assertEquals(ayes > 0, world.reduce(Op.OR, aye));
            assertEquals(ayes % 2 == 1, world.reduce(Op.XOR, aye));
        }
    }

    @OnEveryJob
    void scalarsAreBroadcastFromEveryRootAndCollected(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        forTypes(Type.ATOMIC, type -> {
            List<Number> values = type.sample(1, team.nPes());
            for (int root = 0; root < team.nPes(); root++) {
                assertEquals(values.get(root), call(team, "broadcast", values.get(team.myPe()), root));
            }
            assertEquals(values, Type.toList(call(team, "fcollect", values.get(team.myPe()))));
        });
    }

    @OnEveryJob
    void oneNanMakesMinAndMaxNanWhicheverPeHoldsIt(Shmem shmem) {
        for (int holder = 0; holder < shmem.nPes(); holder++) {
            double mine = holder == shmem.myPe() ? Double.NaN : shmem.myPe();
            for (Op op : List.of(Op.MIN, Op.MAX)) {
                assertEquals(Double.NaN, shmem.world().reduce(op, mine));
                forTypes(List.of(Type.FLOAT, Type.DOUBLE), type -> {
                    for (int count : new int[] {1, 1500}) {
                        Symmetric array = type.alloc(shmem, Collections.nCopies(count, type.of(mine)));
                        call(shmem.world(), "reduce", op, array);
                        assertEquals(Set.of(type.of(Double.NaN)), Set.copyOf(array.values()));
                    }
                });
            }
        }
    }

    @ShmemTest(pes = 5)
    void aMillionElementsAreReducedAndScannedInPlaceAndNonMembersUntouched(Shmem shmem) {
        LongArray whole = shmem.allocLongs(1_000_003);
        for (int members : new int[] {1, 3, 4}) {
            whole.fill(-1);
            Optional<Team> team = firstPes(shmem, members);
            for (int length : new int[] {1, 7, 1_000_003}) {
                LongArray a = whole.slice(0, length);
                team.ifPresent(t -> {
                    checkSum(t, a, members, () -> t.reduce(Op.SUM, a, a));
                    checkSum(t, a, t.myPe() + 1, () -> t.inclusiveScan(Op.SUM, a, a));
                    checkSum(t, a, t.myPe(), () -> t.exclusiveScan(Op.SUM, a, a));
                });
            }
            shmem.barrierAll();
            assertTrue(team.isPresent() || LongStream.of(whole.toArray()).allMatch(value -> value == -1));
        }
    }

    /** Element i of PE k is i * 2^k, so a sum shows exactly who is in it. */
    private static void checkSum(Team team, LongArray array, int summands, Runnable collective) {
        array.set(
                0,
                LongStream.rangeClosed(1, array.length())
                        .map(i -> i << team.myPe())
                        .toArray());
        collective.run();
        long[] sums = LongStream.rangeClosed(1, array.length())
                .map(i -> (i << summands) - i)
                .toArray();
        assertArrayEquals(sums, array.toArray());
    }

    @OnEveryJob
    void nobodyLeavesABarrierOrASyncBeforeAllHaveEntered(Shmem shmem) {
        IntArray round = shmem.allocInts(1);
        Team team = Pes.reversed(shmem);
        List<Runnable> meetings =
                List.of(shmem::barrierAll, shmem::syncAll, team::barrier, team::sync, Pes.secondWorld(shmem)::barrier);
        for (int i = 1; i <= Math.max(200, Effort.rounds(2000)); i++) {
            pause(i % 200 == shmem.myPe() ? 3 : 0);
            round.set(0, i);
            meetings.get(i % meetings.size()).run();
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                int ahead = round.on(pe).get(0) - i;
                assertTrue(ahead == 0 || ahead == 1, "a peer is this many rounds ahead: " + ahead);
            }
        }
    }

    @OnEveryJob
    void randomSplitsAndCollectivesMatchTheSequentialModel(Shmem shmem) {
        ByteArray arena = shmem.allocBytes(Collective.ARENA_BYTES);
        for (int seed = 1; seed <= Effort.of(4, 60); seed++) {
            new RandomProgram(shmem, arena, seed).run(100);
        }
    }
}
