package org.jshmem.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.jshmem.ucx.Ucp.NATIVE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for UCX between the threads of one JVM. An endpoint is a worker's number. As with UCX, a message that cannot
 * go at once is read from its buffers later, and two threads at a time in one worker are a fault.
 */
final class InProcessWorker implements Worker {
    /** The endpoints that take nothing for now. */
    final Set<Long> stalled = ConcurrentHashMap.newKeySet();

    /** Whether the next message has to wait for a later poll, though its endpoint is not stalled. */
    volatile BooleanSupplier delays = () -> false;

    /** What every send ends with: at once, or if it had to wait, when it is tested. */
    volatile @Nullable SendException sendFailure;

    /** What the next poll that has a message throws, in place of handing the message on. */
    volatile @Nullable Error nextError;

    @SuppressWarnings("ArrayRecordComponent") // Letters are never compared.
    private record Letter(byte[] header, byte[] data, long sender) {}

    private record Send(long endpoint, long header, long data, long bytes, boolean wantsAnswer) {}

    private final long number;
    private final Map<Long, InProcessWorker> network;
    private final Queue<Letter> inbox = new ConcurrentLinkedQueue<>();
    private final Semaphore doorbell = new Semaphore(0);
    private final Map<Long, Queue<Long>> queues = new HashMap<>();
    private final Map<Long, Send> waiting = new HashMap<>();
    private final AtomicBoolean inUse = new AtomicBoolean();
    private volatile boolean closed;
    private @Nullable Listener listener;
    private long requests;

    InProcessWorker(long number, Map<Long, InProcessWorker> network) {
        this.number = number;
        this.network = network;
        network.put(number, this);
    }

    /** Ends the thread that polls next, by an exception. */
    void close() {
        closed = true;
        doorbell.release();
    }

    @Override
    public void setListener(Listener listener) {
        this.listener = listener;
    }

    @Override
    public long send(long endpoint, long header, long data, long bytes, boolean wantsAnswer) throws SendException {
        throwIfFailing();
        Send send = new Send(endpoint, header, data, bytes, wantsAnswer);
        Queue<Long> queue = queues.computeIfAbsent(endpoint, _ -> new ArrayDeque<>());
        if (queue.isEmpty() && !stalled.contains(endpoint) && !delays.getAsBoolean()) {
            transmit(send);
            return DONE;
        }
        waiting.put(++requests, send);
        queue.add(requests);
        return requests;
    }

    @Override
    public boolean isDone(long request) throws SendException {
        if (request != DONE) {
            throwIfFailing();
        }
        return !waiting.containsKey(request);
    }

    @Override
    public boolean progress() {
        if (closed || inUse.getAndSet(true)) {
            throw new IllegalStateException(closed ? "closed" : "two threads are in one worker");
        }
        try {
            boolean any = false;
            for (Map.Entry<Long, Queue<Long>> queue : queues.entrySet()) {
                if (!queue.getValue().isEmpty() && !stalled.contains(queue.getKey())) {
                    transmit(Objects.requireNonNull(
                            waiting.remove(queue.getValue().remove())));
                    any = true;
                }
            }
            Letter letter = inbox.poll();
            if (letter != null) {
                handOn(letter);
            }
            return any || letter != null;
        } finally {
            inUse.set(false);
        }
    }

    @Override
    public boolean arm() {
        doorbell.drainPermits();
        return inbox.isEmpty() && !closed && (waiting.isEmpty() || !stalled.isEmpty());
    }

    @Override
    @SuppressWarnings("ReturnValueIgnored") // The caller polls again.
    public void sleep(int millis) {
        try {
            doorbell.tryAcquire(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void throwIfFailing() throws SendException {
        SendException failure = sendFailure;
        if (failure != null) {
            throw failure;
        }
    }

    private void transmit(Send send) {
        InProcessWorker target = Objects.requireNonNull(network.get(send.endpoint));
        target.inbox.add(new Letter(
                NATIVE.asSlice(send.header, Protocol.HEADER_BYTES).toArray(JAVA_BYTE),
                NATIVE.asSlice(send.data, send.bytes).toArray(JAVA_BYTE),
                send.wantsAnswer ? number : 0));
        target.doorbell.release();
    }

    private void handOn(Letter letter) {
        Error error = nextError;
        if (error != null) {
            nextError = null;
            throw error;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment header = arena.allocateFrom(JAVA_BYTE, letter.header);
            MemorySegment data = arena.allocateFrom(JAVA_BYTE, letter.data);
            Objects.requireNonNull(listener)
                    .received(header.address(), header.byteSize(), data.address(), data.byteSize(), letter.sender);
        }
    }
}
