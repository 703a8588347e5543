package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Pes.pause;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.IntConsumer;
import org.jshmem.ByteArray;
import org.jshmem.Cmp;
import org.jshmem.Context;
import org.jshmem.DoubleArray;
import org.jshmem.GlobalLock;
import org.jshmem.IntArray;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.RemoteBytes;
import org.jshmem.RemoteDoubles;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.StoreCounter;
import org.jshmem.junit.ShmemTest;
import org.jshmem.tests.support.Effort;
import org.junit.jupiter.api.Timeout;

/**
 * Litmus tests of the memory model. Each loop body is a small method that is called often enough for C2 to compile
 * it. Two PEs take part, since only PEs that run at the same time can see each other out of order.
 *
 * <p>x86 keeps stores in order and loads in order by itself. There, the tests of a flag, a signal and a count can show
 * only a reordering by the JIT or in the library's own code, and a missing fence instruction shows only on AArch64.
 */
abstract class OrderingChapter {
    private static final int ROUNDS = Effort.rounds(Effort.of(300_000, 5_000_000));

    /** Elements this far apart are on different cache lines. */
    private static final int LINE = 16;

    /** Cannot fail on x86: neither the CPU nor the JIT reorders two scalar puts, even without the fence. */
    @ShmemTest(pes = 2)
    void whoeverSeesAFlagAfterAFenceSeesTheData(Shmem shmem) {
        LongArray data = shmem.allocLongs(64 * LINE);
        LongArray flag = shmem.allocLongs(1);
        RemoteLongs peer = data.on(1);
        RemoteLongs peersFlag = flag.on(1);
        assertDataNeverLagsTheFlag(shmem, data, flag, round -> {
            peer.put(data.length() - 1, round);
            shmem.fence();
            peersFlag.put(0, round);
        });
    }

    @ShmemTest(pes = 2)
    void whoeverSeesASignalSeesTheData(Shmem shmem) {
        LongArray data = shmem.allocLongs(16 * LINE);
        LongArray flag = shmem.allocLongs(1);
        LongArray symmetric = shmem.allocLongs(data.length());
        long[] java = new long[16 * LINE];
        RemoteLongs peer = data.on(1);
        assertDataNeverLagsTheFlag(shmem, data, flag, round -> {
            java[java.length - 1] = round;
            symmetric.set(java.length - 1, round);
            switch (round % 3) {
                case 0 -> peer.putSignal(java.length - 1, round, flag, 0, SignalOp.SET, round);
                case 1 -> peer.putSignal(0, java, flag, 0, SignalOp.ADD, 1);
                default -> peer.putSignal(0, symmetric, flag, 0, SignalOp.SET, round);
            }
        });
    }

    /** PE 0 sends without a pause, and PE 1 checks each flag that it happens to see against the last element. */
    private static void assertDataNeverLagsTheFlag(Shmem shmem, LongArray data, LongArray flag, IntConsumer send) {
        long lags = 0;
        if (shmem.myPe() == 0) {
            for (int round = 1; round <= 4 * ROUNDS; round++) {
                send.accept(round);
            }
        } else {
            for (long seen = 0; seen < 4L * ROUNDS; ) {
                seen = flag.waitUntil(0, Cmp.GT, seen);
                lags += data.get(data.length() - 1) < seen ? 1 : 0;
            }
        }
        assertEquals(0, shmem.world().reduce(Op.SUM, lags), "flags that came before their data");
    }

    @ShmemTest(pes = 2)
    void whoeverSeesAStoresCountSeesTheData(Shmem shmem) {
        long[] source = new long[16 * LINE];
        LongArray data = shmem.allocLongs(source.length);
        StoreCounter counter = shmem.storeCounter();
        RemoteLongs peer = data.on(1);
        long lags = 0;
        for (int round = 1; round <= ROUNDS; round++) {
            source[source.length - 1] = round;
            if (shmem.myPe() == 1) {
                counter.await(round % 2 == 0 ? Long.BYTES : (long) Long.BYTES * source.length);
                lags += data.get(source.length - 1) < round ? 1 : 0;
            } else if (round % 2 == 0) {
                peer.store(source.length - 1, round, counter);
            } else {
                peer.store(0, source, counter);
            }
        }
        assertEquals(0, shmem.world().reduce(Op.SUM, lags), "counts that came before their data");
    }

    @ShmemTest(pes = 2)
    void noLoadPassesAStoreAcrossQuiet(Shmem shmem) {
        int[] both = {0, 1};
        Context context = shmem.createContext();
        assertNoStoreBuffering(shmem, shmem::quiet);
        assertNoStoreBuffering(shmem, () -> shmem.quiet(both));
        assertNoStoreBuffering(shmem, context::quiet);
    }

    /** In each race both PEs write their own word and then read the other's. One at least must see a write. */
    private static void assertNoStoreBuffering(Shmem shmem, Runnable quiet) {
        int races = 64;
        RemoteLongs words = shmem.allocLongs(2L * races * LINE).on(0);
        long bothMissed = 0;
        for (int round = 1; round <= ROUNDS / 16; round++) {
            long missed = 0;
            for (int race = 0; race < races; race++) {
                missed |= missesPeersWrite(words, 2 * race + shmem.myPe(), round, quiet) ? 1L << race : 0;
            }
            bothMissed += Long.bitCount(shmem.world().reduce(Op.AND, missed));
        }
        assertEquals(0, bothMissed, "races in which both PEs read the old value");
    }

    private static boolean missesPeersWrite(RemoteLongs words, long mine, int round, Runnable quiet) {
        words.put(mine * LINE, round);
        quiet.run();
        return words.get((mine ^ 1) * LINE) < round;
    }

    /** A hoisted load spins for ever. The loops are bare, because even a spin hint would keep the load in place. */
    @ShmemTest(pes = 2)
    @Timeout(120)
    void aPollingLoadIsNeverHoisted(Shmem shmem) {
        LongArray longs = shmem.allocLongs(1);
        ByteArray bytes = shmem.allocBytes(1);
        DoubleArray doubles = shmem.allocDoubles(1);
        IntArray ints = shmem.allocInts(1);
        for (int round = 1; round <= 4; round++) {
            if (shmem.myPe() == 0) {
                int value = round;
                for (Runnable put : List.<Runnable>of(
                        () -> longs.on(1).put(0, value),
                        () -> bytes.on(1).put(0, (byte) value),
                        () -> doubles.on(1).put(0, value),
                        () -> ints.on(1).put(0, value))) {
                    pause(Effort.of(100, 1000));
                    put.run();
                }
            } else {
                poll(longs.on(1), round);
                poll(bytes.on(1), round);
                poll(doubles.on(1), round);
                poll(ints, round);
                assertEquals(round, ints.get(0));
            }
            shmem.barrierAll();
        }
    }

    private static void poll(RemoteLongs remote, int value) {
        while (remote.get(0) != value) {}
    }

    private static void poll(RemoteBytes remote, int value) {
        while (remote.get(0) != value) {}
    }

    private static void poll(RemoteDoubles remote, int value) {
        while (remote.get(0) != value) {}
    }

    private static void poll(IntArray array, int value) {
        while (!array.test(0, Cmp.EQ, value)) {}
    }

    /**
     * No 64-bit CPU tears an aligned load or store, so this cannot show a missing access mode. It shows a scalar that is
     * moved in pieces. PE 0 reads until it has seen enough of PE 1's changes, so the two really did overlap.
     */
    @ShmemTest(pes = 2)
    void scalarsAreNeverTorn(Shmem shmem) {
        RemoteLongs word = shmem.allocLongs(1).on(0);
        RemoteLongs done = shmem.allocLongs(1).on(1);
        long torn = 0;
        if (shmem.myPe() == 0) {
            long previous = 0;
            for (long reads = 0, changes = 0; reads < ROUNDS || changes < 100; reads++) {
                long seen = word.get(0);
                torn += seen == 0 || seen == -1 ? 0 : 1;
                changes += seen == previous ? 0 : 1;
                previous = seen;
            }
            done.put(0, 1);
        } else {
            for (long value = 0; done.get(0) == 0; value = ~value) {
                word.put(0, value);
            }
        }
        assertEquals(0, torn, "values that no PE wrote");
    }

    @OnEveryJob
    void aLockExcludesAndHandsOnWhatWasWrittenUnderIt(Shmem shmem) {
        int rounds = ROUNDS / 3 / shmem.nPes();
        GlobalLock lock = shmem.allocLock();
        LongArray counts = shmem.allocLongs(1);
        RemoteLongs first = counts.on(0);
        RemoteLongs last = counts.on(shmem.nPes() - 1);
        for (int round = 0; round < rounds; round++) {
            if (round % 4 != 0 || !lock.tryLock()) {
                lock.lock();
            }
            long count = last.get(0) + 1;
            first.put(0, count);
            shmem.quiet();
            last.put(0, first.get(0));
            lock.unlock();
        }
        shmem.barrierAll();
        assertEquals((long) rounds * shmem.nPes(), first.get(0));
    }
}
