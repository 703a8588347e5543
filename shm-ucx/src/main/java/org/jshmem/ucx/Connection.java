package org.jshmem.ucx;

import static org.jshmem.ucx.Ucp.NATIVE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.ShmemException;
import org.jshmem.heap.ThisPe;
import org.jspecify.annotations.Nullable;

/** A PE's stream to one host's agent: the batch that is being filled, and what is owed. The transport's lock guards it. */
final class Connection {
    /** The launcher knows more of a failure, and normally ends the job well within this. */
    private static final Duration LET_THE_LAUNCHER_SPEAK = Duration.ofSeconds(5);

    private static final MemorySegment DISCARDED = Arena.global().allocate(1);

    final Results results = new Results();

    /** The number of the result that will confirm the last write of the program's; and the last message of any kind. */
    long confirmsWrites;

    long confirmsAll;

    /** Likewise for what the launcher is to be told of next. */
    long confirmsSettling;

    private final Worker worker;
    private final Backoff backoff = new Backoff();
    private final long token;
    private final String host;
    private final long endpoint;
    private final long header = Arena.global()
            .allocate(Protocol.HEADER_BYTES + Protocol.BATCH_BYTES, Long.BYTES)
            .address();
    private final long batch = header + Protocol.HEADER_BYTES;
    private int used;
    private long sent;
    private long received;
    private @Nullable String failure;

    Connection(Worker worker, Directory directory, int host, String name) {
        this.worker = worker;
        this.host = name;
        token = directory.token();
        endpoint = worker.connect(directory.agents().get(host), host);
    }

    /** Adds a record's two words, and returns the address of that many more bytes, which the caller fills. */
    long add(long record, long operand, int moreBytes) {
        if (used + Protocol.RECORD_BYTES + moreBytes > Protocol.BATCH_BYTES) {
            flush();
        }
        long at = batch + used;
        Protocol.set(at, record);
        Protocol.set(at + Long.BYTES, operand);
        used += Protocol.RECORD_BYTES + moreBytes;
        return at + Protocol.RECORD_BYTES;
    }

    /** Adds a record with data, which must fit a batch. If the buffer cannot be read, nothing is added. */
    void add(long record, MemorySegment buffer, long at, int bytes) {
        int padded = (int) Protocol.padded(bytes);
        long data = add(record, bytes, padded);
        used -= Protocol.RECORD_BYTES + padded;
        MemorySegment.copy(buffer, at, NATIVE, data, bytes);
        used += Protocol.RECORD_BYTES + padded;
    }

    /** Adds a record that has a result. */
    void ask(long record, long operand, long expected, MemorySegment buffer, long at, int bytes) {
        while (results.isFull()) {
            flush();
            awaitProgress();
        }
        boolean isFetch = Protocol.kindOf(record) == Protocol.FETCH;
        long more = add(record, operand, isFetch ? Long.BYTES : 0);
        if (isFetch) {
            Protocol.set(more, expected);
        }
        results.expect(buffer, at, bytes);
    }

    /** Sees to it that the result with this number has been asked for. Any result confirms all that came before it. */
    void askUpTo(long number) {
        if (results.asked() < number) {
            ask(Protocol.record(Protocol.PING, 0), 0, 0, DISCARDED, 0, 1);
        }
    }

    void flush() {
        if (used > 0) {
            send(0, batch, used);
        }
    }

    /** Puts bytes straight from an address, after the batch. */
    void putBulk(long offset, long address, long bytes) {
        flush();
        send(offset, address, bytes);
    }

    void receive(long sequence, long data, long bytes) {
        if (sequence != received++) {
            throw new IllegalStateException("the answers of host " + host + " have come out of order");
        }
        results.deliver(data, bytes);
    }

    void fail(String reason) {
        failure = reason;
    }

    void checkAlive() {
        if (failure != null) {
            long deadline = System.nanoTime() + LET_THE_LAUNCHER_SPEAK.toNanos();
            while (deadline - System.nanoTime() > 0) {
                LockSupport.parkNanos(deadline - System.nanoTime());
            }
            throw new ShmemException(
                    "PE " + ThisPe.NUMBER + " has lost its connection to host " + host + ": " + failure);
        }
    }

    /** It waits until UCX has taken the bytes, which is what holds back a PE that sends faster than the link. */
    private void send(long offset, long data, long bytes) {
        checkAlive();
        Protocol.writeHeader(header, token, ThisPe.NUMBER, sent, offset);
        long request = worker.send(endpoint, header, data, bytes, true);
        sent++;
        used = 0;
        backoff.reset();
        while (!worker.isDone(request)) {
            awaitProgress();
        }
        checkAlive();
    }

    private void awaitProgress() {
        checkAlive();
        if (worker.progress()) {
            backoff.reset();
        } else if (!backoff.tryYield() && worker.arm()) {
            worker.sleep(1);
        }
    }
}
