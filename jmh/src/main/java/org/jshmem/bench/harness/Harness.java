package org.jshmem.bench.harness;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jshmem.LongArray;
import org.jshmem.Shmem;
import org.jshmem.bench.harness.Workload.Shape;

/**
 * Times a workload as {@code peers/metrics.h} does, after priming the JIT. Every PE makes the same calls. PE 0 keeps
 * the clock, so only its figures count.
 */
public final class Harness {
    /**
     * How long to measure, in nanoseconds.
     *
     * @param prime the least time for short batches, which get the loop compiled
     * @param primeLimit the time after which priming no longer waits for the compilers
     * @param collectives how often priming should call a collective
     * @param warm the time for unmeasured batches
     * @param batch the time that one batch should take
     * @param box the time after which three batches are enough
     */
    public record Timing(
            double prime, double primeLimit, int collectives, double warm, double batch, int batches, double box) {
        public static final Timing FULL = new Timing(300e6, 6000e6, PRIMING_COLLECTIVES, 200e6, 20e6, 15, 1500e6);
        /** For operations of milliseconds, in which the cost of the call itself is lost. */
        public static final Timing LARGE = new Timing(300e6, 6000e6, 100, 200e6, 20e6, 15, 1500e6);

        /** For operations that fill the Java heap. In short batches that take turns, one rival gets all the collections. */
        public static final Timing ALLOCATING = new Timing(300e6, 1000e6, 10, 400e6, 400e6, 7, 3000e6);

        /** For streams, whose rings fill only in long batches, so that the JIT has more to compile after priming. */
        public static final Timing STREAM = new Timing(300e6, 6000e6, PRIMING_COLLECTIVES, 1000e6, 20e6, 15, 2500e6);

        /** Across hosts, where it takes a second to make the calls that the JIT waits for. */
        public static final Timing NETWORK = new Timing(1000e6, 2000e6, PRIMING_COLLECTIVES, 600e6, 20e6, 15, 1900e6);

        /** Likewise, for operations of milliseconds. */
        public static final Timing NETWORK_LARGE = new Timing(800e6, 1500e6, 100, 200e6, 20e6, 15, 1500e6);

        public static final Timing SWEEP = new Timing(30e6, 600e6, PRIMING_COLLECTIVES, 5e6, 3e6, 15, 150e6);
        public static final Timing BRIEF = new Timing(0, 0, 0, 1e6, 1e6, 3, 0);
    }

    /** Few, so that C2 compiles the batch as a method and not only its running loop; enough for it to unroll. */
    private static final int PRIMING_BATCH = 64;

    /** C2 takes up a collective after some 15,000 calls, and should not do so while it is timed. */
    private static final int PRIMING_COLLECTIVES = 20_000;

    private static final int MOST_SAMPLES = 100_000;

    private final Pe pe;
    private final Shmem shmem;
    private final Workload workload;
    private final Timing timing;
    private final LongArray choice;
    private final LongArray pid;
    private final double[] samples;
    private long done;
    private int sampled;
    private double measured;

    /** The length of the next batch, or 0 when there are samples enough. */
    private int batchLength = 1;

    public Harness(Pe pe, Workload workload, Timing timing) {
        this.pe = pe;
        this.shmem = pe.shmem;
        this.workload = workload;
        this.timing = timing;
        this.samples = new double[timing.batches()];
        this.choice = pe.longs(1);
        this.pid = pe.longs(1);
        pid.set(0, ProcessHandle.current().pid());
    }

    /** The median, over batches, of the nanoseconds per operation. */
    public double median() {
        return medians(List.of(this))[0];
    }

    /** The median of each. Their batches take turns, so that a machine whose speed drifts slows all alike. */
    public static double[] medians(List<Harness> rivals) {
        rivals.forEach(Harness::prime);
        while (rivals.stream().anyMatch(rival -> rival.batchLength > 0)) {
            rivals.forEach(Harness::sample);
        }
        return rivals.stream()
                .mapToDouble(rival ->
                        rival.pe.me == 0 ? Statistics.median(Arrays.copyOf(rival.samples, rival.sampled)) : Double.NaN)
                .toArray();
    }

    private void sample() {
        if (batchLength == 0) {
            return;
        }
        int perStep = switch (workload.shape()) {
            case ALONE, TOGETHER -> 1;
            case ROUND_TRIP -> 2;
            case COMPETING -> pe.count;
        };
        double nanos = time(1, batchLength);
        if (measured >= timing.warm() && pe.me == 0) {
            samples[sampled++] = nanos / batchLength / perStep;
        }
        measured += nanos;
        boolean enough = sampled == samples.length || (sampled >= 3 && measured > timing.box());
        batchLength = chosenBy0(enough ? 0 : nextLength(batchLength, nanos));
    }

    /** The nanoseconds of single operations that take about {@code typical} each, the timer's own cost included. */
    public long[] singles(double typical) {
        long wanted = (long) (timing.batches() * timing.batch() / typical);
        long[] nanos = new long[chosenBy0(Math.clamp(wanted, timing.batches(), MOST_SAMPLES))];
        // The first pass gets timeOne compiled.
        for (int pass = 0; pass < 2; pass++) {
            shmem.barrierAll();
            for (int i = 0; works() && i < nanos.length; i++) {
                nanos[i] = timeOne(done + i);
            }
            done += nanos.length;
        }
        shmem.barrierAll();
        return nanos;
    }

    /** Checks what the operations left in memory. */
    public void verify() {
        Workload.check(workload.verify().test(done));
    }

    /** Checks the memory, and frees all that this PE's workloads have allocated. */
    public void finish() {
        verify();
        pe.freeAll();
    }

    private void prime() {
        double spent = 0;
        for (int operations = 1; operations > 0; ) {
            int n = Math.min(operations, PRIMING_BATCH);
            double nanos = time(operations / n, n);
            spent += nanos;
            boolean hot = workload.shape() != Shape.TOGETHER || done >= timing.collectives();
            boolean primed = pe.me == 0
                    && spent >= timing.prime()
                    && (spent >= timing.primeLimit() || (hot && !anyPeIsCompiling()));
            operations = chosenBy0(primed ? 0 : nextLength(operations, nanos));
        }
    }

    private double time(int calls, int n) {
        Workload.Batch batch = workload.batch();
        int myCalls = works() ? calls : 0;
        shmem.barrierAll();
        long start = System.nanoTime();
        for (int call = 0; call < myCalls; call++) {
            batch.run(done + (long) call * n, n);
        }
        long end = System.nanoTime();
        shmem.barrierAll();
        if (workload.shape() == Shape.TOGETHER || workload.shape() == Shape.COMPETING) {
            end = System.nanoTime();
        }
        done += (long) calls * n;
        return (double) (end - start);
    }

    private long timeOne(long number) {
        long start = System.nanoTime();
        workload.batch().run(number, 1);
        return System.nanoTime() - start;
    }

    private boolean works() {
        return workload.shape() != Shape.ALONE || pe.me == 0;
    }

    private int nextLength(int n, double nanos) {
        double next = nanos < timing.batch() / 2 ? 2.0 * n : n * timing.batch() / nanos + 1;
        return (int) Math.min(next, 1 << 30);
    }

    /** Not a broadcast, which would change the JIT's profile of the collectives under test. */
    private int chosenBy0(int n) {
        choice.set(0, n);
        shmem.barrierAll();
        int chosen = (int) choice.on(0).get(0);
        shmem.barrierAll(); // Or PE 0's next choice could replace this one before all have read it.
        return chosen;
    }

    /**
     * A compiler thread that is runnable has work. On a bound PE it shares the CPU with the loop. Test hosts have one
     * {@code /proc} between them.
     */
    private boolean anyPeIsCompiling() {
        for (int other = 0; other < pe.count; other++) {
            File[] threads = new File("/proc/" + pid.on(other).get(0) + "/task").listFiles();
            for (File thread : Objects.requireNonNullElse(threads, new File[0])) {
                if (statusOf(thread).contains(" CompilerThre) R ")) {
                    return true;
                }
            }
        }
        return false;
    }

    private static String statusOf(File thread) {
        try {
            return Files.readString(thread.toPath().resolve("stat"), StandardCharsets.ISO_8859_1);
        } catch (IOException _) {
            return ""; // It has ended.
        }
    }
}
