package org.jshmem.bench.jmh;

import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.RemoteLongs;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Operations on many words of PE 1: contiguous, strided, in blocks, and scattered. */
@State(Scope.Thread)
public class Bulk {
    private static final int BLOCK = 8;

    /** The number of words: a multiple of 8, up to 65,536. */
    @Param("512")
    public int words;

    private final LongArray array = Data.WORDS;
    private final RemoteLongs remote = array.on(1);
    private final MemorySegment remoteSegment = remote.segment();
    private final LongArray symmetric = Data.BUFFER;
    private final long[] javaArray = new long[Data.LENGTH];
    private final int[] pes = new SplittableRandom(1).ints(Data.LENGTH, 0, 2).toArray();
    private final long[] indices =
            new SplittableRandom(2).longs(Data.LENGTH, 0, Data.LENGTH).toArray();
    private MemorySegment segment = MemorySegment.NULL;

    @Setup
    public void cutSegment() {
        segment = symmetric.slice(0, words).segment();
    }

    @Benchmark
    public void putSymmetric() {
        remote.put(0, symmetric, 0, words);
    }

    @Benchmark
    public void putJavaArray() {
        remote.put(0, javaArray, 0, words);
    }

    @Benchmark
    public void putSegment() {
        remote.put(0, segment);
    }

    @Benchmark
    public void putBareCopy() {
        MemorySegment.copy(segment, 0, remoteSegment, 0, segment.byteSize());
    }

    @Benchmark
    public void putNbi() {
        remote.putNbi(0, symmetric, 0, words);
    }

    @Benchmark
    public void getSymmetric() {
        remote.get(0, symmetric, 0, words);
    }

    @Benchmark
    public void getJavaArray() {
        remote.get(0, javaArray, 0, words);
    }

    @Benchmark
    public void putStrided() {
        remote.putStrided(0, 2, javaArray, 0, 1, words);
    }

    @Benchmark
    public void getStrided() {
        remote.getStrided(0, 2, javaArray, 0, 1, words);
    }

    @Benchmark
    public void putBlocks() {
        remote.putBlocks(0, 2 * BLOCK, javaArray, 0, BLOCK, BLOCK, words / BLOCK);
    }

    @Benchmark
    public void accumulate() {
        remote.atomicUpdate(Op.SUM, 0, javaArray, 0, words);
    }

    @Benchmark
    public void gather() {
        array.gather(pes, indices, javaArray, words);
    }

    @Benchmark
    public void scatter() {
        array.scatter(pes, indices, javaArray, words);
    }

    @Benchmark
    public void atomicBatch() {
        array.atomicUpdate(Op.XOR, pes, indices, javaArray, words);
    }
}
