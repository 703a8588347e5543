package org.jshmem.ucx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.ShmemException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A listener of the test's own, on loopback, stands for UCX's. No connection carries any data. */
@Timeout(30)
class GateTest {
    private final List<Closeable> sockets = new ArrayList<>();
    private final ServerSocket listener;
    private final List<TcpSocket> listeners;
    private final Gate gate;

    GateTest() throws IOException {
        List<TcpSocket> before = TcpSocket.ofThisProcess();
        listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
        sockets.add(listener);
        listeners = Gate.listenersSince(before);
        gate = new Gate(listeners, _ -> true);
    }

    @AfterEach
    void closeSockets() throws IOException {
        for (Closeable socket : sockets) {
            socket.close();
        }
    }

    @Test
    void theConnectionsThatWereReportedPassAndNothingListensAfterwards() throws IOException {
        List<String> ours = List.of(addressOf(connect()), addressOf(connect()));
        assertThat(Outgoing.ofThisProcess(List.of(new AgentAddress(new byte[0], gate.address()))))
                .extracting(Outgoing::from)
                .containsExactlyInAnyOrderElementsOf(ours);

        gate.close(ours);

        assertThat(TcpSocket.ofThisProcess())
                .filteredOn(
                        socket -> socket.descriptor() == listeners.getFirst().descriptor())
                .singleElement()
                .matches(socket -> !socket.listens());
    }

    @Test
    void oneMoreFromTheSameHostIsNamed() throws IOException {
        String ours = addressOf(connect());
        String other = addressOf(connect());

        assertRefuses(List.of(ours), other);
    }

    @Test
    void aPeExpectsNobody() throws IOException {
        assertRefuses(List.of(), addressOf(connect()));
    }

    @Test
    void aConnectionThatIsAcceptedWhileTheGateClosesIsNamed() throws IOException {
        Socket late = new Socket(listener.getInetAddress(), listener.getLocalPort());
        sockets.add(late);
        Gate closing = new Gate(listeners, _ -> {
            try {
                return sockets.add(listener.accept());
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        });

        assertThatThrownBy(() -> closing.close(List.of())).hasMessageContaining(addressOf(late));
    }

    /** The port may since have become a PE's, and UCX could still read what came before the reset. */
    @Test
    void aConnectionThatHasBeenResetDoesNotPassForAReportedOne() throws IOException {
        Socket socket = connect();
        String address = addressOf(socket);
        socket.setSoLinger(true, 0);
        socket.close();
        InProcessHosts.until(() ->
                TcpSocket.ofThisProcess().stream().anyMatch(each -> each.peer().equals(address) && !each.connected()));

        assertRefuses(List.of(address), address);
    }

    @Test
    void aListenerThatCannotBeFoundOrStoppedEndsTheStart() {
        assertThatThrownBy(() -> Gate.listenersSince(TcpSocket.ofThisProcess())).hasMessageContaining("not found");
        assertThatThrownBy(() -> new Gate(listeners, _ -> false).close(List.of()))
                .hasMessageContaining("does not let go");
    }

    private void assertRefuses(List<String> expected, String stranger) {
        assertThatThrownBy(() -> gate.close(expected))
                .isInstanceOf(ShmemException.class)
                .hasMessageContaining("did not make has come from " + stranger + " to " + gate.address());
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket(listener.getInetAddress(), listener.getLocalPort());
        sockets.add(socket);
        sockets.add(listener.accept());
        return socket;
    }

    private static String addressOf(Socket socket) {
        return socket.getLocalAddress().getHostAddress() + ":" + socket.getLocalPort();
    }
}
