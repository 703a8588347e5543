package org.jshmem.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.ShmemException;

/**
 * A TCP socket of this process. Addresses are written as {@code 10.0.0.1:4000}.
 *
 * @param peer empty if the socket has never been connected
 * @param connected false once the connection has been reset, although what came before can still be read
 */
record TcpSocket(int descriptor, String local, String peer, boolean listens, boolean connected) {
    // Linux has these numbers on both x86-64 and AArch64.
    private static final int AF_INET = 2;
    private static final int IPPROTO_TCP = 6;
    private static final int AF_INET6 = 10;
    private static final int SOL_SOCKET = 1;
    private static final int SO_PEERNAME = 28;
    private static final int SO_ACCEPTCONN = 30;
    private static final int SO_PROTOCOL = 38;
    private static final int SHUT_RDWR = 2;
    private static final int SOCKADDR_STORAGE_BYTES = 128;

    /** Asks each descriptor, because {@code /proc/net/tcp} leaves out a connection that has been reset. */
    static List<TcpSocket> ofThisProcess() {
        String[] descriptors = new File("/proc/self/fd").list();
        if (descriptors == null) {
            throw new ShmemException("/proc/self/fd cannot be listed: raise the limit on open files (ulimit -n)");
        }
        List<TcpSocket> sockets = new ArrayList<>();
        try (Arena arena = Arena.ofConfined()) {
            Query query = new Query(arena.allocate(SOCKADDR_STORAGE_BYTES, Long.BYTES), arena.allocate(JAVA_INT));
            for (String name : descriptors) {
                int descriptor = Integer.parseInt(name);
                if (query.intOption(descriptor, SO_PROTOCOL) == IPPROTO_TCP) {
                    query.describe(descriptor, sockets);
                }
            }
        }
        return sockets;
    }

    /** Ends the listening, and resets the connections that nobody has accepted. The descriptor's number stays taken. */
    void shutDown() {
        Ucp.call(Ucp.findInC("shutdown"), descriptor, SHUT_RDWR, 0);
    }

    /** Room for what the kernel answers, and for the length of the answer. */
    private record Query(MemorySegment value, MemorySegment length) {
        private static final MemorySegment GET_OPTION = Ucp.findInC("getsockopt");

        void describe(int descriptor, List<TcpSocket> sockets) {
            int family = askName("getsockname", descriptor) ? value.get(JAVA_SHORT, 0) : 0;
            if (family == AF_INET || family == AF_INET6) {
                String local = address();
                // Unlike getpeername, this option still names the peer after a reset.
                String peer = askOption(descriptor, SO_PEERNAME, length.get(JAVA_INT, 0)) ? address() : "";
                boolean listens = intOption(descriptor, SO_ACCEPTCONN) == 1;
                sockets.add(new TcpSocket(descriptor, local, peer, listens, askName("getpeername", descriptor)));
            }
        }

        /** Returns -1 if the descriptor is no socket. */
        int intOption(int descriptor, int option) {
            return askOption(descriptor, option, Integer.BYTES) ? value.get(JAVA_INT, 0) : -1;
        }

        private boolean askOption(int descriptor, int option, int bytes) {
            length.set(JAVA_INT, 0, bytes);
            long result = Ucp.call(GET_OPTION, descriptor, SOL_SOCKET, option, value.address(), length.address(), 0, 0);
            return (int) result == 0;
        }

        private boolean askName(String function, int descriptor) {
            length.set(JAVA_INT, 0, SOCKADDR_STORAGE_BYTES);
            return (int) Ucp.call(Ucp.findInC(function), descriptor, value.address(), length.address()) == 0;
        }

        /** Reads a {@code sockaddr_in} or a {@code sockaddr_in6}. */
        private String address() {
            int port = Short.toUnsignedInt(Short.reverseBytes(value.get(JAVA_SHORT, 2)));
            MemorySegment host = value.get(JAVA_SHORT, 0) == AF_INET ? value.asSlice(4, 4) : value.asSlice(8, 16);
            try {
                String text = InetAddress.getByAddress(host.toArray(JAVA_BYTE)).getHostAddress();
                return (text.contains(":") ? "[" + text + "]" : text) + ":" + port;
            } catch (UnknownHostException wrongLength) {
                throw new AssertionError(wrongLength);
            }
        }
    }
}
