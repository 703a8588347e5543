package org.jshmem.bench.jmh;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import net.openhft.chronicle.core.Memory;
import net.openhft.chronicle.core.UnsafeMemory;
import org.jshmem.RemoteLongs;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Operations on one word of PE 1, each beside a bare VarHandle and Chronicle Core's Unsafe memory on that word. */
@State(Scope.Thread)
public class Scalar {
    private static final MemorySegment SEGMENT = Data.WORDS.on(1).segment();
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();
    private static final long ADDRESS = SEGMENT.address();

    /** In a class of its own, so that only its benchmarks load Chronicle Core. */
    private static final class Chronicle {
        static final Memory MEMORY = UnsafeMemory.INSTANCE;
    }

    private final RemoteLongs remote = Data.WORDS.on(1);

    // Not constants, so that the JIT cannot fold the checks away.
    int pe = 1;
    long index = 8;
    long value = 1;
    long expected;

    @Benchmark
    public void put() {
        remote.put(index, value);
    }

    @Benchmark
    public void putWithOn() {
        Data.WORDS.on(pe).put(index, value);
    }

    @Benchmark
    public void putVarHandle() {
        LONG.setOpaque(SEGMENT, index * Long.BYTES, value);
    }

    @Benchmark
    public void putUnsafe() {
        Chronicle.MEMORY.writeLong(address(), value);
    }

    @Benchmark
    public long get() {
        return remote.get(index);
    }

    @Benchmark
    public long getVarHandle() {
        return (long) LONG.getOpaque(SEGMENT, index * Long.BYTES);
    }

    @Benchmark
    public long getUnsafe() {
        return Chronicle.MEMORY.readLong(address());
    }

    @Benchmark
    public long fetchAdd() {
        return remote.atomicFetchAdd(index, value);
    }

    @Benchmark
    public long fetchAddVarHandle() {
        return (long) LONG.getAndAdd(SEGMENT, index * Long.BYTES, value);
    }

    @Benchmark
    public long fetchAddUnsafe() {
        return Chronicle.MEMORY.addLong(address(), value) - value;
    }

    @Benchmark
    public long fetchOr() {
        return remote.atomicFetchOr(index, value);
    }

    @Benchmark
    public long fetchOrVarHandle() {
        return (long) LONG.getAndBitwiseOr(SEGMENT, index * Long.BYTES, value);
    }

    @Benchmark
    public long fetchOrUnsafe() {
        long old;
        do {
            old = Chronicle.MEMORY.readVolatileLong(address());
        } while (!Chronicle.MEMORY.compareAndSwapLong(address(), old, old | value));
        return old;
    }

    @Benchmark
    public long compareSwap() {
        long old = expected++;
        return remote.atomicCompareSwap(index, old, old + 1);
    }

    @Benchmark
    public long compareSwapVarHandle() {
        long old = expected++;
        return (long) LONG.compareAndExchange(SEGMENT, index * Long.BYTES, old, old + 1);
    }

    @Benchmark
    public boolean compareSwapUnsafe() {
        long old = expected++;
        return Chronicle.MEMORY.compareAndSwapLong(address(), old, old + 1);
    }

    private long address() {
        return ADDRESS + index * Long.BYTES;
    }
}
