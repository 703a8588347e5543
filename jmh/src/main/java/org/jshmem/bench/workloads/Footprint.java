package org.jshmem.bench.workloads;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.jshmem.ByteArray;
import org.jshmem.Op;
import org.jshmem.bench.harness.Host;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Result;
import org.jshmem.bench.harness.Statistics;
import org.jshmem.bench.harness.Workload;

/** What memory costs: the time to get it, and what a PE holds before it has asked for any. */
public final class Footprint {
    private static final int REPEATS = 3;

    private Footprint() {}

    /** The nanoseconds for all PEs to allocate that many bytes each. */
    public static double allocate(Pe pe, long bytes) {
        return medianOf(() -> {
            pe.shmem.barrierAll();
            long start = System.nanoTime();
            ByteArray array = pe.shmem.allocBytes(bytes);
            long nanos = System.nanoTime() - start;
            Workload.check(array.on((pe.me + 1) % pe.count).get(bytes - 1) == 0);
            pe.shmem.barrierAll();
            array.free();
            return nanos;
        });
    }

    /** The nanoseconds for all PEs to write to each page of a fresh file of that many bytes each. */
    public static double touch(Pe pe, long bytes) {
        return medianOf(() -> {
            Path path = Path.of("/dev/shm", "shmembench-" + UUID.randomUUID());
            // On Linux DELETE_ON_CLOSE unlinks at once, so a killed job leaves no file.
            try (FileChannel file = FileChannel.open(path, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
                    Arena arena = Arena.ofConfined()) {
                pe.shmem.barrierAll();
                if (Files.getFileStore(Path.of("/dev/shm")).getUsableSpace() < bytes * pe.count) {
                    throw new IOException("touch needs " + bytes * pe.count + " bytes in /dev/shm: use fewer PEs");
                }
                MemorySegment pages = file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
                pe.shmem.barrierAll();
                long start = System.nanoTime();
                for (long offset = 0; offset < bytes; offset += Pe.PAGE_BYTES) {
                    pages.set(JAVA_BYTE, offset, (byte) 1);
                }
                pe.shmem.barrierAll();
                return System.nanoTime() - start;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Reports the largest PE's resident memory after a barrier and a reduction: all of it, and the private part. */
    public static void resident(Pe pe, String metric) {
        pe.shmem.barrierAll();
        Workload.check(pe.shmem.world().reduce(Op.SUM, 1L) == pe.count);
        double all = mebibytes("VmRSS");
        double anonymous = mebibytes("RssAnon");
        pe.report(new Result(metric, 0, "all", pe.shmem.world().reduce(Op.MAX, all), "MiB"));
        pe.report(new Result(metric, 0, "private", pe.shmem.world().reduce(Op.MAX, anonymous), "MiB"));
    }

    private static double mebibytes(String key) {
        return Long.parseLong(Host.field("/proc/self/status", key).orElseThrow().replace(" kB", "")) / 1024.0;
    }

    private static double medianOf(LongSupplier nanos) {
        return Statistics.median(
                LongStream.generate(nanos).limit(REPEATS).asDoubleStream().toArray());
    }
}
