package org.jshmem.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.jshmem.heap.job.AddressSpace;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.heap.job.PeBlock;
import org.jshmem.heap.job.StrideLimit;

/** The hosts a, b and c in one JVM, each with a file, an agent and one PE of its own number. Only PE 0 makes calls. */
final class InProcessHosts implements AutoCloseable {
    static final long TOKEN = 77;
    static final JobLayout LAYOUT = new JobLayout(3, JobLayout.MAX_ALIGNMENT);

    private static final HostMap MAP = HostMap.of(List.of("a", "b", "c"));

    final List<MemorySegment> files = new ArrayList<>();
    final List<InProcessWorker> agentWorkers = new ArrayList<>();
    final List<Service> agents = new ArrayList<>();

    /** Why each agent has stopped. */
    final List<CompletableFuture<Throwable>> agentFailures = new ArrayList<>();

    /** The lines that PE 0's threads show in reports. */
    final Map<Thread, String> waits = new ConcurrentHashMap<>();

    final InProcessWorker worker;
    final UcxTransport transport;
    final JobControl job;
    final PeBlock block;

    private final Map<Long, InProcessWorker> network = new ConcurrentHashMap<>();

    InProcessHosts() {
        for (int host = 0; host < MAP.size(); host++) {
            files.add(newFile());
            agentWorkers.add(new InProcessWorker(endpointOf(host), network));
            long[] earlier = LongStream.range(0, host)
                    .map(other -> endpointOf((int) other))
                    .toArray();
            agents.add(new Service(agentWorkers.get(host), TOKEN, files.get(host), (_, _) -> true, host, earlier));
            CompletableFuture<Throwable> failure = new CompletableFuture<>();
            agentFailures.add(failure);
            Thread.ofPlatform()
                    .daemon()
                    .uncaughtExceptionHandler((_, e) -> failure.complete(e))
                    .start(agents.get(host)::run);
        }
        job = new JobControl(files.getFirst());
        block = job.pe(0);
        worker = newWorker();
        long[] endpoints = {0, endpointOf(1), endpointOf(2)};
        transport = new UcxTransport(
                new ConnectedPe(job, files.getFirst(), 0, TOKEN, worker, endpoints, new Lines(), Duration.ZERO));
    }

    static long endpointOf(int host) {
        return host + 1L;
    }

    /** The offset of a long in a PE's heap. */
    static long offset(int pe, long index) {
        return LAYOUT.heapStart(pe) + index * Long.BYTES;
    }

    /** Polls, for as long as the test's time limit allows. */
    static void until(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (Thread.currentThread().isInterrupted()) {
                throw new AssertionError("the condition has not come true");
            }
            LockSupport.parkNanos(500_000);
        }
    }

    InProcessWorker newWorker() {
        return new InProcessWorker(network.size() + 1L, network);
    }

    /** A long of a PE's heap, as its own host has it. */
    long word(int pe, long index) {
        return (long) JAVA_LONG.varHandle().getVolatile(files.get(pe), offset(pe, index));
    }

    void setWord(int pe, long index, long value) {
        JAVA_LONG.varHandle().setVolatile(files.get(pe), offset(pe, index), value);
    }

    @Override
    public void close() {
        network.values().forEach(InProcessWorker::close);
    }

    /** The mapping lasts as long as the JVM, since a flusher may outlive its test. */
    private static MemorySegment newFile() {
        try (FileChannel channel = openNameless()) {
            MemorySegment file = channel.map(FileChannel.MapMode.READ_WRITE, 0, LAYOUT.fileBytes(), Arena.global());
            JobSettings settings = new JobSettings(MAP.pes(), 1, 1, JobSettings.NO_CAP, false);
            JobControl.format(file, settings, new AddressSpace(LAYOUT.heapStride(), StrideLimit.NONE), null, 0)
                    .setHosts(MAP);
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static FileChannel openNameless() throws IOException {
        Path path = Files.createTempFile("jshmem-test-", "");
        return FileChannel.open(
                path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
    }

    private final class Lines implements Waiter.Display {
        @Override
        public void show(String text, long waitedNanos) {
            waits.put(Thread.currentThread(), text);
        }

        @Override
        public void hide() {
            waits.remove(Thread.currentThread());
        }
    }
}
