package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Pes.next;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jshmem.ByteArray;
import org.jshmem.Cmp;
import org.jshmem.Context;
import org.jshmem.Domain;
import org.jshmem.DoubleArray;
import org.jshmem.FloatArray;
import org.jshmem.GlobalLock;
import org.jshmem.GlobalLongs;
import org.jshmem.IntArray;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.Op;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.Team;
import org.jshmem.WaitSet;
import org.jshmem.junit.ShmemTest;

/**
 * The calls of a program's inner loops allocate nothing. These JVMs have run the other chapters, so the JIT's profiles
 * are mixed.
 */
abstract class GarbageChapter {
    private static final com.sun.management.ThreadMXBean THREADS =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int CALLS_PER_ROUND = 200;

    @ShmemTest(pes = {1, 2})
    void putsAndGetsMakeNoGarbage(Shmem shmem) {
        LongArray longs = shmem.allocLongs(64);
        LongArray buffer = shmem.allocLongs(16);
        ByteArray bytes = shmem.allocBytes(64);
        DoubleArray doubles = shmem.allocDoubles(64);
        long[] java = new long[16];
        MemorySegment segment = buffer.segment();
        int[] pes = new int[16];
        long[] indices = new long[16];
        Team team = Pes.reversed(shmem);
        Context context = team.createContext();
        int pe = next(shmem);
        assertNoGarbage(shmem, () -> {
            longs.on(pe).put(1, longs.on(team, pe).get(0) + longs.get(2));
            bytes.on(context, pe).put(1, bytes.on(pe).get(0));
            doubles.on(pe).put(1, doubles.on(pe).get(0));
            longs.on(pe).put(0, java);
            longs.on(pe).getNbi(0, java, 1, 8);
            longs.on(pe).putNbi(0, buffer);
            longs.on(pe).get(0, buffer, 1, 8);
            longs.on(pe).put(0, segment);
            longs.on(pe).putStrided(0, 2, java, 0, 1, 8);
            longs.on(pe).getBlocks(0, 4, buffer, 0, 3, 2, 4);
            longs.scatter(pes, indices, java, 16);
            longs.gather(pes, indices, java, 16);
            shmem.fence();
            shmem.quiet();
            context.quiet();
        });
    }

    @ShmemTest(pes = {1, 2})
    void aDomainsExchangeAndIndexMakeNoGarbage(Shmem shmem) {
        Domain domain = shmem.allocDomain(Domain.shape(8, 8, 8).halo(1).periodic(true));
        float[][] fields = new float[2][domain.length()];
        assertNoGarbage(shmem, () -> {
            fields[0][domain.index(0, 1, 2)]++;
            domain.exchange(fields[0]);
            domain.exchange(fields);
        });
    }

    @ShmemTest(pes = {1, 2})
    void atomicsMakeNoGarbage(Shmem shmem) {
        LongArray longs = shmem.allocLongs(16);
        IntArray ints = shmem.allocInts(1);
        FloatArray floats = shmem.allocFloats(1);
        DoubleArray doubles = shmem.allocDoubles(1);
        long[] java = new long[16];
        int[] pes = new int[16];
        long[] indices = new long[16];
        assertNoGarbage(shmem, () -> {
            longs.on(0).atomicXor(1, longs.on(0).atomicFetchAdd(0, 1000));
            longs.on(0).atomicCompareSwapNbi(2, 0, 1000, java, 0);
            ints.on(0).atomicMax(0, ints.on(0).atomicFetchOr(0, 1000));
            floats.on(0).atomicSet(0, floats.on(0).atomicFetchMin(0, 1));
            doubles.on(0).atomicAdd(0, doubles.on(0).atomicSwap(0, 1));
            longs.on(0).atomicUpdate(Op.SUM, 0, java, 0, 16);
            longs.atomicUpdate(Op.XOR, pes, indices, java, 16);
        });
    }

    @ShmemTest(pes = {1, 2})
    void globalArraysMakeNoGarbage(Shmem shmem) {
        GlobalLongs array = shmem.allocGlobalLongs(64);
        long[] java = new long[16];
        long[] indices = new long[16];
        assertNoGarbage(shmem, () -> {
            array.set(63, array.get(0L) + array.atomicFetchAdd(1, 1));
            array.get(24, java, 0, 16);
            array.set(24, java, 0, 16);
            array.gather(indices, java, 0, 16);
            array.atomicUpdate(Op.XOR, indices, java, 16);
        });
    }

    @ShmemTest(pes = {1, 2})
    void waitsAndLocksMakeNoGarbage(Shmem shmem) {
        LongArray words = shmem.allocLongs(2);
        WaitSet set = words.watch(Cmp.GE, 0);
        int[] indices = new int[2];
        GlobalLock lock = shmem.allocLock();
        Duration minute = Duration.ofMinutes(1);
        long[] sent = {0};
        RemoteLongs peer = words.on(next(shmem));
        assertNoGarbage(shmem, () -> {
            peer.putSignal(0, 1L, words, 1, SignalOp.ADD, 1);
            words.waitUntil(1, Cmp.GE, ++sent[0]);
            assertTrue(words.waitUntil(1, Cmp.GE, sent[0], minute) && words.test(0, Cmp.EQ, 1));
            peer.store(0, 1L, shmem.storeCounter());
            shmem.storeCounter().await(Long.BYTES);
            set.waitAll();
            assertTrue(set.waitAny() >= 0 && set.waitSome(indices) == 2);
            lock.lock();
            lock.unlock();
        });
    }

    @ShmemTest(pes = {1, 2, 5})
    void collectivesMakeNoGarbage(Shmem shmem) {
        Team world = shmem.world();
        for (int count : new int[] {10, 1000}) {
            DoubleArray source = shmem.allocDoubles(count);
            DoubleArray dest = shmem.allocDoubles(5L * count);
            assertNoGarbage(shmem, () -> {
                shmem.barrierAll();
                world.sync();
                world.broadcast(world.reduce(Op.SUM, 1000L), 0);
                world.broadcast(dest, source, 0);
                world.fcollect(dest, source);
                world.collect(dest, source);
                world.alltoall(dest, source);
                world.alltoallStrided(dest, source, 2, 1, count / 5);
                world.reduce(Op.SUM, dest, source);
                world.reduce(Op.MAX, source);
                world.inclusiveScan(Op.SUM, dest, source);
                world.exclusiveScan(Op.SUM, source, source);
            });
        }
    }

    /** The small capacity makes senders wait, and the arrays are larger than a batch. */
    @ShmemTest(pes = {1, 2, 5})
    void messagesOfNumbersMakeNoGarbage(Shmem shmem) {
        double[] doubles = new double[300];
        byte[] bytes = new byte[2000];
        Mailbox mailbox = shmem.allocMailbox(
                message -> {
                    if (message.remaining() == Long.BYTES) {
                        message.mailbox()
                                .to(message.source())
                                .putInt((int) message.getLong())
                                .send();
                    } else {
                        message.get(doubles, 0, message.remaining() / Double.BYTES);
                    }
                },
                4096);
        int pe = next(shmem);
        assertNoGarbage(shmem, () -> {
            mailbox.send(pe, 1);
            mailbox.to(pe).putShort((short) 1).putDouble(2).send();
            mailbox.trySend(pe, bytes, 0, 600);
            mailbox.flush();
            mailbox.poll();
            mailbox.send(pe, bytes, 0, bytes.length);
            mailbox.to(pe).put(doubles, 0, doubles.length).send();
            mailbox.receive(Duration.ZERO);
            mailbox.finish();
        });
    }

    /**
     * Looks for a round in which this PE allocates nothing. The JIT's transitions and the diagnosis of a long wait
     * spoil some rounds; garbage that a call always makes spoils them all.
     */
    private static void assertNoGarbage(Shmem shmem, Runnable calls) {
        long least = Long.MAX_VALUE;
        long start = System.nanoTime();
        boolean again = true;
        while (again) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < CALLS_PER_ROUND; i++) {
                calls.run();
            }
            least = Math.min(least, THREADS.getCurrentThreadAllocatedBytes() - before);
            again = shmem.world().reduce(Op.OR, least > 0 && System.nanoTime() - start < TimeUnit.SECONDS.toNanos(60));
        }
        assertEquals(0, least, "the fewest bytes that " + CALLS_PER_ROUND + " passes allocated");
    }
}
