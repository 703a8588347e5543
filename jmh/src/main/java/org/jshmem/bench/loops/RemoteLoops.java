package org.jshmem.bench.loops;

import static org.jshmem.bench.harness.Workload.Shape.ALONE;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jshmem.LongArray;
import org.jshmem.RemoteLongs;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** Loops of one-sided calls by PE 0, each beside the loop that a program would write without the call. */
public final class RemoteLoops {
    private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(long[].class);

    /** 128 MiB of longs. */
    private static final int TABLE_BITS = 24;

    private static final int BLOCKS = 1024;
    private static final int STRIDE = 8;

    private RemoteLoops() {}

    public static Workload addAtRandom(Pe pe) {
        LongArray table = pe.longs(1 << TABLE_BITS);
        int target = pe.target;
        Workload.Batch adds = (first, n) -> {
            for (long k = first; k < first + n; k++) {
                table.on(target).atomicAdd(randomIndex(k), 1);
            }
        };
        return new Workload(
                ALONE,
                adds,
                done -> pe.me != target || Arrays.stream(table.toArray()).sum() == done);
    }

    public static Workload addAtRandomByVarHandle(Pe pe) {
        long[] table = new long[pe.me == 0 ? 1 << TABLE_BITS : 0];
        Workload.Batch adds = (first, n) -> {
            for (long k = first; k < first + n; k++) {
                ELEMENT.getAndAdd(table, randomIndex(k), 1L);
            }
        };
        return new Workload(
                ALONE, adds, done -> pe.me != 0 || Arrays.stream(table).sum() == done);
    }

    /** One operation puts all the blocks, of two elements each. */
    public static Workload putPairsAsBlocks(Pe pe) {
        return putPairs(pe, (remote, values) -> remote.putBlocks(0, STRIDE, values, 0, 2, 2, BLOCKS));
    }

    public static Workload putPairsSingly(Pe pe) {
        return putPairs(pe, (remote, values) -> {
            for (int block = 0; block < BLOCKS; block++) {
                remote.put((long) block * STRIDE, values[2 * block]);
                remote.put((long) block * STRIDE + 1, values[2 * block + 1]);
            }
        });
    }

    private interface Transfer {
        void run(RemoteLongs remote, long[] values);
    }

    private static Workload putPairs(Pe pe, Transfer transfer) {
        LongArray array = pe.longs(BLOCKS * STRIDE);
        long[] values = LongStream.rangeClosed(1, 2 * BLOCKS).toArray();
        RemoteLongs remote = array.on(pe.target);
        Workload.Batch puts = (_, n) -> {
            for (int k = 0; k < n; k++) {
                transfer.run(remote, values);
            }
        };
        long[] expected = LongStream.range(0, array.length())
                .map(i -> i % STRIDE < 2 ? values[(int) (i / STRIDE * 2 + i % STRIDE)] : 0)
                .toArray();
        return new Workload(ALONE, puts, _ -> pe.me != pe.target || Arrays.equals(array.toArray(), expected));
    }

    /** A multiplicative hash, whose successive values leave no pattern for the processor to prefetch. */
    private static int randomIndex(long k) {
        long mixed = k * 0x9E3779B97F4A7C15L;
        return (int) (((mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L) >>> (Long.SIZE - TABLE_BITS));
    }
}
