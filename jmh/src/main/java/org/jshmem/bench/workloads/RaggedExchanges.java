package org.jshmem.bench.workloads;

import static org.jshmem.bench.harness.Workload.Shape.TOGETHER;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.LongArray;
import org.jshmem.Team;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** {@code alltoallv} of equal parts, and the same staged by hand: copy in, {@code alltoall}, copy out. */
public final class RaggedExchanges {
    public static final int PART_BYTES = 64 << 10;
    private static final int PART = PART_BYTES / Long.BYTES;

    private RaggedExchanges() {}

    public static Workload alltoallv(Pe pe) {
        Team world = pe.shmem.world();
        return exchanges(pe, parts -> world.alltoallv(parts));
    }

    /** Returns new arrays, as {@code alltoallv} does. */
    public static Workload staged(Pe pe) {
        Team world = pe.shmem.world();
        LongArray source = pe.longs((long) PART * pe.count);
        LongArray dest = pe.longs((long) PART * pe.count);
        return exchanges(pe, parts -> {
            for (int to = 0; to < parts.length; to++) {
                source.set((long) to * PART, parts[to]);
            }
            world.alltoall(dest, source);
            long[][] received = new long[parts.length][];
            for (int from = 0; from < parts.length; from++) {
                received[from] = new long[PART];
                dest.get((long) from * PART, received[from]);
            }
            return received;
        });
    }

    private static Workload exchanges(Pe pe, UnaryOperator<long[][]> call) {
        long[][] parts =
                IntStream.range(0, pe.count).mapToObj(to -> part(pe.me, to)).toArray(long[][]::new);
        long[][][] latest = {new long[pe.count][0]};
        return new Workload(
                TOGETHER,
                (_, n) -> {
                    for (int k = 0; k < n; k++) {
                        latest[0] = call.apply(parts);
                    }
                },
                _ -> IntStream.range(0, pe.count).allMatch(from -> Arrays.equals(latest[0][from], part(from, pe.me))));
    }

    private static long[] part(long from, long to) {
        return LongStream.range(0, PART).map(i -> from << 40 | to << 20 | i).toArray();
    }
}
