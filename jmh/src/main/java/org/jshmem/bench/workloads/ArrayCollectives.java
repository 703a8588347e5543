package org.jshmem.bench.workloads;

import static org.jshmem.bench.harness.Workload.Shape.TOGETHER;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jshmem.DoubleArray;
import org.jshmem.Op;
import org.jshmem.Team;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** Collectives of a large Java array, and the same staged by hand: copy in, symmetric call, copy out. */
public final class ArrayCollectives {
    public static final int BYTES = 8_000_000;
    private static final int LENGTH = BYTES / Double.BYTES;

    private ArrayCollectives() {}

    public static Workload allreduce(Pe pe) {
        Team world = pe.shmem.world();
        return sums(pe, values -> world.reduce(Op.SUM, values));
    }

    public static Workload stagedAllreduce(Pe pe) {
        Team world = pe.shmem.world();
        DoubleArray stage = pe.doubles(LENGTH);
        return sums(pe, values -> {
            stage.set(0, values);
            world.reduce(Op.SUM, stage);
            stage.get(0, values);
        });
    }

    public static Workload broadcast(Pe pe) {
        Team world = pe.shmem.world();
        return broadcasts(pe, values -> world.broadcast(values, 0));
    }

    public static Workload stagedBroadcast(Pe pe) {
        Team world = pe.shmem.world();
        DoubleArray stage = pe.doubles(LENGTH);
        return broadcasts(pe, values -> {
            if (pe.me == 0) {
                stage.set(0, values);
            }
            world.broadcast(stage, stage, 0);
            if (pe.me != 0) {
                stage.get(0, values);
            }
        });
    }

    public static Workload collect(Pe pe) {
        Team world = pe.shmem.world();
        return collects(pe, values -> world.collect(values));
    }

    public static Workload stagedCollect(Pe pe) {
        Team world = pe.shmem.world();
        int part = LENGTH / pe.count;
        DoubleArray source = pe.doubles(part);
        DoubleArray dest = pe.doubles((long) part * pe.count);
        return collects(pe, values -> {
            source.set(0, values);
            world.collect(dest, source);
            return dest.toArray();
        });
    }

    /**
     * Sums in place grow N times with each call, to infinity, which adds as fast as any number. So the check makes one
     * more call, on fresh values.
     */
    private static Workload sums(Pe pe, Consumer<double[]> call) {
        double[] values = numbered(pe.me, LENGTH);
        return new Workload(TOGETHER, repeat(() -> call.accept(values)), _ -> {
            double[] fresh = numbered(pe.me, LENGTH);
            call.accept(fresh);
            return values[1] >= fresh[1]
                    && IntStream.range(0, LENGTH).allMatch(i -> fresh[i] == BlockWorkloads.sumOverPes(pe.count, i));
        });
    }

    private static Workload broadcasts(Pe pe, Consumer<double[]> call) {
        double[] values = numbered(pe.me, LENGTH);
        return new Workload(
                TOGETHER, repeat(() -> call.accept(values)), _ -> Arrays.equals(values, numbered(0, LENGTH)));
    }

    /** The result has the full size, and each PE gives an equal part of it. */
    private static Workload collects(Pe pe, UnaryOperator<double[]> call) {
        int part = LENGTH / pe.count;
        double[] mine = numbered(pe.me * part, part);
        double[][] latest = {mine};
        return new Workload(
                TOGETHER,
                repeat(() -> latest[0] = call.apply(mine)),
                _ -> Arrays.equals(latest[0], numbered(0, part * pe.count)));
    }

    private static double[] numbered(int first, int length) {
        return IntStream.range(first, first + length).asDoubleStream().toArray();
    }

    private static Workload.Batch repeat(Runnable call) {
        return (_, n) -> {
            for (int k = 0; k < n; k++) {
                call.run();
            }
        };
    }
}
