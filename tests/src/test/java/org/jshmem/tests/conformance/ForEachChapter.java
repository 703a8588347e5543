package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.DeadlockException;
import org.jshmem.GlobalLongs;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.Team;

/** A team's {@code forEach}. */
abstract class ForEachChapter {
    @OnEveryJob
    void forEachRunsEveryIndexOnceOnEveryKindOfTeam(Shmem shmem) {
        Team halves = shmem.world().split(shmem.myPe() % 2, 0);
        for (Team team : List.of(shmem.world(), Pes.reversed(shmem), halves, shmem.shared())) {
            for (int count : new int[] {0, 1, team.nPes() + 1, 1000, 100_003}) {
                assertEachRunsOnce(team, count);
            }
        }
    }

    @OnEveryJob
    void forEachLiesBetweenTwoBarriers(Shmem shmem) {
        GlobalLongs before = shmem.allocGlobalLongs(100);
        GlobalLongs after = shmem.allocGlobalLongs(100);
        Thread caller = Thread.currentThread();
        for (int i = shmem.myPe(); i < 100; i += shmem.nPes()) {
            before.set(i, i);
        }

        shmem.world().forEach(100, i -> {
            assertSame(caller, Thread.currentThread());
            after.set(99 - i, before.get(i));
        });

        for (int i = 0; i < 100; i++) {
            assertEquals(99 - i, after.get(i));
        }
    }

    /** The first task ends only after all others, which it could not if its member held one of them. */
    @WithPeers
    void aSlowTaskHoldsNoOtherBack(Shmem shmem) {
        GlobalLongs done = shmem.allocGlobalLongs(1);
        long[] ran = {0};

        shmem.world().forEach(200, i -> {
            while (i == 0 && done.atomicFetch(0) < 199) {
                Pes.pause(1);
            }
            done.atomicInc(0);
            ran[0]++;
        });

        assertEquals(200, shmem.world().reduce(Op.SUM, ran[0]));
    }

    /** It ends only if the others stop taking tasks. */
    @OnEveryJob
    void aBodyThatThrowsEndsForEachOnAllAndTheTeamStaysUsable(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        for (Throwable failure : List.of(new ArithmeticException("task 5"), new StackOverflowError("task 5"))) {
            boolean[] mine = {false};

            Throwable thrown = assertThrows(
                    Throwable.class,
                    () -> team.forEach(Long.MAX_VALUE, i -> {
                        if (i == 5) {
                            mine[0] = true;
                            ForEachChapter.<RuntimeException>raise(failure);
                        }
                    }));

            long thrower = team.reduce(Op.SUM, mine[0] ? team.myPe() : 0);
            if (mine[0]) {
                assertSame(failure, thrown);
            } else {
                assertEquals(ShmemException.class, thrown.getClass());
                assertTrue(
                        thrown.getMessage().matches("forEach: member " + thrower + " .*" + failure),
                        thrown::getMessage);
            }
            assertEachRunsOnce(team, 50);
        }
    }

    @OnEveryJob
    void aBodyMayUseAnotherTeamButNotItsOwn(Shmem shmem) {
        Team alone = shmem.world().split(shmem.myPe(), 0);
        long[] inner = {0};

        shmem.world().forEach(20, _ -> {
            stale(shmem::barrierAll, "inside this team's forEach");
            stale(() -> shmem.allocGlobalInts(1), "inside this team's forEach");
            alone.forEach(3, j -> inner[0] += j);
        });

        assertEquals(60, shmem.world().reduce(Op.SUM, inner[0]));
    }

    @WithPeers
    void twoTeamsRunTasksAtOnce(Shmem shmem) {
        List<Team> teams = List.of(shmem.world(), Pes.reversed(shmem));
        Pes.inThreads(Thread.ofVirtual(), 2, thread -> {
            for (int round = 0; round < 10; round++) {
                assertEachRunsOnce(teams.get(thread), 300 + thread);
            }
        });
    }

    @WithPeers
    void whatOneMemberGetsWrongInForEachAllAreToldOf(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        boolean second = shmem.myPe() == 1;

        illegal(() -> team.forEach(second ? -1 : 1, _ -> {}), "forEach\\(-1\\)");
        refused(NullPointerException.class, () -> team.forEach(1, second ? null : _ -> {}), "the body is null");
        refused(
                CollectiveMismatchException.class,
                () -> team.forEach(second ? 8 : 7, _ -> {}),
                "PE 1: forEach\\(count 8\\)");
    }

    @WithPeers
    void aMemberThatNeverComesToForEachIsADeadlock(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        if (shmem.myPe() == 1) {
            shmem.close();
        } else {
            refused(DeadlockException.class, () -> team.forEach(9, _ -> {}), "forEach", "PE 1", "ForEachChapter.java");
        }
    }

    private static void assertEachRunsOnce(Team team, int count) {
        int[] runs = new int[count];

        team.forEach(count, i -> runs[(int) i]++);

        team.reduce(Op.SUM, runs);
        int[] once = new int[count];
        Arrays.fill(once, 1);
        assertArrayEquals(once, runs, "times each task ran");
    }

    @SuppressWarnings("unchecked")
    private static <E extends Throwable> void raise(Throwable failure) throws E {
        throw (E) failure;
    }
}
