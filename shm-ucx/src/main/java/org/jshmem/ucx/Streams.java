package org.jshmem.ucx;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.ShmemException;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.PeBlock;
import org.jspecify.annotations.Nullable;

/**
 * A PE's {@link Connection} to each other host, and the steps that threads take on them. Each step holds the lock, and
 * none waits. The PE's block tells the host's launcher how much has been confirmed.
 *
 * <p>An {@link Error} in a step breaks the lock before the step lets go of it, so no thread sees a half-made change.
 */
final class Streams implements Worker.Listener {
    /** Which earlier calls a wait is for. */
    enum Scope {
        WRITES,
        ALL
    }

    /** Each poll may bring only a part of what has come, but a holder of the lock must not go on for long. */
    private static final int MOST_POLLS = 16;

    final WorkerLock lock = new WorkerLock();
    final Connection[] all;

    private final Worker worker;
    private final long token;
    private final PeBlock block;
    private final Duration patience;
    private final Runnable rouseFlusher;
    private final @Nullable Connection[] byHost;

    /** Whether a batch may hold something. Volatile, so that {@link #flush} need not take the lock to find out. */
    private volatile boolean unsent;

    /** Whether anything has been added since the last {@link #beginSettling}. */
    private boolean unsettled;

    /** The block's count of what is issued, as it was at the last {@link #beginSettling}. */
    private long settling;

    /** Whether a waiting thread has polled since the last tick. The flusher then leaves the results to that thread. */
    private boolean polled;

    /** A copy of the block's word. */
    private boolean writesPending;

    /** Once the JVM is shutting down, every call is confirmed before it returns, and so is never pending. */
    private volatile boolean exiting;

    Streams(ConnectedPe pe, Runnable rouseFlusher) {
        this.rouseFlusher = rouseFlusher;
        worker = pe.worker();
        token = pe.token();
        patience = pe.patience();
        block = pe.job().pe(pe.number());
        HostMap hosts = pe.job().hosts().orElseThrow();
        byHost = new Connection[hosts.size()];
        List<Connection> connections = new ArrayList<>();
        for (int host = 0; host < hosts.size(); host++) {
            if (host != hosts.hostOf(pe.number())) {
                String name = hosts.names().get(host);
                connections.add(new Connection(worker, pe.endpoints()[host], token, pe.number(), name));
                byHost[host] = connections.getLast();
            }
        }
        all = connections.toArray(new Connection[0]);
    }

    /** Null for this PE's own host. */
    @Nullable
    Connection to(int host) {
        return byHost[host];
    }

    /** As {@link Connection#tryContinueRun}, but also false if the lock is not free. */
    boolean tryContinueRun(Connection connection, long record, long operand) {
        if (!lock.tryAcquire()) {
            return false;
        }
        try {
            return connection.tryContinueRun(record, operand);
        } catch (Error e) {
            lock.broken = e;
            throw e;
        } finally {
            lock.release();
        }
    }

    /** As {@link Connection#tryAdd}. */
    long tryAdd(
            Connection connection,
            long record,
            long operand,
            long expected,
            MemorySegment segment,
            long at,
            int bytes) {
        lock.acquire();
        try {
            long number = connection.tryAdd(record, operand, expected, segment, at, bytes);
            noteRecord(!connection.results.has(connection.confirmsWrites));
            boolean mayRun = Protocol.kindOf(record) == Protocol.UPDATE && !Protocol.isPost(record);
            if (mayRun && number != Connection.NO_ROOM && !exiting) {
                connection.beginRun();
            }
            return number;
        } catch (Error e) {
            lock.broken = e;
            throw e;
        } finally {
            lock.release();
        }
    }

    /** Sends every batch, as far as the links take them now. The flusher sends the rest. */
    void flush() {
        if (unsent) {
            lock.acquire();
            try {
                flushAll();
            } catch (RuntimeException | Error e) {
                lock.broken = e;
                throw e;
            } finally {
                lock.release();
            }
        }
    }

    /** Asks every host to confirm the calls of a scope, and notes for each connection which result that will be. */
    void askAll(Scope scope, long[] awaited) {
        lock.acquire();
        try {
            for (int i = 0; i < all.length; i++) {
                all[i].askUpTo(scope == Scope.ALL ? all[i].confirmsAll : all[i].confirmsWrites);
                awaited[i] = all[i].results.asked();
            }
            flushAll();
        } catch (RuntimeException | Error e) {
            lock.broken = e;
            throw e;
        } finally {
            lock.release();
        }
    }

    /**
     * Polls once for a thread that waits for a connection, and pauses if there was nothing.
     *
     * @param purpose as for {@link Waiter#pause}
     * @throws ShmemException if the connection has failed
     */
    void poll(Connection connection, Waiter waiter, String purpose) {
        checkAlive(connection);
        waiter.beforePoll();
        boolean any;
        boolean armed;
        lock.acquire();
        try {
            polled = true;
            any = worker.progress();
            any |= connection.advance();
            armed = !any && waiter.isSleepy() && worker.arm();
        } catch (RuntimeException | Error e) {
            lock.broken = e;
            throw e;
        } finally {
            lock.release();
        }
        if (any) {
            waiter.noteProgress();
        } else {
            waiter.pause(armed, connection.hostName, purpose);
        }
    }

    /** Whether a result has found its buffer's arena closed, since the last call. */
    boolean takeUndelivered() {
        boolean any = false;
        for (Connection connection : all) {
            any |= connection.results.takeUndelivered();
        }
        return any;
    }

    /**
     * For the flusher: sends the batches, and takes in the results that have come. If all is confirmed that
     * {@link #beginSettling} asked for, it tells the launcher.
     *
     * @param insist whether to wait for the lock
     * @return whether anything may still be unconfirmed
     * @throws ShmemException if a connection has failed with calls unconfirmed
     */
    boolean tick(boolean insist) {
        if (insist) {
            lock.acquire();
        } else if (!lock.tryAcquire()) {
            return true;
        }
        Connection lost = null;
        boolean open;
        try {
            flushAll();
            boolean confirmed = true;
            for (Connection connection : all) {
                Results results = connection.results;
                for (int polls = 0;
                        !polled && polls < MOST_POLLS && !results.has(results.asked()) && worker.progress(); ) {
                    polls++;
                }
                confirmed &= results.has(connection.confirmsSettling);
                lost = connection.failure() != null && !results.has(connection.confirmsAll) ? connection : lost;
            }
            if (confirmed) {
                block.setSettled(settling);
            }
            polled = false;
            open = unsettled || !confirmed;
        } catch (RuntimeException | Error e) {
            lock.broken = e;
            throw e;
        } finally {
            lock.release();
        }
        if (lost != null) {
            checkAlive(lost);
        }
        return open;
    }

    /** For the flusher: asks every host to confirm all that has been sent, unless an earlier request is still open. */
    void beginSettling() {
        lock.acquire();
        try {
            if (unsettled && block.settled() == settling) {
                for (Connection connection : all) {
                    connection.askUpTo(connection.confirmsAll);
                    connection.confirmsSettling = connection.results.asked();
                }
                flushAll();
                settling = block.issued();
                unsettled = false;
            }
        } catch (RuntimeException | Error e) {
            lock.broken = e;
            throw e;
        } finally {
            lock.release();
        }
    }

    /** A call that takes the lock after the next {@link #askAll} sees this, and that one confirms every earlier call. */
    void beginExit() {
        exiting = true;
    }

    boolean isExiting() {
        return exiting;
    }

    /** All that was added before {@link #beginExit} has been confirmed. */
    void endExit() {
        block.setWritesPending(false);
    }

    @Override
    public void received(long header, long headerBytes, long data, long bytes, long sender) {
        Connection connection = Protocol.hasToken(header, headerBytes, token)
                ? byHost[(int) ~Protocol.get(header + Protocol.SENDER)]
                : null;
        if (connection != null) {
            connection.receive(Protocol.get(header + Protocol.SEQUENCE), data, bytes);
            if (writesPending && areWritesConfirmed()) {
                writesPending = false;
                block.setWritesPending(false);
            }
        }
    }

    @Override
    public void failed(int host, String reason) {
        Connection connection = byHost[host];
        if (connection != null) {
            connection.fail(reason);
        }
    }

    private boolean areWritesConfirmed() {
        for (Connection connection : all) {
            if (!connection.results.has(connection.confirmsWrites)) {
                return false;
            }
        }
        return true;
    }

    private void noteRecord(boolean unconfirmedWrite) {
        if (!unsent) {
            unsent = true;
        }
        if (unconfirmedWrite && !writesPending && !exiting) {
            writesPending = true;
            block.setWritesPending(true);
        }
        if (!unsettled) {
            unsettled = true;
            block.setIssued(block.issued() + 1);
            rouseFlusher.run();
        }
    }

    private void flushAll() {
        boolean behind;
        int polls = 0;
        do {
            behind = false;
            for (Connection connection : all) {
                behind |= !connection.flush();
            }
            if (behind && polls == 0) {
                Waiter.requireStackForPoll();
            }
        } while (behind && polls++ < MOST_POLLS && worker.progress());
        if (unsent != behind) {
            unsent = behind;
        }
    }

    private void checkAlive(Connection connection) {
        String failure = connection.failure();
        if (failure != null) {
            long deadline = System.nanoTime() + patience.toNanos();
            while (deadline - System.nanoTime() > 0) {
                LockSupport.parkNanos(deadline - System.nanoTime());
            }
            throw new ShmemException("this PE has lost its connection to host " + connection.hostName + ": " + failure);
        }
    }
}
