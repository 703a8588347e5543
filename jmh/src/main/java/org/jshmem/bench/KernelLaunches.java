package org.jshmem.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.bench.harness.Result;
import org.jshmem.bench.harness.Statistics;
import org.jshmem.bench.kernels.ElementCalls;
import org.jshmem.bench.kernels.Kernels;

/** Measures the programs of {@code bench.kernels}, whose speed depends on what the JIT makes of a fresh JVM. */
final class KernelLaunches {
    static final Peer ARRAY = new Peer.Twin("array");

    /** About a second on Java arrays. */
    private static final int PASSES = 4000;

    private static final int PES_FOR_SLOWEST = 200;

    private KernelLaunches() {}

    /** A kernel's time for one pass on symmetric arrays, and then on Java arrays. */
    static List<Result> kernel(Metric metric, boolean brief, Launches launches)
            throws IOException, InterruptedException {
        String[] words = metric.id().split("_", -1); // kernel, its name, and perhaps "first"
        String figure = words.length > 2 ? "first" : "warm";
        List<Finished> forms = new ArrayList<>();
        for (String form : List.of("symmetric", "array")) {
            List<String> arguments = List.of(words[1], form, Integer.toString(brief ? 4 : PASSES));
            forms.add(launches.launch(metric, launches.isAskedToBind(), Kernels.class, arguments));
        }
        WholeProgram.requireSameChecksum(forms.getFirst(), forms.getLast(), metric.idOf(ARRAY));
        return List.of(
                Result.median(metric.id(), 0, forms.getFirst().figure(figure)),
                Result.median(metric.idOf(ARRAY), 0, forms.getLast().figure(figure)));
    }

    /** For each call on an element: the slowest PE's time over the median PE's, in many launches. */
    static List<Result> slowestPe(int pes, boolean brief, Launches launches) throws IOException, InterruptedException {
        List<String> lines = new ArrayList<>();
        for (int done = 0; done < (brief ? 1 : PES_FOR_SLOWEST); done += pes) {
            List<String> millis = List.of(brief ? "1" : "1000");
            Finished job = launches.launch(Metric.SLOWEST_PE, launches.isAskedToBind(), ElementCalls.class, millis);
            lines.addAll(job.output().lines().toList());
        }
        List<Result> results = new ArrayList<>();
        for (String call : ElementCalls.CALLS) {
            double[] nanos = lines.stream()
                    .filter(line -> line.startsWith(call + "\t"))
                    .mapToDouble(line -> Double.parseDouble(line.substring(call.length() + 1)))
                    .sorted()
                    .toArray();
            double ratio = nanos[nanos.length - 1] / Statistics.median(nanos);
            results.add(new Result(Metric.SLOWEST_PE.id(), 0, call, ratio, "times the median PE"));
        }
        return results;
    }
}
