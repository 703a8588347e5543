package org.jshmem.ucx;

import static org.jshmem.ucx.Ucp.NATIVE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An agent's answers and heartbeats. Sending never waits, or one PE that does not read would hold up all the others. */
final class Answers {
    /** A header, and room for data unless that is sent from the heap. */
    private static final class Buffer {
        final long header;
        final Deque<Buffer> pool;
        long request;

        Buffer(long dataBytes, Deque<Buffer> pool) {
            header = Arena.global()
                    .allocate(Protocol.HEADER_BYTES + dataBytes + Long.BYTES, Long.BYTES)
                    .address();
            this.pool = pool;
        }
    }

    private final Worker worker;
    private final long token;
    private final int host;
    private final long[] sequences;
    private final Deque<Buffer> freeBatches = new ArrayDeque<>();
    private final Deque<Buffer> freeHeaders = new ArrayDeque<>();
    private final List<Buffer> inUse = new ArrayList<>();
    private @Nullable Buffer batch;
    private int used;
    private int pe;
    private long endpoint;

    Answers(Worker worker, long token, int host, int pes) {
        this.worker = worker;
        this.token = token;
        this.host = host;
        sequences = new long[pes];
    }

    /** Names the PE that the next answers go to, until {@link #flush}. */
    void begin(int pe, long endpoint) {
        this.pe = pe;
        this.endpoint = endpoint;
    }

    /** Answers with the low bytes of a value. The whole word is written, for which a buffer has room to spare. */
    void add(long value, int bytes) {
        Protocol.set(reserve(bytes), value);
    }

    /** Answers with bytes of the file. UCX may read a long range later, which only a pending get could notice. */
    void addFrom(long address, int bytes) {
        if (bytes < Protocol.LEAST_BULK_BYTES) {
            MemorySegment.copy(NATIVE, address, NATIVE, reserve(bytes), bytes);
            return;
        }
        flush();
        send(take(freeHeaders, 0), address, bytes);
    }

    void flush() {
        if (batch != null) {
            send(batch, batch.header + Protocol.HEADER_BYTES, used);
            batch = null;
        }
    }

    void sendHeartbeat(long agent, boolean wantsEcho) {
        Buffer buffer = take(freeHeaders, 0);
        Protocol.writeHeader(buffer.header, token, ~host, 0, 0);
        start(agent, buffer, 0, 0, wantsEcho);
    }

    /** Takes back the buffers that UCX has finished with. */
    void reclaim() {
        for (int i = inUse.size() - 1; i >= 0; i--) {
            Buffer buffer = inUse.get(i);
            if (isDone(buffer)) {
                buffer.pool.push(inUse.remove(i));
            }
        }
    }

    private long reserve(int bytes) {
        if (used + bytes > Protocol.BATCH_BYTES) {
            flush();
        }
        if (batch == null) {
            batch = take(freeBatches, Protocol.BATCH_BYTES);
            used = 0;
        }
        used += bytes;
        return batch.header + Protocol.HEADER_BYTES + used - bytes;
    }

    private static Buffer take(Deque<Buffer> pool, long dataBytes) {
        return pool.isEmpty() ? new Buffer(dataBytes, pool) : pool.pop();
    }

    private void send(Buffer buffer, long data, long bytes) {
        if (endpoint == 0) {
            throw new IllegalArgumentException("it asks for results, but names no endpoint for them");
        }
        Protocol.writeHeader(buffer.header, token, ~host, sequences[pe]++, 0);
        start(endpoint, buffer, data, bytes, false);
    }

    private void start(long to, Buffer buffer, long data, long bytes, boolean wantsAnswer) {
        buffer.request = Worker.DONE;
        try {
            buffer.request = worker.send(to, buffer.header, data, bytes, wantsAnswer);
        } catch (Worker.SendException e) {
            requireDisconnection(e);
        }
        if (buffer.request == Worker.DONE) {
            buffer.pool.push(buffer);
        } else {
            inUse.add(buffer);
        }
    }

    private boolean isDone(Buffer buffer) {
        try {
            return worker.isDone(buffer.request);
        } catch (Worker.SendException e) {
            requireDisconnection(e);
            return true;
        }
    }

    /** A PE that is disconnected has exited, or notices. After any other failure it would wait for ever. */
    private static void requireDisconnection(Worker.SendException failure) {
        if (!failure.disconnected) {
            throw new IllegalStateException("it cannot send an answer: " + failure.getMessage(), failure);
        }
    }
}
