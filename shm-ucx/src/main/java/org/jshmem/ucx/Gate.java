package org.jshmem.ucx;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import org.jshmem.ShmemException;

/** The sockets on which a worker listens. Closing them accounts for every connection that they have accepted. */
final class Gate {
    /*
     * UCX's TCP transport authenticates nobody, and has a put of its own that reaches the whole process. So the worker
     * must read only from the job's own processes. UCX's own thread accepts connections at any time, but a socket is
     * read only during progress, and nobody progresses before every gate of the job is closed.
     *
     * Each process tells the launchers from which address and port it has connected. No two live connections to one
     * listener share those, so a live socket with that peer is that process's. A socket that has been reset proves
     * nothing, since its port may have been used again.
     */

    /** The job's connections have all been made by then, so UCX only has to accept them. */
    private static final Duration TIME_TO_ACCEPT = Duration.ofSeconds(5);

    private static final long PAUSE_NANOS = 1_000_000;

    private final List<TcpSocket> listeners;
    private final IntPredicate stopAccepting;

    /**
     * Takes charge of listening sockets.
     *
     * @param stopAccepting as {@link Ucp#stopAccepting}
     */
    Gate(List<TcpSocket> listeners, IntPredicate stopAccepting) {
        this.listeners = listeners;
        this.stopAccepting = stopAccepting;
    }

    /** The listening sockets that are not in the list. There must be one, or the gate would guard nothing. */
    static List<TcpSocket> listenersSince(List<TcpSocket> before) {
        List<TcpSocket> listeners = new ArrayList<>();
        for (TcpSocket socket : TcpSocket.ofThisProcess()) {
            if (socket.listens() && !before.contains(socket)) {
                listeners.add(socket);
            }
        }
        if (listeners.isEmpty()) {
            throw new ShmemException("its TCP port was not found, so its connections cannot be checked");
        }
        return listeners;
    }

    /** Where other processes connect; empty over RDMA. */
    String address() {
        return listeners.isEmpty() ? "" : listeners.getFirst().local();
    }

    /**
     * Waits until the job's connections have been accepted, and stops listening for good.
     *
     * @param expected the address and port from which each of the job's connections comes
     * @throws ShmemException if there is another connection, or one is missing. Nobody may progress the worker then
     */
    void close(Collection<String> expected) {
        long deadline = System.nanoTime() + TIME_TO_ACCEPT.toNanos();
        while (!expected.isEmpty() && !missing(listeners, expected).isEmpty() && deadline - System.nanoTime() > 0) {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        List<TcpSocket> closed = new ArrayList<>();
        for (TcpSocket listener : listeners) {
            // A Java agent's thread may have opened a listener at the same moment as UCX.
            if (stopAccepting.test(listener.descriptor())) {
                listener.shutDown();
                closed.add(listener);
            }
        }
        if (closed.isEmpty() && !listeners.isEmpty()) {
            throw new ShmemException(
                    "this UCX does not let go of its port " + address() + ": use release 1.13 or 1.20");
        }
        List<String> missing = missing(closed, expected); // Only this look is final: nothing more can be accepted.
        if (!missing.isEmpty()) {
            throw new ShmemException("the job's connection from " + missing.getFirst() + " has not arrived at "
                    + address() + ": raise the limit on open files (ulimit -n), and let no proxy take the connections");
        }
    }

    /** Returns the expected peers that have no socket yet. Throws if a socket has any other peer. */
    private static List<String> missing(List<TcpSocket> listeners, Collection<String> expected) {
        List<String> missing = new ArrayList<>(expected);
        for (TcpSocket socket : TcpSocket.ofThisProcess()) {
            for (TcpSocket listener : listeners) {
                boolean accepted =
                        socket.local().equals(listener.local()) && socket.descriptor() != listener.descriptor();
                if (accepted && !(socket.connected() && missing.remove(socket.peer()))) {
                    throw new ShmemException("a connection that the job did not make has come from " + socket.peer()
                            + " to " + socket.local() + ". Nothing was read from it, and the program has not run."
                            + " Find out what made it, and start again. If that is a router's address, give --network"
                            + " a device on which the hosts reach each other without NAT");
                }
            }
        }
        return missing;
    }
}
