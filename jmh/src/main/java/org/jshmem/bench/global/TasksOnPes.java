package org.jshmem.bench.global;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.jshmem.Op;
import org.jshmem.Shmem;

/** Times {@code forEach}. Arguments: TASKS STEPS CALLS, where a task takes from none to STEPS steps. */
public final class TasksOnPes {
    private static final LongAdder CHECKSUM = new LongAdder();

    private TasksOnPes() {}

    public static void main(String[] args) {
        try (Shmem shmem = Shmem.init()) {
            long nanos = medianNanos(args, (body, tasks) -> shmem.world().forEach(tasks, body));
            long checksum = shmem.world().reduce(Op.SUM, checksum());
            if (shmem.myPe() == 0) {
                print(nanos, checksum);
            }
        }
    }

    /** Makes the calls twice, since the first ones are slow while the JIT compiles them. */
    public static long medianNanos(String[] args, ObjLongConsumer<LongConsumer> forEach) {
        long tasks = Long.parseLong(args[0]);
        long steps = Long.parseLong(args[1]);
        LongConsumer body = steps == 0 ? _ -> {} : task -> work(task, steps);
        long[] nanos = new long[Integer.parseInt(args[2])];
        for (int call = 0; call < 2 * nanos.length; call++) {
            long start = System.nanoTime();
            forEach.accept(body, tasks);
            nanos[call % nanos.length] = System.nanoTime() - start;
        }
        Arrays.sort(nanos);
        return nanos[nanos.length / 2];
    }

    /** Of the tasks that this JVM has run. */
    public static long checksum() {
        return CHECKSUM.sum();
    }

    public static void print(long nanos, long checksum) {
        System.out.printf("nanos\t%d%nChecksum %016x%n", nanos, checksum);
    }

    /** The cube of a random fraction gives many short tasks and a few long ones, in no order. */
    private static void work(long task, long mostSteps) {
        long state = new SplittableRandom(task).nextLong();
        long steps = (long) ((double) mostSteps * Math.pow((double) (state >>> 11) * 0x1p-53, 3));
        for (long step = 0; step < steps; step++) {
            state = (state ^ state >>> 29) * 0x9e3779b97f4a7c15L + 1;
        }
        CHECKSUM.add(state);
    }
}
