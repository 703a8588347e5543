package org.jshmem.bench.twins;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntToLongFunction;

/** A fixed set of threads. Their barrier spins: a {@code Phaser} would be an easier rival. */
public final class Workers {
    private static final int SPINS_BEFORE_YIELD = 1000;
    private static final int OPERAND_SPACING = 16;

    final int count;
    private final int spins;
    private final AtomicLong arrivals = new AtomicLong();

    /** Each thread's operand, on a cache line of its own, for even barriers and for odd ones. */
    private final double[] operands;

    public Workers(int count) {
        this.count = count;
        this.spins = count > Runtime.getRuntime().availableProcessors() ? 0 : SPINS_BEFORE_YIELD;
        this.operands = new double[2 * count * OPERAND_SPACING];
    }

    /** Where a thread's share of an array starts. The shares are those of a global array. */
    int start(int me, int length) {
        return me * (length / count) + Math.min(me, length % count);
    }

    /** A barrier that gives every thread the sum of their values, added in order as a team does. */
    double sum(int me, double value) {
        // This thread has not arrived, so the count cannot have reached the next barrier's.
        int first = (int) (arrivals.get() / count % 2) * count;
        operands[(first + me) * OPERAND_SPACING] = value;
        barrier();
        double sum = 0;
        for (int thread = 0; thread < count; thread++) {
            sum += operands[(first + thread) * OPERAND_SPACING];
        }
        return sum;
    }

    /** Runs the work on each thread, given its number, and prints the sum of their results. */
    void printChecksum(IntToLongFunction work) throws InterruptedException {
        AtomicLong checksum = new AtomicLong();
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int me = i;
            threads[i] = Thread.ofPlatform()
                    .uncaughtExceptionHandler(Workers::fail)
                    .start(() -> checksum.addAndGet(work.applyAsLong(me)));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.printf("Checksum %016x%n", checksum.get());
    }

    public void barrier() {
        await(arrive());
    }

    /** The first half of a barrier. It returns what to give to the second. */
    long arrive() {
        return (arrivals.getAndIncrement() / count + 1) * count;
    }

    void await(long all) {
        for (long tries = 0; arrivals.get() < all; tries++) {
            if (tries < spins) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
        }
    }

    /** The others would wait for ever. */
    private static void fail(Thread thread, Throwable failure) {
        failure.printStackTrace();
        System.exit(1);
    }
}
