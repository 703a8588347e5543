package com.example;

import java.util.concurrent.TimeUnit;
import org.jshmem.*;
import org.openjdk.jmh.annotations.*;

/** Run it with {@code shmemrun -n 2 --bind-to core target/benchmarks.jar}. Every PE makes the calls. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(time = 1)
@Measurement(time = 1)
public class RoundTrip {
    private final Shmem shmem = Shmem.init();
    private final boolean starts = shmem.myPe() == 0;
    private final LongArray token = shmem.allocLongs(1);
    private final RemoteLongs next = token.on((shmem.myPe() + 1) % shmem.nPes());
    private long lap;

    @Benchmark
    public void roundTrip() {
        lap++;
        if (starts) next.put(0, lap);
        token.waitUntil(0, Cmp.EQ, lap);
        if (!starts) next.put(0, lap);
    }
}
