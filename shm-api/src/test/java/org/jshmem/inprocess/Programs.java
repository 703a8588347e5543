package org.jshmem.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.Cmp;
import org.jshmem.DoubleArray;
import org.jshmem.GlobalLock;
import org.jshmem.GlobalLongs;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.StoreCounter;
import org.jshmem.Team;
import org.jshmem.heap.ThisPe;

/** What every PE of an {@link InProcessJob} runs. Each method that is not private is a test. */
final class Programs {
    /** With the arrival; past it; past a piece; past a window of far operands, with a ragged end. */
    private static final int[] LENGTHS = {0, 3, 65, 1500, 110_001};

    private Programs() {}

    /** The larger array has huge pages, which hold shares of several hosts. */
    static void tasksFillAGlobalArrayThatEveryPeReads(Shmem shmem) {
        for (int length : new int[] {3, 300_001}) {
            GlobalLongs array = shmem.allocGlobalLongs(length);
            long[] values = valuesOf(1, length);
            shmem.world().forEach(Math.ceilDiv(length, 7000), task -> {
                int from = (int) task * 7000;
                array.set(from, values, from, Math.min(7000, length - from));
            });

            long[] read = new long[length];
            array.get(0, read, 0, length);
            assertArrayEquals(values, read);
            array.free();
        }
    }

    static void everyKindOfPutAndGetReachesTheNextPe(Shmem shmem) {
        LongArray array = shmem.allocLongs(64);
        LongArray own = shmem.allocLongs(64);
        RemoteLongs next = array.on(next(shmem));
        long[] values = valuesOf(shmem.myPe(), 64);
        own.set(0, values);

        next.put(0, values[0]);
        next.put(1, values, 1, 7);
        next.putNbi(8, own, 8, 8);
        next.putBlocks(16, 4, values, 16, 4, 2, 4);
        next.putBlocks(18, 4, own, 18, 4, 2, 4);
        next.putBlocks(32, 12, own, 32, 12, 6, 2);
        next.putBlocks(38, 12, values, 38, 12, 6, 2);
        next.putStrided(56, 2, values, 56, 2, 4);
        array.scatter(fill(4, next.pe()), new long[] {57, 59, 61, 63}, pick(values, 57, 59, 61, 63), 4);
        shmem.barrierAll();
        assertArrayEquals(valuesOf(previous(shmem), 64), array.toArray());

        long[] back = new long[64];
        back[0] = next.get(0);
        next.get(1, back, 1, 31);
        next.getBlocks(32, 4, back, 32, 4, 3, 8);
        next.getStrided(35, 4, back, 35, 4, 8);
        assertArrayEquals(values, back);

        long[] gathered = new long[2];
        array.gather(fill(2, next.pe()), new long[] {9, 2}, gathered, 2);
        assertArrayEquals(pick(values, 9, 2), gathered);

        own.fill(0);
        next.getNbi(0, own);
        shmem.quiet();
        assertArrayEquals(values, own.toArray());
        shmem.barrierAll();
    }

    static void atomicsOfNearAndFarPesAddUp(Shmem shmem) {
        LongArray counts = shmem.allocLongs(3);
        DoubleArray sum = shmem.allocDoubles(1);
        long[] tickets = new long[2];

        tickets[0] = counts.on(0).atomicFetchInc(0);
        counts.on(0).atomicFetchAddNbi(0, 1, tickets, 1);
        counts.on(0).atomicMax(1, shmem.myPe());
        counts.on(0).atomicUpdate(Op.OR, 2, new long[] {1L << shmem.myPe()}, 0, 1);
        sum.on(0).atomicAdd(0, 0.5);
        shmem.barrierAll();

        int n = shmem.nPes();
        assertThat(shmem.world().collect(tickets))
                .containsExactlyInAnyOrder(LongStream.range(0, 2L * n).toArray());
        assertThat(counts.on(0).atomicFetch(1)).isEqualTo(n - 1);
        assertThat(counts.on(0).get(2)).isEqualTo((1L << n) - 1);
        assertThat(sum.on(0).get(0)).isEqualTo(0.5 * n);
        shmem.barrierAll();
    }

    static void aSignalAndACounterComeAfterTheirData(Shmem shmem) {
        LongArray data = shmem.allocLongs(200);
        LongArray flag = shmem.allocLongs(1);
        StoreCounter counter = shmem.allocStoreCounter();
        long[] expected = valuesOf(previous(shmem), 100);

        data.on(next(shmem)).putSignal(0, valuesOf(shmem.myPe(), 100), flag, 0, SignalOp.SET, 7);
        flag.waitUntil(0, Cmp.EQ, 7);
        assertArrayEquals(expected, data.slice(0, 100).toArray());

        data.on(next(shmem)).store(100, valuesOf(shmem.myPe(), 100), counter);
        counter.await(800);
        assertArrayEquals(expected, data.slice(100, 100).toArray());
        shmem.barrierAll();
    }

    static void aLockAdmitsOnePeAtATime(Shmem shmem) {
        GlobalLock lock = shmem.allocLocks(2).get(1);
        RemoteLongs count = shmem.allocLongs(1).on(0);
        for (int i = 0; i < 50; i++) {
            lock.lock();
            count.put(0, count.get(0) + 1);
            lock.unlock();
        }
        shmem.barrierAll();
        assertThat(count.get(0)).isEqualTo(50L * shmem.nPes());
        shmem.barrierAll();
    }

    static void reductionsAndScansFoldInTeamOrder(Shmem shmem) {
        Team world = shmem.world();
        for (int length : LENGTHS) {
            LongArray source = shmem.allocLongs(length);
            LongArray dest = shmem.allocLongs(length);
            long[] values = valuesOf(shmem.myPe(), length);
            source.set(0, values);

            world.inclusiveScan(Op.SUM, dest, source);
            assertArrayEquals(sumOfFirst(shmem.myPe() + 1, length), dest.toArray());
            world.exclusiveScan(Op.SUM, dest, source);
            assertArrayEquals(sumOfFirst(shmem.myPe(), length), dest.toArray());
            world.reduce(Op.SUM, source);
            assertArrayEquals(sumOfFirst(shmem.nPes(), length), source.toArray());
            world.reduce(Op.SUM, values);
            assertArrayEquals(sumOfFirst(shmem.nPes(), length), values);
            dest.free();
            source.free();
        }
    }

    static void aBroadcastCrossesToEachHostOnce(Shmem shmem) {
        int otherHosts = ThisPe.JOB.hosts().orElseThrow().size() - 1;
        for (int length : LENGTHS) {
            LongArray array = shmem.allocLongs(length);
            for (int root = 0; root < shmem.nPes(); root++) {
                long[] values = valuesOf(shmem.myPe(), length);
                array.set(0, values);
                long before = InProcessTransport.bytesPut;
                shmem.world().broadcast(array, array, root);
                long sent = InProcessTransport.bytesPut - before;
                shmem.world().broadcast(values, root);

                assertArrayEquals(valuesOf(root, length), array.toArray());
                assertArrayEquals(valuesOf(root, length), values);
                assertThat(sent).isEqualTo(shmem.myPe() == root && length > 64 ? 8L * length * otherHosts : 0);
            }
            array.free();
        }
    }

    static void collectJoinsSmallAndLargeParts(Shmem shmem) {
        long[] all = IntStream.range(0, shmem.nPes())
                .mapToObj(pe -> valuesOf(pe, partLength(pe)))
                .flatMapToLong(LongStream::of)
                .toArray();
        long[] mine = valuesOf(shmem.myPe(), partLength(shmem.myPe()));
        LongArray source = shmem.allocLongs(partLength(1)).slice(0, mine.length);
        LongArray dest = shmem.allocLongs(all.length);
        source.set(0, mine);

        shmem.world().collect(dest, source);

        assertArrayEquals(all, dest.toArray());
        assertArrayEquals(all, shmem.world().collect(mine));
    }

    static void everyAllToAllGivesEachMemberItsOwnPart(Shmem shmem) {
        int n = shmem.nPes();
        int me = shmem.myPe();
        LongArray source = shmem.allocLongs(100L * n);
        LongArray dest = shmem.allocLongs(100L * n);
        source.set(0, valuesOf(me, 100 * n));
        long[] expected = longs(100 * n, i -> value(i / 100, me * 100 + i % 100));

        shmem.world().alltoall(dest, source);
        assertArrayEquals(expected, dest.toArray());

        dest.fill(0);
        shmem.world().alltoallStrided(dest, source, 2, 2, 50);
        assertArrayEquals(longs(100 * n, i -> i % 2 == 0 ? expected[i] : 0), dest.toArray());

        long[][] parts = new long[n][];
        Arrays.setAll(parts, pe -> valuesOf(10 * me + pe, 20_000 * pe));
        long[][] received = shmem.world().alltoallv(parts);
        for (int pe = 0; pe < n; pe++) {
            assertArrayEquals(valuesOf(10 * pe + me, 20_000 * me), received[pe]);
        }
    }

    static void aTeamThatReusesASlotStartsAfresh(Shmem shmem) {
        for (int colors = 1; colors <= 6; colors++) {
            int modulus = colors % 3 + 1;
            Team team = shmem.world().split(shmem.myPe() % modulus, -shmem.myPe());
            long expected = IntStream.range(0, shmem.nPes())
                    .filter(pe -> pe % modulus == shmem.myPe() % modulus)
                    .sum();
            assertThat(team.reduce(Op.SUM, (long) shmem.myPe())).isEqualTo(expected);
            team.destroy();
        }
    }

    private static int partLength(int pe) {
        return pe % 2 == 0 ? pe : 40_000;
    }

    private static long value(int pe, int index) {
        return 1_000_003L * (pe + 1) + index;
    }

    private static long[] valuesOf(int pe, int length) {
        return longs(length, index -> value(pe, index));
    }

    private static long[] sumOfFirst(int pes, int length) {
        return longs(length, index -> 1_000_003L * pes * (pes + 1) / 2 + (long) pes * index);
    }

    private static long[] longs(int length, IntToLongFunction element) {
        long[] array = new long[length];
        Arrays.setAll(array, element);
        return array;
    }

    private static long[] pick(long[] values, int... indices) {
        return longs(indices.length, i -> values[indices[i]]);
    }

    private static int[] fill(int length, int value) {
        return IntStream.range(0, length).map(_ -> value).toArray();
    }

    private static int next(Shmem shmem) {
        return (shmem.myPe() + 1) % shmem.nPes();
    }

    private static int previous(Shmem shmem) {
        return (shmem.myPe() + shmem.nPes() - 1) % shmem.nPes();
    }
}
