package org.jshmem.ucx;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jshmem.atomics.Action;
import org.jshmem.atomics.ElementAccess;
import org.jshmem.atomics.LongAccess;
import org.jshmem.atomics.Transport;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.JobControl;
import org.jshmem.ucx.Streams.Scope;
import org.jspecify.annotations.Nullable;

/**
 * A PE's transport. It turns calls into records for the {@link Streams}, and does all the waiting. A thread waits
 * without the lock, and only for the hosts that its call needs, so other threads' calls go on meanwhile.
 *
 * <p>An {@link Error} in any call makes every later call throw, and fails the job: a record may be half written, or a
 * result may still be on its way to a buffer that the caller has taken back.
 */
public final class UcxTransport implements Transport {
    private final JobControl job;
    private final MemorySegment file;
    private final Streams streams;
    private final WorkerLock lock;
    private final Flusher flusher;
    private final @Nullable Connection[] byPe;
    private final ThreadLocal<Waiter> waiters;

    /** The place of each far PE's connection in {@link Streams#all}. */
    private final int[] placeByPe;

    /** Connects this process, which must be a PE of a job across hosts. */
    public UcxTransport() throws IOException {
        this(ConnectedPe.connect());
        Runtime.getRuntime().addShutdownHook(new Thread(this::completeAtExit, "jshmem-drain"));
    }

    UcxTransport(ConnectedPe pe) {
        job = pe.job();
        file = pe.file();
        flusher = new Flusher(pe);
        streams = flusher.streams;
        lock = streams.lock;
        HostMap hosts = job.hosts().orElseThrow();
        byPe = new Connection[hosts.pes()];
        placeByPe = new int[hosts.pes()];
        for (int other = 0; other < byPe.length; other++) {
            byPe[other] = streams.to(hosts.hostOf(other));
            placeByPe[other] = Arrays.asList(streams.all).indexOf(byPe[other]);
        }
        waiters = ThreadLocal.withInitial(() -> new Waiter(pe.worker(), pe.display(), hosts.size() - 1));
        pe.worker().setListener(streams);
        for (Connection connection : streams.all) {
            connection.confirmsAll = 1; // UCX's handshake takes several steps, which a first put should not wait for.
        }
        drain();
        flusher.start();
    }

    @Override
    public void update(int pe, ElementAccess type, Action action, long offset, long operand) {
        try {
            long record = Protocol.record(Protocol.UPDATE, type, action, offset);
            if (!streams.tryContinueRun(to(pe), record, operand)) {
                add(pe, record, operand, 0, file, 0, 0);
            }
        } catch (Error e) {
            lock.broken = e;
            throw e;
        }
    }

    @Override
    public long fetch(int pe, ElementAccess type, Action action, long offset, long operand, long expected) {
        try {
            Waiter waiter = waiters.get();
            long record = Protocol.record(Protocol.FETCH, type, action, offset);
            long number = add(pe, record, operand, expected, waiter.wordBytes, 0, type.bytes);
            streams.flush(); // To all hosts: the caller may be polling for the answer to a put.
            awaitResult(to(pe), number, waiter);
            return waiter.word[0];
        } catch (Error e) {
            lock.broken = e;
            throw e;
        }
    }

    @Override
    public void fetchInto(
            int pe,
            ElementAccess type,
            Action action,
            long offset,
            long operand,
            long expected,
            MemorySegment buffer,
            long at) {
        ask(pe, Protocol.record(Protocol.FETCH, type, action, offset), operand, expected, buffer, at, type.bytes);
    }

    @Override
    public void put(int pe, long offset, MemorySegment buffer, long at, long bytes) {
        try {
            for (long done = 0, count; done < bytes; done += count) {
                // Only the heap is sure to stay where it is while UCX reads it.
                boolean bulk = bytes - done >= Protocol.LEAST_BULK_BYTES && buffer.equals(file);
                count = Math.min(bytes - done, bulk ? Protocol.BULK_BYTES : Connection.MOST_INLINE_BYTES);
                long record = Protocol.record(bulk ? Protocol.BULK_PUT : Protocol.PUT, offset + done);
                long number = add(pe, record, count, 0, buffer, at + done, (int) count);
                if (bulk) {
                    awaitFinished(to(pe), number);
                }
            }
        } catch (Error e) {
            lock.broken = e;
            throw e;
        }
    }

    @Override
    public void post(int pe, Action action, long offset, long operand) {
        long record = Protocol.record(Protocol.UPDATE, LongAccess.INSTANCE, action, offset) | Protocol.POST;
        add(pe, record, operand, 0, file, 0, 0);
    }

    @Override
    public void post(int pe, long offset, byte[] array, int from, int count) {
        long record = Protocol.record(Protocol.PUT, offset) | Protocol.POST;
        add(pe, record, count, 0, MemorySegment.ofArray(array), from, count);
    }

    @Override
    public void get(int pe, long offset, MemorySegment buffer, long at, long bytes) {
        if (!buffer.isAccessibleBy(flusher) || !buffer.scope().isAlive()) {
            getForThisThread(pe, offset, buffer, at, bytes);
            return;
        }
        for (long done = 0, count; done < bytes; done += count) {
            count = Math.min(bytes - done, Protocol.BULK_BYTES);
            ask(pe, Protocol.record(Protocol.GET, offset + done), count, 0, buffer, at + done, (int) count);
        }
    }

    @Override
    public void mirror(int pe, long offset, int bytes) {
        add(pe, Protocol.record(Protocol.MIRROR, offset), bytes, 0, file, offset, bytes);
    }

    @Override
    public void wake(int pe, long futex) {
        add(pe, Protocol.record(Protocol.WAKE, futex), 0, 0, file, 0, 0);
    }

    @Override
    public void flush() {
        lock.checkIntact();
        streams.flush();
    }

    @Override
    public void awaitResults() {
        try {
            Waiter waiter = waiters.get();
            flush();
            for (int i = 0; i < streams.all.length; i++) {
                awaitResult(streams.all[i], waiter.asked[i], waiter);
            }
        } catch (Error e) {
            lock.broken = e;
            throw e;
        }
    }

    @Override
    public void leaveResultsToQuiet(int pe) {
        waiters.get().asked[placeByPe[pe]] = 0;
    }

    @Override
    public void quiet() {
        await(Scope.WRITES);
        if (streams.takeUndelivered()) {
            throw new IllegalStateException("a getNbi's segment was closed before its data had come: call quiet first");
        }
    }

    @Override
    public void drain() {
        await(Scope.ALL);
    }

    /**
     * The shutdown hook. Other hooks and daemon threads may still make calls afterwards, and the JVM may halt as soon as
     * one has returned. So each of those completes itself.
     */
    void completeAtExit() {
        try {
            streams.beginExit();
            completeIfExiting();
            streams.endExit();
        } catch (RuntimeException | Error e) {
            flusher.failJob(e);
        }
    }

    /** When the job is being ended, the other hosts may be gone, and are not waited for. */
    private void completeIfExiting() {
        if (streams.isExiting()) {
            if (job.isEnding()) {
                streams.flush();
            } else {
                drain();
            }
        }
    }

    /** As {@link Connection#tryAdd}, but waits for room. That holds back a thread that is faster than the link. */
    private long add(int pe, long record, long operand, long expected, MemorySegment segment, long at, int bytes) {
        try {
            Connection connection = to(pe);
            long number = streams.tryAdd(connection, record, operand, expected, segment, at, bytes);
            if (number == Connection.NO_ROOM) {
                Waiter waiter = waiters.get();
                try {
                    while (number == Connection.NO_ROOM) {
                        streams.poll(connection, waiter, "take more data");
                        number = streams.tryAdd(connection, record, operand, expected, segment, at, bytes);
                    }
                } finally {
                    waiter.end();
                }
            }
            completeIfExiting();
            return number;
        } catch (Error e) {
            lock.broken = e;
            throw e;
        }
    }

    /** As {@link #add}, for a record whose result the calling thread's {@link #awaitResults} is to wait for. */
    private void ask(int pe, long record, long operand, long expected, MemorySegment segment, long at, int bytes) {
        try {
            long[] asked = waiters.get().asked;
            asked[placeByPe[pe]] = add(pe, record, operand, expected, segment, at, bytes);
        } catch (Error e) {
            lock.broken = e;
            throw e;
        }
    }

    private void awaitFinished(Connection connection, long message) {
        Waiter waiter = waiters.get();
        try {
            while (!connection.hasFinished(message)) {
                streams.poll(connection, waiter, "take more data");
            }
        } finally {
            waiter.end();
        }
    }

    /** Asks all hosts before it waits for any. */
    private void await(Scope scope) {
        try {
            Waiter waiter = waiters.get();
            streams.askAll(scope, waiter.awaited);
            for (int i = 0; i < streams.all.length; i++) {
                awaitResult(streams.all[i], waiter.awaited[i], waiter);
            }
        } catch (Error e) {
            lock.broken = e;
            throw e;
        }
    }

    private void awaitResult(Connection connection, long number, Waiter waiter) {
        try {
            while (!connection.results.has(number)) {
                streams.poll(connection, waiter, "answer");
            }
        } finally {
            waiter.end();
        }
    }

    /** Results are written by whichever thread polls, and a confined segment allows only its own thread. */
    private void getForThisThread(int pe, long offset, MemorySegment buffer, long at, long bytes) {
        MemorySegment part = MemorySegment.ofArray(new byte[(int) Math.min(bytes, 4L * Protocol.BULK_BYTES)]);
        for (long done = 0, count; done < bytes; done += count) {
            count = Math.min(bytes - done, part.byteSize());
            get(pe, offset + done, part, 0, count);
            awaitResults();
            MemorySegment.copy(part, 0, buffer, at + done, count);
        }
    }

    private Connection to(int pe) {
        return Objects.requireNonNull(byPe[pe]);
    }
}
