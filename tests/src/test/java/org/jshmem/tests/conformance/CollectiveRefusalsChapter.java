package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Calls.call;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.outOfBounds;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.jshmem.tests.conformance.Type.forTypes;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.DeadlockException;
import org.jshmem.DoubleArray;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.Team;

/** Collective calls that must be refused, with nothing written and nobody left waiting. */
abstract class CollectiveRefusalsChapter {
    private static final List<String> COMBINING = List.of("reduce", "inclusiveScan", "exclusiveScan");

    @OnEveryJob
    void aDestThatIsTooShortIsRefusedOnAll(Shmem shmem) {
        Team world = shmem.world();
        int n = shmem.nPes();
        changingNothing(shmem, (type, all) -> {
            Symmetric source = all.slice(200, 8L * n);
            Symmetric dest = all.slice(0, 8L * n - 1);
            String[] lengths = {"" + 8 * n, "" + (8 * n - 1)};
            outOfBounds(() -> call(world, "broadcast", dest, source, 0), "broadcast", lengths[0], lengths[1]);
            outOfBounds(() -> call(world, "alltoall", dest, source), "alltoall", lengths[0], lengths[1]);
            for (String name : List.of("fcollect", "collect")) {
                outOfBounds(() -> call(world, name, dest, source.slice(0, 8)), name, lengths[0], lengths[1]);
            }
            for (String name : COMBINING) {
                outOfBounds(() -> call(world, name, Op.SUM, dest, source), name, lengths[0], lengths[1]);
            }
            outOfBounds(() -> call(world, "alltoallStrided", dest, source, 2, 1, 5), "alltoallStrided");
            outOfBounds(() -> call(world, "alltoallStrided", dest, source, 1, 2, 5), "alltoallStrided");
            outOfBounds(() -> call(world, "alltoallStrided", dest, source, 1L << 62, 1, 5), "alltoallStrided");
            outOfBounds(() -> call(world, "alltoallStrided", dest, source, 1, 1, 1L << 61), "alltoallStrided");
        });
    }

    @OnEveryJob
    void anOverlapOtherThanInPlaceIsRefused(Shmem shmem) {
        Team world = shmem.world();
        changingNothing(shmem, (type, all) -> {
            for (int shift : new int[] {-1, 1}) {
                Symmetric dest = all.slice(1, 40);
                Symmetric source = all.slice(1 + shift, 40);
                COMBINING.forEach(name -> illegal(() -> call(world, name, Op.SUM, dest, source), name, "overlap"));
                illegal(() -> call(world, "broadcast", dest, source, 0), "broadcast", "overlap");
            }
            Symmetric dest = all.slice(0, 40);
            illegal(() -> call(world, "alltoall", dest, dest), "alltoall", "overlap");
            illegal(() -> call(world, "alltoallStrided", dest, dest, 1, 1, 2), "alltoallStrided", "overlap");
            for (String name : List.of("fcollect", "collect")) {
                illegal(() -> call(world, name, dest, all.slice(1, 2)), name, "overlap");
            }
        });
    }

    @OnEveryJob
    void aBadRootOperatorOrStrideIsRefused(Shmem shmem) {
        Team world = shmem.world();
        changingNothing(shmem, (type, all) -> {
            Symmetric dest = all.slice(0, 50);
            Symmetric source = all.slice(100, 41);
            Object java = type.javaArray(type.zeros(41));
            for (int root : new int[] {-4, shmem.nPes()}) {
                illegal(() -> call(world, "broadcast", dest, source, root), "broadcast", "" + root);
                illegal(() -> call(world, "broadcast", java, root), "broadcast", "" + root);
                illegal(() -> world.broadcast(1.0, root), "broadcast", "" + root);
            }
            for (Op op : Op.values()) {
                if (!Model.fits(op, type) || op == Op.COMPLEX_PROD) { // The length is odd.
                    COMBINING.forEach(name -> illegal(() -> call(world, name, op, dest, source), name, op.name()));
                    illegal(() -> call(world, "reduce", op, java), "reduce", op.name());
                }
            }
            illegal(() -> call(world, "alltoallStrided", dest, source, 0, 1, 1), "alltoallStrided", "0");
            illegal(() -> call(world, "alltoallStrided", dest, source, 1, -2, 1), "alltoallStrided", "-2");
            if (shmem.nPes() > 1) {
                illegal(() -> call(world, "alltoall", dest, source), "alltoall", "41", "" + shmem.nPes());
            }
        });
        illegal(() -> world.reduce(Op.SUM, true), "reduce", "SUM");
        illegal(() -> world.reduce(Op.XOR, 1.0), "reduce", "XOR");
        illegal(() -> world.inclusiveScan(Op.COMPLEX_PROD, 1.0), "inclusiveScan", "COMPLEX_PROD");
        illegal(() -> world.exclusiveScan(Op.COMPLEX_PROD, 1L), "exclusiveScan", "COMPLEX_PROD");
    }

    /** The others may learn of the refusal or of a mismatch. The sync on another team shows that they got out. */
    @WithPeers
    void whatOneMemberRefusesStrandsNobody(Shmem shmem) {
        boolean odd = shmem.myPe() == shmem.nPes() - 1;
        LongArray freed = shmem.allocLongs(2000);
        freed.free();
        LongArray all = shmem.allocLongs(4000);
        LongArray dest = all.slice(0, 2000);
        for (int count : new int[] {1, 200}) {
            LongArray source = all.slice(2000, count);
            source.fill(1);
            List<Consumer<Team>> calls = List.of(
                    team -> team.broadcast(odd ? dest.slice(0, 0) : dest, source, 0),
                    team -> team.broadcast(dest, source, odd ? -1 : 0),
                    team -> team.reduce(Op.SUM, odd ? freed : dest, source),
                    team -> team.reduce(Op.SUM, dest, odd ? null : source),
                    team -> team.reduce(odd ? Op.COMPLEX_PROD : Op.SUM, dest, source),
                    team -> team.reduce(odd ? null : Op.SUM, 1L),
                    team -> team.reduce(Op.SUM, odd ? null : new long[count]),
                    team -> team.fcollect(dest, odd ? dest.slice(0, count) : source),
                    team -> team.collect(dest, odd ? dest.slice(0, count) : source),
                    team -> team.collect(dest, odd ? all.slice(2000, 2000) : source),
                    team -> team.splitStrided(0, 1, odd ? 0 : 1),
                    team -> team.split2d(odd ? 0 : 1));
            for (int i = 0; i < calls.size(); i++) {
                Team team = shmem.world().split(0, 0);
                Consumer<Team> refused = calls.get(i);
                RuntimeException thrown = assertThrows(RuntimeException.class, () -> refused.accept(team), "call " + i);
                assertFalse(thrown instanceof DeadlockException, "call " + i + ": " + thrown);
                shmem.syncAll();
                assertArrayEquals(new long[2000], dest.toArray(), "call " + i);
            }
        }
    }

    @WithPeers
    void anAllocationThatOnePeRefusesStrandsNobody(Shmem shmem) {
        RuntimeException thrown = assertThrows(RuntimeException.class, () -> shmem.allocLongs(shmem.myPe() - 1));
        assertFalse(thrown instanceof DeadlockException, thrown.toString());
        assertEquals(0, shmem.heapUsed());
        shmem.shared().sync();
    }

    @WithPeers
    void aDisagreementIsAMismatchOnAllAndSpoilsThatTeamAlone(Shmem shmem) {
        boolean odd = shmem.myPe() == shmem.nPes() - 1;
        LongArray dest = shmem.allocLongs(4000);
        LongArray other = shmem.allocLongs(4000);
        for (int count : new int[] {shmem.nPes(), 80}) {
            LongArray source = shmem.allocLongs(count);
            source.fill(1);
            DoubleArray doubles = dest.asBytes().asDoubles().slice(0, count);
            List<Map.Entry<String, Consumer<Team>>> calls = List.of(
                    Map.entry("broadcast", team -> team.broadcast(dest, source, odd ? 1 : 0)),
                    Map.entry("broadcast", team -> team.broadcast(5L, odd ? 1 : 0)),
                    Map.entry("MAX", team -> team.reduce(odd ? Op.MAX : Op.SUM, dest, source)),
                    Map.entry("MAX", team -> team.reduce(odd ? Op.MAX : Op.SUM, 1L)),
                    Map.entry("reduce", team -> team.reduce(Op.SUM, odd ? other : dest, source)),
                    Map.entry("reduce", team -> team.reduce(Op.SUM, dest.slice(odd ? 1 : 0, count), source)),
                    Map.entry("reduce", team -> team.reduce(Op.SUM, new long[odd ? count : 1])),
                    Map.entry("double", team -> call(team, "reduce", Op.SUM, odd ? doubles : dest.slice(0, count))),
                    Map.entry("fcollect", team -> team.fcollect(dest, source.slice(0, odd ? 1 : count))),
                    Map.entry("alltoall", team -> call(team, odd ? "alltoall" : "fcollect", dest, source)),
                    Map.entry("alltoallStrided", team -> team.alltoallStrided(dest, source, odd ? 2 : 1, 1, 1)),
                    Map.entry("Scan", team -> call(team, odd ? "inclusiveScan" : "exclusiveScan", Op.SUM, 1L)),
                    Map.entry("splitStrided", team -> team.splitStrided(odd ? 1 : 0, 1, 1)),
                    Map.entry("destroy", team -> call(team, odd ? "destroy" : "sync")));
            for (Map.Entry<String, Consumer<Team>> entry : calls) {
                Team team = shmem.world().split(0, 0);
                String oddPe = "PEs? .*" + (shmem.nPes() - 1);
                refused(
                        CollectiveMismatchException.class,
                        () -> entry.getValue().accept(team),
                        entry.getKey(),
                        oddPe);
                assertThrows(RuntimeException.class, team::sync);
                shmem.barrierAll();
                assertArrayEquals(new long[4000], dest.toArray(), entry.getKey());
            }
        }
    }

    @WithPeers
    void allocationsMustAgreeAndTheNextInitMendsTheWorld(Shmem shmem) {
        boolean odd = shmem.myPe() == 0;
        refused(CollectiveMismatchException.class, () -> shmem.allocLongs(odd ? 123 : 456), "allocLongs", "123", "456");
        shmem.close();
        List<Consumer<Shmem>> disagreements = List.of(
                again -> call(again, odd ? "allocLongs" : "allocDoubles", 1),
                again -> call(again, odd ? "allocLock" : "barrierAll"),
                again -> again.allocAlignedBytes(1, odd ? 128 : 256),
                again -> again.allocLocks(odd ? 1 : 2),
                again -> again.allocInts(1).resize(odd ? 2 : 3),
                again -> List.of(again.allocInts(1), again.allocInts(1))
                        .get(odd ? 0 : 1)
                        .free());
        for (Consumer<Shmem> disagreement : disagreements) {
            try (Shmem again = Shmem.init()) {
                again.barrierAll();
                refused(CollectiveMismatchException.class, () -> disagreement.accept(again), "PE");
            }
        }
    }

    private static void changingNothing(Shmem shmem, BiConsumer<Type, Symmetric> attempts) {
        forTypes(type -> {
            List<Number> mine = type.sample(shmem.myPe(), 400);
            Symmetric all = type.alloc(shmem, mine);
            attempts.accept(type, all);
            assertEquals(shmem.nPes(), shmem.world().reduce(Op.SUM, 1L));
            assertEquals(mine, all.values());
        });
    }
}
