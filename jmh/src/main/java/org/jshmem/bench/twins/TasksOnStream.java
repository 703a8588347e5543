package org.jshmem.bench.twins;

import java.util.Arrays;
import java.util.stream.LongStream;
import org.jshmem.bench.global.TasksOnPes;

/** The tasks of {@link TasksOnPes} on a parallel stream. Arguments: THREADS, then that program's. */
public final class TasksOnStream {
    private TasksOnStream() {}

    public static void main(String[] args) {
        // The main thread works too.
        System.setProperty(
                "java.util.concurrent.ForkJoinPool.common.parallelism", "" + (Integer.parseInt(args[0]) - 1));
        long nanos = TasksOnPes.medianNanos(
                Arrays.copyOfRange(args, 1, args.length),
                (body, tasks) -> LongStream.range(0, tasks).parallel().forEach(body));
        TasksOnPes.print(nanos, TasksOnPes.checksum());
    }
}
