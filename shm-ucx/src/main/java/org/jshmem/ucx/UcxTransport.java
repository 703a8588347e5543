package org.jshmem.ucx;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jshmem.atomics.Action;
import org.jshmem.atomics.ElementAccess;
import org.jshmem.atomics.Transport;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.PeBlock;
import org.jspecify.annotations.Nullable;

/**
 * A PE's transport: one worker, and a {@link Connection} to each host that it has addressed. This object's lock guards
 * them. A thread that waits for a result lets go of the lock between polls, so others' calls go on meanwhile.
 */
public final class UcxTransport implements Transport {
    private static final int MOST_INLINE_BYTES = Protocol.BATCH_BYTES - Protocol.RECORD_BYTES;
    private static final ThreadLocal<Caller> CALLERS = ThreadLocal.withInitial(Caller::new);

    /** What a wait is for. */
    private enum Scope {
        RESULTS,
        WRITES,
        ALL
    }

    /** What each thread needs to wait. */
    private static final class Caller {
        final long[] word = new long[1];
        final MemorySegment wordBytes = MemorySegment.ofArray(word);
        final Backoff backoff = new Backoff();

        /** For each open connection, the number of the result that it waits for. */
        long[] awaited = {};
    }

    private final Directory directory;
    private final HostMap hosts = ThisPe.JOB.hosts().orElseThrow();
    private final PeBlock block = ThisPe.JOB.pe(ThisPe.NUMBER);
    private final Worker worker;
    private final Flusher flusher = new Flusher(this);
    private final @Nullable Connection[] byPe = new Connection[ThisPe.PES];
    private Connection[] open = {};

    /** Whether a batch may hold something. Volatile, so that {@link #flush} need not take the lock to find out. */
    private volatile boolean unsent;

    /** Whether anything has been sent since the last {@link #beginSettling}. */
    private boolean unsettled;

    /** The PE block's count of what is issued, as it was then. */
    private long settling;

    public UcxTransport() throws IOException {
        try (InputStream in =
                new BufferedInputStream(new FileInputStream(System.getProperty(Directory.PATH_PROPERTY)))) {
            directory = Directory.readFrom(in);
        }
        worker = new Worker(Ucp.load(directory.variables(), directory.device()), new FromAgents());
        flusher.start();
    }

    @Override
    public synchronized void update(int pe, ElementAccess type, Action action, long offset, long operand) {
        Connection connection = to(pe);
        connection.add(Protocol.record(Protocol.UPDATE, type, action, offset), operand, 0);
        wrote(connection);
    }

    @Override
    public long fetch(int pe, ElementAccess type, Action action, long offset, long operand, long expected) {
        Caller caller = CALLERS.get();
        Connection connection;
        long number;
        synchronized (this) {
            fetchInto(pe, type, action, offset, operand, expected, caller.wordBytes, 0);
            connection = Objects.requireNonNull(byPe[pe]);
            number = connection.results.asked();
            flush(); // To all hosts: the caller may be polling for the answer to a put.
        }
        await(connection, number, caller.backoff);
        return caller.word[0];
    }

    @Override
    public synchronized void fetchInto(
            int pe,
            ElementAccess type,
            Action action,
            long offset,
            long operand,
            long expected,
            MemorySegment buffer,
            long at) {
        to(pe).ask(Protocol.record(Protocol.FETCH, type, action, offset), operand, expected, buffer, at, type.bytes);
        added();
    }

    @Override
    public void put(int pe, long offset, MemorySegment buffer, long at, long bytes) {
        for (long done = 0, count; done < bytes; done += count) {
            // Only the heap is sure to stay where it is while UCX reads it.
            boolean bulk = buffer.equals(Memory.ALL) && bytes - done >= Protocol.LEAST_BULK_BYTES;
            count = Math.min(bytes - done, bulk ? Protocol.BULK_BYTES : MOST_INLINE_BYTES);
            synchronized (this) {
                Connection connection = to(pe);
                if (bulk) {
                    connection.putBulk(offset + done, buffer.address() + at + done, count);
                } else {
                    connection.add(Protocol.record(Protocol.PUT, offset + done), buffer, at + done, (int) count);
                }
                wrote(connection);
            }
        }
    }

    @Override
    public void get(int pe, long offset, MemorySegment buffer, long at, long bytes) {
        if (!buffer.isAccessibleBy(flusher) || !buffer.scope().isAlive()) {
            getForThisThread(pe, offset, buffer, at, bytes);
            return;
        }
        for (long done = 0, count; done < bytes; done += count) {
            count = Math.min(bytes - done, Protocol.BULK_BYTES);
            synchronized (this) {
                to(pe).ask(Protocol.record(Protocol.GET, offset + done), count, 0, buffer, at + done, (int) count);
                added();
            }
        }
    }

    @Override
    public synchronized void mirror(int pe, long offset, int bytes) {
        Connection connection = to(pe);
        connection.add(Protocol.record(Protocol.MIRROR, offset), Memory.ALL, offset, bytes);
        connection.confirmsAll = connection.results.asked() + 1;
        added();
    }

    @Override
    public synchronized void wake(int pe, long futex) {
        to(pe).add(Protocol.record(Protocol.WAKE, futex), 0, 0);
        added();
    }

    @Override
    public void flush() {
        if (unsent) {
            synchronized (this) {
                for (Connection connection : open) {
                    connection.flush();
                }
                unsent = false;
            }
        }
    }

    @Override
    public void awaitResults() {
        await(Scope.RESULTS);
    }

    @Override
    public void quiet() {
        await(Scope.WRITES);
        synchronized (this) {
            for (Connection connection : open) {
                connection.results.checkDelivered();
            }
        }
    }

    @Override
    public void drain() {
        await(Scope.ALL);
    }

    /**
     * Sends the batches, and takes in the results that have come. If all is confirmed that {@link #beginSettling} asked
     * for, it tells the launcher. Returns whether anything is still unconfirmed.
     */
    synchronized boolean tick() {
        flush();
        boolean confirmed = true;
        for (Connection connection : open) {
            while (connection.results.answered() < connection.results.asked() && worker.progress()) {
                // Each call may bring only a part.
            }
            connection.checkAlive();
            confirmed &= connection.results.answered() >= connection.confirmsSettling;
        }
        if (confirmed) {
            block.setSettled(settling);
        }
        return unsettled || !confirmed;
    }

    /** Asks every host to confirm all that has been sent, unless an earlier request is still open. */
    synchronized void beginSettling() {
        if (unsettled && block.settled() == settling) {
            for (Connection connection : open) {
                connection.askUpTo(connection.confirmsAll);
                connection.confirmsSettling = connection.results.asked();
                connection.flush();
            }
            settling = block.issued();
            unsettled = false;
        }
    }

    /** Results are written by whichever thread polls, and a confined segment allows only its own. */
    private void getForThisThread(int pe, long offset, MemorySegment buffer, long at, long bytes) {
        MemorySegment part = MemorySegment.ofArray(new byte[(int) Math.min(bytes, 4L * Protocol.BULK_BYTES)]);
        for (long done = 0, count; done < bytes; done += count) {
            count = Math.min(bytes - done, part.byteSize());
            get(pe, offset + done, part, 0, count);
            awaitResults();
            MemorySegment.copy(part, 0, buffer, at + done, count);
        }
    }

    private void wrote(Connection connection) {
        connection.confirmsWrites = connection.results.asked() + 1;
        connection.confirmsAll = connection.confirmsWrites;
        added();
    }

    private void added() {
        if (!unsent) {
            unsent = true;
        }
        if (!unsettled) {
            unsettled = true;
            block.setIssued(block.issued() + 1);
            flusher.rouse();
        }
    }

    /** Asks all hosts before it waits for any. */
    private void await(Scope scope) {
        Caller caller = CALLERS.get();
        Connection[] connections;
        boolean any = false;
        synchronized (this) {
            connections = open;
            if (caller.awaited.length < connections.length) {
                caller.awaited = new long[connections.length];
            }
            for (int i = 0; i < connections.length; i++) {
                Connection connection = connections[i];
                if (scope != Scope.RESULTS) {
                    connection.askUpTo(scope == Scope.ALL ? connection.confirmsAll : connection.confirmsWrites);
                }
                caller.awaited[i] = connection.results.asked();
                any |= connection.results.answered() < caller.awaited[i];
                connection.flush();
            }
            unsent = false;
        }
        for (int i = 0; any && i < connections.length; i++) {
            await(connections[i], caller.awaited[i], caller.backoff);
        }
    }

    /** Taking the lock acquires the results that another thread has delivered. */
    private void await(Connection connection, long number, Backoff backoff) {
        backoff.reset();
        for (boolean sleepy = false; ; ) {
            boolean armed;
            synchronized (this) {
                while (connection.results.answered() < number && worker.progress()) {
                    backoff.reset();
                    sleepy = false;
                }
                if (connection.results.answered() >= number) {
                    return;
                }
                connection.checkAlive();
                armed = sleepy && worker.arm();
            }
            if (armed) {
                worker.sleep(1); // Briefly, since another thread may take the answer that would have ended it.
            }
            sleepy = !backoff.tryYield();
        }
    }

    private Connection to(int pe) {
        Connection connection = byPe[pe];
        return connection != null ? connection : connect(hosts.hostOf(pe));
    }

    private Connection connect(int host) {
        Connection connection =
                new Connection(worker, directory, host, hosts.names().get(host));
        Connection[] more = Arrays.copyOf(open, open.length + 1);
        more[open.length] = connection;
        open = more;
        for (int pe : hosts.pesOn(host)) {
            byPe[pe] = connection;
        }
        return connection;
    }

    private final class FromAgents implements Worker.Listener {
        private final int[] firstPes = new int[hosts.size()];

        FromAgents() {
            Arrays.setAll(firstPes, hosts::firstPeOn);
        }

        @Override
        public void received(long header, long headerBytes, long data, long bytes, long sender) {
            if (Protocol.hasToken(header, headerBytes, directory.token())) {
                of((int) ~Protocol.get(header + Protocol.SENDER))
                        .receive(Protocol.get(header + Protocol.SEQUENCE), data, bytes);
            }
        }

        @Override
        public void failed(int host, String reason) {
            of(host).fail(reason);
        }

        private Connection of(int host) {
            return Objects.requireNonNull(byPe[firstPes[host]]);
        }
    }
}
