package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Calls.call;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.jshmem.tests.conformance.Type.forTypes;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.DeadlockException;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.tests.support.Effort;

/** {@code alltoallv}, the collectives of strings, and {@code locate}. */
abstract class RaggedChapter {
    private static final List<String> TEXTS =
            List.of("", "plain", "né 漢 😀", "\0\r\n", "lone \ud800 and \udc00", "x€".repeat(1100), "y".repeat(200_000));

    @OnEveryJob
    void everyTypeArrivesInPartsOfAnyLength(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        forTypes(type -> {
            for (int scale : new int[] {0, 1, 700}) {
                IntBinaryOperator length = (from, to) -> (from + 2 * to + 1) % 4 * scale;
                Object[] parts =
                        (Object[]) Array.newInstance(type.javaArray(List.of()).getClass(), team.nPes());
                Arrays.setAll(parts, to -> type.javaArray(part(type, team.myPe(), to, length)));

                Object[] received = (Object[]) call(team, "alltoallv", (Object) parts);

                assertEquals(team.nPes(), received.length);
                for (int member = 0; member < team.nPes(); member++) {
                    assertEquals(part(type, member, team.myPe(), length), Type.toList(received[member]));
                    assertEquals(part(type, team.myPe(), member, length), Type.toList(parts[member]));
                }
                assertNotSame(parts[team.myPe()], received[team.myPe()]);
            }
        });
    }

    private static List<Number> part(Type type, int from, int to, IntBinaryOperator length) {
        return type.sample(from * 100L + to, length.applyAsInt(from, to));
    }

    /** Some members send a few bytes while others need several pieces, and some send one array to many. */
    @OnEveryJob
    void randomPartsArriveRoundAfterRound(Shmem shmem) {
        randomRounds(shmem.world(), Effort.of(60, 600));
    }

    /** Only one team at a time gets a PE's staging buffer. */
    @WithPeers
    void twoTeamsExchangeAtOnce(Shmem shmem) {
        List<Team> teams = List.of(shmem.world(), Pes.reversed(shmem));
        Pes.inThreads(Thread.ofPlatform(), 2, thread -> randomRounds(teams.get(thread), Effort.of(8, 60)));
    }

    private static void randomRounds(Team team, int rounds) {
        for (int round = 0; round < rounds; round++) {
            int[][] received = team.alltoallv(randomParts(round, team.myPe(), team.nPes()));
            for (int from = 0; from < team.nPes(); from++) {
                assertArrayEquals(randomParts(round, from, team.nPes())[team.myPe()], received[from], "round " + round);
            }
        }
    }

    private static int[][] randomParts(int round, int from, int members) {
        SplittableRandom random = new SplittableRandom(round * 1000L + from);
        int[] totals = {1, 1000, 1040, 4096, 32_768, round % 4 == 0 ? 100_000 : 10};
        int mean = totals[random.nextInt(totals.length)] / Math.max(1, members - 1);
        int[][] parts = new int[members][];
        for (int to = 0; to < members; to++) {
            int first = random.nextInt(1 << 30);
            int length = random.nextInt(5) == 0 ? 0 : Math.max(0, mean + random.nextInt(-20, 21));
            boolean again = to > 0 && random.nextInt(5) == 0;
            parts[to] = again
                    ? parts[to - 1]
                    : IntStream.range(first, first + length).toArray();
        }
        return parts;
    }

    @OnEveryJob
    void anyStringArrivesEqual(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        for (int i = 0; i < TEXTS.size(); i++) {
            int root = i % team.nPes();
            String unread = i % 2 == 0 ? null : "not the root's";
            assertEquals(TEXTS.get(i), team.broadcast(team.myPe() == root ? TEXTS.get(i) : unread, root));

            String[] all = team.fcollect(TEXTS.get((i + team.myPe()) % TEXTS.size()));

            assertEquals(team.nPes(), all.length);
            for (int member = 0; member < all.length; member++) {
                assertEquals(TEXTS.get((i + member) % TEXTS.size()), all[member]);
            }
        }
    }

    @OnEveryJob
    void locateNamesTheLowestMemberThatHoldsWhatReduceGives(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        long[] longs = {Long.MIN_VALUE, -1, 0, Long.MAX_VALUE - 1, Long.MAX_VALUE};
        double[] doubles = {-0.0, 0.0, Double.NEGATIVE_INFINITY, 1.5, Double.NaN, Double.longBitsToDouble(-1)};
        SplittableRandom random = new SplittableRandom(team.myPe());
        for (int round = 0; round < 100; round++) {
            Op op = round % 2 == 0 ? Op.MIN : Op.MAX;
            long whole = longs[random.nextInt(longs.length)];
            double real = doubles[random.nextInt(2 + round / 20)];

            List<Long> wholes = Arrays.stream(team.fcollect(whole)).boxed().toList();
            assertEquals(wholes.indexOf(team.reduce(op, whole)), team.locate(op, whole));
            List<Double> reals = Arrays.stream(team.fcollect(real)).boxed().toList();
            assertEquals(reals.indexOf(team.reduce(op, real)), team.locate(op, real), op + " of " + reals);
        }
    }

    @OnEveryJob
    void whatOneMemberRefusesAllDoAndTheTeamGoesOn(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        int n = team.nPes();
        boolean last = team.myPe() == n - 1;
        long[][] holed = new long[n][0];
        holed[0] = last ? null : holed[0];

        illegal(() -> team.alltoallv(new long[last ? n + 1 : n][0]), "alltoallv", (n + 1) + " parts", n + " members");
        refused(NullPointerException.class, () -> team.alltoallv(holed), "alltoallv", "parts\\[0] is null");
        refused(NullPointerException.class, () -> team.alltoallv(last ? null : new int[n][0]), "parts is null");
        refused(NullPointerException.class, () -> team.broadcast(last ? null : "", n - 1), "broadcast", "null");
        refused(NullPointerException.class, () -> team.fcollect(last ? null : ""), "fcollect", "null");
        illegal(() -> team.broadcast("", last ? n : 0), "broadcast", "no PE " + n);
        illegal(() -> team.locate(last ? Op.SUM : Op.MIN, 1L), "locate", "SUM", "MIN or MAX");

        assertEquals(n - 1, team.locate(Op.MAX, team.myPe()));
        team.destroy();
        stale(() -> team.alltoallv(new long[n][0]), "alltoallv", "destroyed");
    }

    @WithPeers
    void differentCallsAreAMismatch(Shmem shmem) {
        int n = shmem.nPes();
        mismatch(shmem, t -> t.alltoallv(new int[n][1]), t -> t.alltoallv(new float[n][1]), "alltoallv\\(float\\)");
        mismatch(shmem, t -> t.broadcast("a", 0), t -> t.broadcast("a", 1), "broadcast\\(String, root 1\\)");
        mismatch(shmem, t -> t.fcollect(1), t -> t.fcollect("a"), "fcollect\\(String\\)");
        mismatch(shmem, t -> t.locate(Op.MIN, 1L), t -> t.locate(Op.MAX, 1.0), "locate\\(MAX, double\\)");
    }

    static void mismatch(Shmem shmem, Consumer<Team> others, Consumer<Team> second, String shown) {
        Team team = Pes.reversed(shmem);
        refused(
                CollectiveMismatchException.class,
                () -> (shmem.myPe() == 1 ? second : others).accept(team),
                "PE 1: " + shown);
        stale(team::sync, "unusable");
    }

    @WithPeers
    void aMemberThatHasLeftIsADeadlock(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        if (shmem.myPe() == 1) {
            shmem.close();
        } else {
            refused(DeadlockException.class, () -> team.alltoallv(new byte[team.nPes()][9]), "alltoallv", "PE 1");
        }
    }
}
