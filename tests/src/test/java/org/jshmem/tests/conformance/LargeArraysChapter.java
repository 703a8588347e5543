package org.jshmem.tests.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.SplittableRandom;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;

/** Collectives of Java arrays that are large enough to pass through the staging buffers, in several pieces. */
abstract class LargeArraysChapter {
    private static final int PIECE = 256 << 10;

    /** Around the least that is staged and around one piece, and enough to use each half of a buffer twice. */
    private static final int[] BYTES = {16_376, 16_384, PIECE - 8, PIECE, PIECE + 8, 3 * PIECE + 40};

    @OnEveryJob
    void everySizeKeepsItsBits(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        for (int bytes : BYTES) {
            checkAll(team, bytes, 0);
        }
    }

    /** A PE has one buffer, so a team that finds it taken on any member has to do without on all. */
    @ShmemTest(pes = {2, 5})
    void teamsThatRunAtOnceDoNotMixTheirData(Shmem shmem) {
        List<Team> teams = List.of(shmem.world(), Pes.reversed(shmem));
        Pes.inThreads(Thread.ofPlatform(), teams.size(), thread -> {
            for (int round = 0; round < 3; round++) {
                checkAll(teams.get(thread), PIECE + 8, 1 + thread + 2 * round);
            }
        });
    }

    private static void checkAll(Team team, int bytes, int salt) {
        long seed = (long) bytes << 16 | salt << 8;
        checkSum(team, bytes / Double.BYTES, seed);
        checkXor(team, bytes + 3, seed);
        checkBroadcast(team, bytes / Integer.BYTES + 1, seed);
        checkCollect(team, bytes + 1, seed);
    }

    /** The values differ in size, so that any order but the team's rounds differently. */
    private static void checkSum(Team team, int count, long seed) {
        double[] expected = doubles(seed, count);
        for (int member = 1; member < team.nPes(); member++) {
            double[] operands = doubles(seed + member, count);
            for (int i = 0; i < count; i++) {
                expected[i] += operands[i];
            }
        }
        double[] values = doubles(seed + team.myPe(), count);
        team.reduce(Op.SUM, values);
        assertArrayEquals(expected, values, "the sum of " + count);
    }

    private static void checkXor(Team team, int count, long seed) {
        byte[] expected = new byte[count];
        for (int member = 0; member < team.nPes(); member++) {
            byte[] operands = bytes(seed + member, count);
            for (int i = 0; i < count; i++) {
                expected[i] ^= operands[i];
            }
        }
        byte[] values = bytes(seed + team.myPe(), count);
        team.reduce(Op.XOR, values);
        assertArrayEquals(expected, values, "the xor of " + count);
    }

    private static void checkBroadcast(Team team, int count, long seed) {
        int root = count % team.nPes();
        int[] expected = new SplittableRandom(seed).ints(count).toArray();
        int[] values = team.myPe() == root ? expected.clone() : new int[count];
        team.broadcast(values, root);
        assertArrayEquals(expected, values, "the broadcast of " + count);
    }

    /** Members give all of that length, none, or half, and so run out in different pieces. */
    private static void checkCollect(Team team, int longest, long seed) {
        int[] lengths = {longest, longest / 2, 0};
        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        for (int member = 0; member < team.nPes(); member++) {
            expected.writeBytes(bytes(seed + member, lengths[member % 3]));
        }
        byte[] all = team.collect(bytes(seed + team.myPe(), lengths[team.myPe() % 3]));
        assertArrayEquals(expected.toByteArray(), all, "the collect of up to " + longest);
    }

    private static double[] doubles(long seed, int count) {
        SplittableRandom random = new SplittableRandom(seed);
        double[] values = new double[count];
        for (int i = 0; i < count; i++) {
            values[i] = (random.nextDouble() - 0.5) * (1 << (random.nextInt() & 15));
        }
        return values;
    }

    private static byte[] bytes(long seed, int count) {
        byte[] values = new byte[count];
        new SplittableRandom(seed).nextBytes(values);
        return values;
    }
}
