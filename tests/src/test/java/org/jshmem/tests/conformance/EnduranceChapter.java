package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Pes.firstPes;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jshmem.ByteArray;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.OutOfSymmetricMemoryException;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.tests.support.Effort;
import org.junit.jupiter.api.function.Executable;

/** Long runs, in which a race or a leak has the time to show. */
abstract class EnduranceChapter {
    /** Small payloads and large ones take different paths, so the sizes alternate at random. */
    @WithPeers
    void aFastPeNeverOverwritesWhatASlowOneStillReads(Shmem shmem) {
        int n = shmem.nPes();
        int me = shmem.myPe();
        Team[] teams = {shmem.world(), shmem.world(), Pes.secondWorld(shmem)};
        LongArray sources = shmem.allocLongs(100L * n);
        LongArray dests = shmem.allocLongs(100L * n);
        SplittableRandom random = new SplittableRandom(n);
        int rounds = Effort.rounds(Effort.of(20_000, 100_000));
        for (int round = 1; round <= rounds; round++) {
            Team team = teams[random.nextInt(teams.length)];
            int count = random.nextBoolean() ? 1 + random.nextInt(8) : 100;
            int root = random.nextInt(n);
            int kind = random.nextInt(8);
            long delay = random.nextInt(1000) == 0 ? 300_000 : random.nextInt(2000);
            if (random.nextInt(n) == me) {
                spin(delay);
            }
            LongArray source = sources.slice(0, kind == 0 ? (long) count * n : count);
            long base = 100L * round;
            source.fill(base + me);
            switch (kind) {
                case 0 -> team.alltoall(dests, source);
                case 1 -> team.fcollect(dests, source);
                case 2 -> team.inclusiveScan(Op.MAX, dests, source);
                case 3, 4 -> team.broadcast(dests, source, root);
                default -> team.reduce(Op.SUM, dests, source);
            }
            source.fill(-1);
            for (int i = 0; i < (kind < 2 ? count * n : count); i++) {
                long expected = switch (kind) {
                    case 0, 1 -> base + i / count;
                    case 2 -> base + me;
                    case 3, 4 -> base + root;
                    default -> base * n + n * (n - 1L) / 2;
                };
                if (dests.get(i) != expected) {
                    assertEquals(expected, dests.get(i), "round " + round + ", kind " + kind + ", count " + count);
                }
                dests.set(i, -2);
            }
        }
    }

    private static void spin(long nanos) {
        for (long start = System.nanoTime(); System.nanoTime() - start < nanos; ) {
            Thread.onSpinWait();
        }
    }

    @OnEveryJob
    void tenThousandCyclesLeaveTheHeapAndTheTeamsAsTheyBegan(Shmem shmem) {
        int capacity = teamsThatFit(shmem);
        assertTrue(capacity >= 1024, "live teams: " + capacity);
        long firstAddress = addressOfNextBlock(shmem);

        // Even the shorter run would use up the teams if each cycle lost one.
        int cycles = Effort.of(2500, 10_000);
        for (int cycle = 0; cycle < cycles; cycle++) {
            Team team = shmem.world().split((shmem.myPe() + cycle) % 3 / 2, -shmem.myPe());
            LongArray array = shmem.allocLongs(1 + cycle % 100);
            array.fill(cycle);
            team.reduce(Op.SUM, array);
            assertEquals((long) cycle * team.nPes(), array.get(cycle % 100));
            array.free();
            team.destroy();
        }

        assertEquals(0, shmem.heapUsed());
        assertEquals(firstAddress, addressOfNextBlock(shmem));
        assertEquals(capacity, teamsThatFit(shmem));
    }

    @WithPeers
    void aSplitThatOnePeHasNoRoomForFailsOnAllAndCostsNoTeam(Shmem shmem) {
        int capacity = teamsThatFit(shmem);
        List<Team> held = new ArrayList<>();
        for (int i = 0; i < capacity - 1; i++) {
            shmem.world().splitStrided(1, 1, 1).ifPresent(held::add);
        }
        refused(OutOfSymmetricMemoryException.class, () -> shmem.world().split2d(1), "split2d", "PE 1");
        shmem.world().splitStrided(1, 1, 1).ifPresent(held::add);
        refused(OutOfSymmetricMemoryException.class, () -> shmem.world().split(0, 0), "split", "PE 1");
        firstPes(shmem, 1).ifPresent(Team::destroy);

        held.forEach(Team::destroy);
        assertEquals(capacity, teamsThatFit(shmem));
    }

    /** Splits until that is refused, uses each team, and destroys it. */
    private static int teamsThatFit(Shmem shmem) {
        List<Team> teams = new ArrayList<>();
        Executable fill = () -> {
            while (teams.size() < 100_000) {
                teams.add(Pes.reversed(shmem));
            }
        };
        refused(OutOfSymmetricMemoryException.class, fill, "splitStrided", "team", "destroy");
        for (Team team : teams) {
            assertEquals(shmem.nPes(), team.reduce(Op.SUM, 1L));
            team.destroy();
        }
        return teams.size();
    }

    private static long addressOfNextBlock(Shmem shmem) {
        ByteArray probe = shmem.allocBytes(1 << 16);
        long address = probe.segment().address();
        probe.free();
        return address;
    }
}
