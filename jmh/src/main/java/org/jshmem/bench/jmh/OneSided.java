package org.jshmem.bench.jmh;

import org.jshmem.Cmp;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.RemoteDoubles;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.WaitSet;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The other operations that need nothing of PE 1: ordering, more atomics, signals, and waits that need not wait. */
@State(Scope.Thread)
public class OneSided {
    private final Shmem shmem = Data.SHMEM;
    private final LongArray words = Data.WORDS;
    private final RemoteLongs remote = words.on(1);
    private final RemoteDoubles doubles = Data.SUMS.on(1);
    private final GlobalLock lock = Data.LOCK;
    private final WaitSet eightWords = words.slice(0, 8).watch(Cmp.NE, 0);
    private final long[] fetched = new long[1];

    // Not constants, so that the JIT cannot fold the checks away.
    long index = 8;
    long value = 1;
    long pointer = remote.pointer(index);

    @Benchmark
    public void putFence() {
        remote.put(index, value);
        shmem.fence();
    }

    @Benchmark
    public void putQuiet() {
        remote.put(index, value);
        shmem.quiet();
    }

    @Benchmark
    public long swap() {
        return remote.atomicSwap(index, value);
    }

    @Benchmark
    public long fetchMax() {
        return remote.atomicFetchMax(index, value++);
    }

    @Benchmark
    public double fetchAddDouble() {
        return doubles.atomicFetchAdd(index, 1.0);
    }

    @Benchmark
    public void fetchAddNbi() {
        remote.atomicFetchAddNbi(index, value, fetched, 0);
    }

    @Benchmark
    public void putSignal() {
        remote.putSignal(index, value, Data.SIGNAL, 0, SignalOp.SET, value);
    }

    @Benchmark
    public void store() {
        remote.store(index, value, Data.COUNTER);
    }

    @Benchmark
    public long getByPointer() {
        return words.at(pointer).get(0);
    }

    @Benchmark
    public long waitUntil() {
        return words.waitUntil(index, Cmp.LT, value);
    }

    @Benchmark
    public int testAnyOf8() {
        return eightWords.testAny();
    }

    @Benchmark
    @SuppressWarnings("LockNotBeforeTry") // Nothing between the two calls can throw.
    public void lockUnlock() {
        lock.lock();
        lock.unlock();
    }
}
