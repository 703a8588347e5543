package org.jshmem.bench.jmh;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import org.jshmem.Cmp;
import org.jshmem.DoubleArray;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.Team;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * Operations in which both PEs take part. PE 1 calls the same method as JMH does on PE 0.
 *
 * <p>Only JMH knows when to stop, so each method counts its calls. At the end PE 0 names its next call as the last,
 * and makes it. PE 1 cannot have finished that call, unless the method never waits for PE 0, and then it may stop late.
 */
@State(Scope.Thread)
public class Together {
    private static final int BLOCK = 8192;

    private final Shmem shmem = Data.SHMEM;
    private final Team world = shmem.world();
    private final boolean serves = shmem.myPe() == 0;
    private final int other = 1 - shmem.myPe();
    private final LongArray signal = Data.SIGNAL;
    private final RemoteLongs otherSignal = signal.on(other);
    private final LongArray words = Data.WORDS;
    private final LongArray block = words.slice(0, BLOCK);
    private final LongArray twoBlocks = words.slice(0, 2 * BLOCK);
    private final LongArray buffer = Data.BUFFER;
    private final DoubleArray terms = Data.TERMS;
    private final DoubleArray sums = Data.SUMS;
    private final double[] javaArray = new double[BLOCK];
    private final GlobalLock lock = Data.LOCK;
    private long calls;

    @Benchmark
    public void barrier() {
        calls++;
        shmem.barrierAll();
    }

    @Benchmark
    public void roundTripByPut() {
        calls++;
        if (serves) {
            otherSignal.put(0, calls);
        }
        signal.waitUntil(0, Cmp.EQ, calls);
        if (!serves) {
            otherSignal.put(0, calls);
        }
    }

    @Benchmark
    public void exchangeBySignal() {
        calls++;
        words.on(other).putSignal(0, calls, signal, 0, SignalOp.SET, calls);
        signal.waitUntil(0, Cmp.GE, calls);
    }

    @Benchmark
    public void exchangeByStore() {
        calls++;
        words.on(other).store(0, calls, Data.COUNTER);
        Data.COUNTER.await(Long.BYTES);
    }

    @Benchmark
    @SuppressWarnings("LockNotBeforeTry") // Nothing between the two calls can throw.
    public void contendedLock() {
        calls++;
        lock.lock();
        lock.unlock();
    }

    @Benchmark
    public long contendedFetchAdd() {
        calls++;
        return words.on(0).atomicFetchAdd(0, 1);
    }

    @Benchmark
    public long reduce8() {
        return world.reduce(Op.SUM, ++calls);
    }

    @Benchmark
    public long scan8() {
        return world.inclusiveScan(Op.SUM, ++calls);
    }

    @Benchmark
    public long broadcast8() {
        return world.broadcast(++calls, 0);
    }

    @Benchmark
    public void reduce1m() {
        calls++;
        world.reduce(Op.SUM, sums, terms);
    }

    @Benchmark
    public void reduceJavaArray64k() {
        calls++;
        world.reduce(Op.SUM, javaArray);
    }

    @Benchmark
    public void scan1m() {
        calls++;
        world.inclusiveScan(Op.SUM, sums, terms);
    }

    @Benchmark
    public void broadcast1m() {
        calls++;
        world.broadcast(words, words, 0);
    }

    @Benchmark
    public void fcollect64k() {
        calls++;
        world.fcollect(buffer, block);
    }

    @Benchmark
    public long collect64k() {
        calls++;
        return world.collect(buffer, block);
    }

    @Benchmark
    public void alltoall64k() {
        calls++;
        world.alltoall(buffer, twoBlocks);
    }

    @Setup
    public void startPartner(BenchmarkParams params) {
        Data.LAST_CALL.on(1).put(0, Long.MAX_VALUE);
        share(methodOf(params));
    }

    @TearDown
    public void stopPartner(BenchmarkParams params) throws ReflectiveOperationException {
        Data.LAST_CALL.on(1).put(0, calls + 1);
        shmem.quiet();
        step(methodOf(params)).run();
    }

    static void servePartner() throws ReflectiveOperationException {
        RemoteLongs lastCall = Data.LAST_CALL.on(1);
        for (String method = share(""); !method.isEmpty(); method = share("")) {
            Together partner = new Together();
            Runnable step = partner.step(method);
            while (partner.calls < lastCall.get(0)) {
                step.run();
            }
        }
    }

    static void dismissPartner() {
        share("");
    }

    /** Collective: returns what PE 0 gave, as PE 1 gives nothing. */
    private static String share(String method) {
        return new String(Data.SHMEM.world().collect(method.getBytes(StandardCharsets.UTF_8)), StandardCharsets.UTF_8);
    }

    private static String methodOf(BenchmarkParams params) {
        return params.getBenchmark().substring(params.getBenchmark().lastIndexOf('.') + 1);
    }

    private Runnable step(String method) throws ReflectiveOperationException {
        return MethodHandleProxies.asInterfaceInstance(
                Runnable.class,
                MethodHandles.lookup()
                        .unreflect(Together.class.getMethod(method))
                        .bindTo(this));
    }
}
