package org.jshmem.bench.workloads;

import static org.jshmem.bench.harness.Workload.Shape.ALONE;
import static org.jshmem.bench.harness.Workload.Shape.TOGETHER;
import static org.jshmem.bench.harness.Workload.check;

import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.DoubleArray;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** Copies and collectives. Where the C peers have the metric, the work is the same. */
public final class BlockWorkloads {
    /** Non-blocking copies between two quiets, as in the OSU bandwidth tests. */
    private static final int WINDOW = 64;

    private BlockWorkloads() {}

    public static Workload put(Pe pe, long bytes) {
        Shmem shmem = pe.shmem;
        return copy(pe, bytes, pe.target, (dest, source) -> (_, n) -> {
            for (int k = 0; k < n; k++) {
                dest.put(0, source);
                shmem.quiet();
            }
        });
    }

    public static Workload get(Pe pe, long bytes) {
        return copy(pe, bytes, 0, (source, dest) -> (_, n) -> {
            for (int k = 0; k < n; k++) {
                source.get(0, dest);
            }
        });
    }

    public static Workload putWindow(Pe pe, long bytes) {
        Shmem shmem = pe.shmem;
        return copy(pe, bytes, pe.target, (dest, source) -> (_, n) -> {
            for (int left = n; left > 0; left -= WINDOW) {
                for (int k = Math.min(left, WINDOW); k > 0; k--) {
                    dest.putNbi(0, source);
                }
                shmem.quiet();
            }
        });
    }

    public static Workload getWindow(Pe pe, long bytes) {
        Shmem shmem = pe.shmem;
        return copy(pe, bytes, 0, (source, dest) -> (_, n) -> {
            for (int left = n; left > 0; left -= WINDOW) {
                for (int k = Math.min(left, WINDOW); k > 0; k--) {
                    source.getNbi(0, dest);
                }
                shmem.quiet();
            }
        });
    }

    private interface Copy {
        Workload.Batch between(RemoteLongs onTarget, LongArray onPe0);
    }

    /** PE 0 copies to the receiver, which is PE 0 or its target, from the other. */
    private static Workload copy(Pe pe, long bytes, int receiver, Copy copy) {
        LongArray source = patterned(pe, bytes);
        LongArray dest = pe.longs(source.length());
        Workload.Batch batch =
                receiver == 0 ? copy.between(source.on(pe.target), dest) : copy.between(dest.on(pe.target), source);
        return new Workload(ALONE, batch, _ -> pe.me != receiver || holds(dest, pe.target - receiver, 0));
    }

    public static Workload barrier(Pe pe) {
        Shmem shmem = pe.shmem;
        return new Workload(TOGETHER, (_, n) -> {
            for (int k = 0; k < n; k++) {
                shmem.barrierAll();
            }
        });
    }

    public static Workload allreduce8(Pe pe) {
        Team world = pe.shmem.world();
        int me = pe.me;
        int pes = pe.count;
        return new Workload(TOGETHER, (first, n) -> {
            for (int k = 0; k < n; k++) {
                long i = first + k;
                check(world.reduce(Op.SUM, (double) (me + i)) == sumOverPes(pes, i));
            }
        });
    }

    public static Workload allreduce(Pe pe, long bytes) {
        Team world = pe.shmem.world();
        long length = bytes / Double.BYTES;
        DoubleArray source = pe.doubles(length);
        DoubleArray dest = pe.doubles(length);
        LongStream.range(0, length).forEach(i -> source.set(i, (double) (pe.me + i)));
        Workload.Batch batch = (_, n) -> {
            for (int k = 0; k < n; k++) {
                world.reduce(Op.SUM, dest, source);
            }
        };
        return new Workload(
                TOGETHER,
                batch,
                _ -> LongStream.range(0, length).allMatch(i -> dest.get(i) == sumOverPes(pe.count, i)));
    }

    /** In place, because the peers do not write the root's destination. */
    public static Workload broadcast(Pe pe, long bytes) {
        Shmem shmem = pe.shmem;
        Team world = shmem.world();
        LongArray data = patterned(pe, bytes);
        Workload.Batch batch = (_, n) -> {
            for (int k = 0; k < n; k++) {
                world.broadcast(data, data, 0);
                shmem.barrierAll();
            }
        };
        return new Workload(TOGETHER, batch, _ -> holds(data, 0, 0));
    }

    public static Workload alltoall(Pe pe, long bytesPerPair) {
        Team world = pe.shmem.world();
        long block = bytesPerPair / Long.BYTES;
        LongArray source = patterned(pe, bytesPerPair * pe.count);
        LongArray dest = pe.longs(source.length());
        Workload.Batch batch = (_, n) -> {
            for (int k = 0; k < n; k++) {
                world.alltoall(dest, source);
            }
        };
        return new Workload(
                TOGETHER,
                batch,
                _ -> IntStream.range(0, pe.count)
                        .allMatch(from -> holds(dest.slice(from * block, block), from, pe.me * block)));
    }

    /** The sum of {@code pe + i} over all PEs. */
    static double sumOverPes(int pes, long i) {
        long sum = pes * (pes - 1L) / 2 + pes * i;
        return (double) sum;
    }

    private static LongArray patterned(Pe pe, long bytes) {
        LongArray array = pe.longs(bytes / Long.BYTES);
        for (long i = 0; i < array.length(); i++) {
            array.set(i, pattern(pe.me, i));
        }
        return array;
    }

    private static boolean holds(LongArray block, int pe, long first) {
        return LongStream.range(0, block.length()).allMatch(i -> block.get(i) == pattern(pe, first + i));
    }

    private static long pattern(int pe, long i) {
        return ((pe + 1L) << 40) + i;
    }
}
