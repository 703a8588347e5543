package org.jshmem.bench;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.Shmem;
import org.jshmem.bench.harness.Harness;
import org.jshmem.bench.harness.Harness.Timing;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Result;
import org.jshmem.bench.harness.Statistics;
import org.jshmem.bench.harness.Workload;
import org.jshmem.bench.workloads.Footprint;
import org.jshmem.bench.workloads.Jacobi;
import org.jshmem.bench.workloads.ProfileMixer;

/** The program that each PE of a measuring job runs. */
final class BenchPe {
    /**
     * What a job is to do.
     *
     * @param threads how many the metrics on threads use
     * @param largest the last size of a sweep, in bytes
     */
    record Task(boolean brief, boolean mixed, int threads, long largest, List<Metric> metrics) {
        List<String> toArguments() {
            return List.of("" + brief, "" + mixed, "" + threads, "" + largest, Metric.ids(metrics));
        }

        static Task fromArguments(String[] args) {
            return new Task(
                    Boolean.parseBoolean(args[0]),
                    Boolean.parseBoolean(args[1]),
                    Integer.parseInt(args[2]),
                    Long.parseLong(args[3]),
                    Metric.select(List.of(args[4].split(" ", -1))));
        }
    }

    private final Pe pe;
    private final Task task;

    private BenchPe(Pe pe, Task task) {
        this.pe = pe;
        this.task = task;
    }

    public static void main(String[] args) {
        Task task = Task.fromArguments(args);
        try (Shmem shmem = Shmem.init()) {
            BenchPe bench = new BenchPe(new Pe(shmem), task);
            if (task.mixed()) {
                ProfileMixer.run(shmem, task.brief() ? 2 : 600);
            }
            for (Metric metric : task.metrics()) {
                try {
                    bench.measure(metric);
                } catch (Workload.WrongResultException e) {
                    throw new IllegalStateException(metric.id() + ": wrong result on PE " + shmem.myPe(), e);
                }
            }
            shmem.barrierAll();
        }
    }

    private void measure(Metric metric) {
        long allocation = task.brief() ? 16 << 20 : 1 << 30;
        switch (metric) {
            case TIMER -> timer(metric);
            case PUT_LATENCY, GET_LATENCY, PUT_BANDWIDTH, GET_BANDWIDTH, ALLREDUCE_LATENCY, BCAST_LATENCY ->
                sweep(metric);
            case JACOBI_256_THREADS -> time(metric, Jacobi.OnThreads.workload(pe, 256, task.threads()));
            case JACOBI_4096_THREADS -> time(metric, Jacobi.OnThreads.workload(pe, 4096, task.threads()));
            case ALLOC -> pe.report(Result.median(metric.id(), allocation, Footprint.allocate(pe, allocation)));
            case TOUCH -> pe.report(Result.median(metric.id(), allocation, Footprint.touch(pe, allocation)));
            case RESIDENT -> Footprint.resident(pe, metric.id());
            default -> time(metric, metric.setUp(pe, metric.bytes));
        }
    }

    private void time(Metric metric, Workload workload) {
        Timing timing = timingOf(metric);
        List<String> names = new ArrayList<>(List.of(metric.id()));
        List<Harness> rivals = new ArrayList<>(List.of(harness(workload, timing)));
        for (Peer peer : metric.peers) {
            if (peer instanceof Peer.InJava inJava) {
                names.add(metric.idOf(peer));
                rivals.add(harness(inJava.setup().apply(pe), timing));
            }
        }
        double[] nanos = Harness.medians(rivals);
        List<long[]> singles = new ArrayList<>();
        for (int i = 0; metric.hasPercentiles() && i < nanos.length; i++) {
            singles.add(rivals.get(i).singles(nanos[i]));
        }
        rivals.forEach(Harness::verify);
        pe.freeAll();
        for (int i = 0; i < nanos.length; i++) {
            pe.report(Result.median(names.get(i), metric.bytes, nanos[i]));
            if (metric.hasPercentiles()) {
                reportPercentiles(names.get(i), metric.bytes, singles.get(i));
            }
        }
    }

    private Timing timingOf(Metric metric) {
        if (pe.acrossHosts) {
            return metric.bytes > Long.BYTES ? Timing.NETWORK_LARGE : Timing.NETWORK;
        }
        return switch (metric.group) {
            case ARRAYS -> Timing.LARGE;
            case DOMAINS -> metric.bytes > Pe.PAGE_BYTES ? Timing.LARGE : Timing.FULL;
            case MESSAGES -> Timing.STREAM;
            case RECORDS -> metric == Metric.ROUTE_1M ? Timing.ALLOCATING : Timing.STREAM;
            default -> Timing.FULL;
        };
    }

    /** What a single timing reads when the operation is nothing. */
    private void timer(Metric metric) {
        Harness harness = harness(new Workload(Workload.Shape.ALONE, (_, _) -> {}), Timing.FULL);
        long[] nanos = harness.singles(1);
        harness.finish();
        reportPercentiles(metric.id(), 0, nanos);
    }

    private void sweep(Metric metric) {
        for (long bytes = Long.BYTES; bytes <= task.largest(); bytes *= task.brief() ? 32 : 2) {
            Harness harness = harness(metric.setUp(pe, bytes), bytes == Long.BYTES ? Timing.FULL : Timing.SWEEP);
            double nanos = harness.median();
            if (metric.hasPercentiles()) {
                long[] singles = harness.singles(nanos);
                harness.finish();
                pe.report(Result.median(metric.id(), bytes, nanos));
                reportPercentiles(metric.id(), bytes, singles);
            } else {
                harness.finish();
                pe.report(new Result(metric.id(), bytes, "median", 1e3 * (double) bytes / nanos, "MB/s"));
            }
        }
    }

    private void reportPercentiles(String name, long bytes, long[] nanos) {
        if (pe.me == 0) {
            Statistics.percentiles(name, bytes, nanos).forEach(pe::report);
        }
    }

    private Harness harness(Workload workload, Timing timing) {
        return new Harness(pe, workload, task.brief() ? Timing.BRIEF : timing);
    }
}
