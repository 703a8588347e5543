package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Pes.firstPes;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.jshmem.tests.conformance.Type.forTypes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jshmem.Context;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.atomics.sync.Rendezvous;
import org.jshmem.atomics.sync.TeamHosts;
import org.jshmem.heap.ThisPe;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.function.Executable;

/** Team management. */
abstract class TeamsChapter {
    @OnEveryJob
    void worldAndSharedAreTwoLastingTeamsOfAllPesAndOfThisHosts(Shmem shmem) throws IOException {
        String[] hosts = shmem.world().fcollect(Files.readString(Path.of("/proc/sys/kernel/hostname")));
        List<Integer> all = IntStream.range(0, shmem.nPes()).boxed().toList();
        List<Integer> near =
                all.stream().filter(pe -> hosts[pe].equals(hosts[shmem.myPe()])).toList();

        assertNotSame(shmem.world(), shmem.shared());
        stale(shmem.world()::destroy, "destroy");
        stale(shmem.shared()::destroy, "destroy");
        assertEquals(shmem.myPe(), shmem.world().myPe());
        assertEquals(near.indexOf(shmem.myPe()), shmem.shared().myPe());
        assertMembers(shmem, all, shmem.world());
        assertMembers(shmem, near, shmem.shared());
    }

    @OnEveryJob
    void everyStridedSplitHasTheMembersThatItsTripleNames(Shmem shmem) {
        int n = shmem.nPes();
        for (int start = 0; start < n; start++) {
            for (int stride : new int[] {-3, -1, 1, 2}) {
                List<Integer> members = new ArrayList<>();
                for (int pe = start; pe >= 0 && pe < n; pe += stride) {
                    members.add(pe);
                    Optional<Team> team = shmem.world().splitStrided(start, stride, members.size());
                    assertEquals(members.contains(shmem.myPe()), team.isPresent());
                    team.ifPresent(mine -> assertMembers(shmem, members, mine));
                    team.ifPresent(Team::destroy);
                }
            }
        }
    }

    @ShmemTest(pes = {5, 8})
    void aStrideMayBeNegativeOrForOnePeAnythingButNeverWraps(Shmem shmem) {
        firstPes(shmem, 4).ifPresent(four -> {
            assertMembers(
                    shmem, List.of(3, 2, 1, 0), four.splitStrided(3, -1, 4).orElseThrow());
            for (int stride : new int[] {0, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
                Optional<Team> alone = four.splitStrided(2, stride, 1);
                assertEquals(shmem.myPe() == 2, alone.isPresent());
                alone.ifPresent(team -> assertMembers(shmem, List.of(2), team));
            }
            int[][] bad = {{0, 0, 2}, {2, 1, 3}, {-1, 1, 2}, {4, -1, 2}, {1, -1, 3}, {0, 1, 0}, {0, 1 << 31, 3}};
            for (int[] triple : bad) {
                illegal(() -> four.splitStrided(triple[0], triple[1], triple[2]), "splitStrided");
            }
            assertEquals(4, four.reduce(Op.SUM, 1L));
        });
    }

    @OnEveryJob
    void aGridIsRowMajorWhateverItsWidth(Shmem shmem) {
        int me = shmem.myPe();
        for (int columns : new int[] {1, 2, 3, shmem.nPes(), shmem.nPes() + 1, Integer.MAX_VALUE}) {
            Team.Grid grid = shmem.world().split2d(columns);
            assertMembers(shmem, those(shmem, pe -> pe / columns == me / columns), grid.row());
            assertMembers(shmem, those(shmem, pe -> pe % columns == me % columns), grid.column());
        }
        illegal(() -> shmem.world().split2d(0), "split2d", "0", "1");
    }

    @ShmemTest(pes = 8)
    void aGridOfATeamCountsInThatTeamsNumbers(Shmem shmem) {
        shmem.world().splitStrided(1, 1, 5).ifPresent(team -> {
            Team.Grid grid = team.split2d(2);
            List<List<Integer>> rows = List.of(List.of(1, 2), List.of(3, 4), List.of(5));
            assertMembers(shmem, rows.get((shmem.myPe() - 1) / 2), grid.row());
            assertMembers(shmem, shmem.myPe() % 2 == 1 ? List.of(1, 3, 5) : List.of(2, 4), grid.column());
        });
    }

    @OnEveryJob
    void aColourSplitOrdersByKeyAndThenByParentNumber(Shmem shmem) {
        int[] keys = {Integer.MAX_VALUE, 0, Integer.MIN_VALUE, 0, Integer.MAX_VALUE, -5, 3, 0};
        int me = shmem.myPe();
        List<Integer> expected = those(shmem, pe -> pe % 2 == me % 2).stream()
                .sorted(Comparator.comparingInt(pe -> keys[pe]))
                .toList();
        assertMembers(shmem, expected, shmem.world().split(me % 2 * Integer.MAX_VALUE, keys[me]));
    }

    @OnEveryJob
    void oneNegativeColourIsRefusedOnAll(Shmem shmem) {
        illegal(() -> shmem.world().split(shmem.myPe() == shmem.nPes() - 1 ? -7 : 0, 0), "split", "-7");
        assertEquals(shmem.nPes(), shmem.world().reduce(Op.SUM, 1L));
    }

    @OnEveryJob
    void translationGivesMinusOneUnlessThePeIsInBoth(Shmem shmem) {
        int n = shmem.nPes();
        Team parity = shmem.world().split(shmem.myPe() % 2, 0);
        Team reversed = Pes.reversed(shmem);
        for (int pe = 0; pe < n; pe++) {
            assertEquals(pe % 2 == shmem.myPe() % 2 ? pe / 2 : -1, reversed.translatePe(n - 1 - pe, parity));
        }
        assertEquals(-1, parity.translatePe(-1, reversed));
        assertEquals(-1, parity.translatePe(parity.nPes(), reversed));
    }

    @OnEveryJob
    void teamsNestDeeplyAndOutliveTheirParents(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        for (int depth = 0; depth < 41; depth++) {
            Team child = team.split(0, -team.myPe());
            team.destroy();
            team = child;
        }
        assertMembers(shmem, those(shmem, pe -> true), team);
    }

    @OnEveryJob
    void aDestroyedTeamAndItsContextsAreRefused(Shmem shmem) {
        LongArray array = shmem.allocLongs(1);
        Team team = Pes.reversed(shmem);
        Context context = team.createContext();
        team.destroy();
        Team successor = Pes.reversed(shmem);

        List.<Executable>of(
                        team::sync,
                        team::barrier,
                        team::destroy,
                        team::createContext,
                        () -> team.split(0, 0),
                        () -> team.reduce(Op.SUM, 1L),
                        () -> team.broadcast(array, array, 0),
                        () -> array.on(team, 0),
                        () -> array.on(context, 0),
                        context::quiet)
                .forEach(use -> stale(use, "destroy"));
        assertEquals(shmem.nPes(), successor.reduce(Op.SUM, 1L));
    }

    @OnEveryJob
    void aTeamsNumbersAddressItsMembers(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        forTypes(type -> {
            Symmetric array = type.alloc(shmem, type.listOf(shmem.myPe()));
            for (int pe = 0; pe < team.nPes(); pe++) {
                assertEquals(shmem.nPes() - 1 - pe, array.on(team, pe).call("pe"));
                assertEquals(type.of(shmem.nPes() - 1 - pe), array.on(team, pe).call("get", 0));
            }
            illegal(() -> array.on(team, -1), "on", "-1");
            illegal(() -> array.on(team, team.nPes()), "on", "" + team.nPes());
        });
    }

    /** Asks the team, and then its members. */
    private static void assertMembers(Shmem shmem, List<Integer> expected, Team team) {
        assertEquals(expected, Pes.members(shmem, team));
        assertEquals(expected.indexOf(shmem.myPe()), team.myPe());
        assertEquals(expected, IntStream.of(team.fcollect(shmem.myPe())).boxed().toList());
    }

    private static List<Integer> those(Shmem shmem, IntPredicate wanted) {
        return IntStream.range(0, shmem.nPes()).filter(wanted).boxed().toList();
    }

    /** Without this, {@link GroupedConformanceTest} could run on the flat form and nobody would know. */
    @ShmemTest(pes = 5)
    void teamsMeetInTheFormThatTheJobAsksFor() {
        int[] pes = {ThisPe.NUMBER, ThisPe.NUMBER};
        TeamHosts oneHost = new TeamHosts(ThisPe.JOB, pes, ThisPe.NUMBER);
        Rendezvous ofTwo = Rendezvous.of(pes, new long[2], 0, oneHost, new long[ThisPe.PES]);

        assertEquals(
                Integer.getInteger("jshmem.internal.flatLimit", 2) < 2 ? "GroupedRendezvous" : "FlatRendezvous",
                ofTwo.getClass().getSimpleName());
    }
}
