package org.jshmem.launcher.hosts;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.ucx.Outgoing;

/**
 * Accounts for every connection of a job, before any process reads from one. The accounts travel over the remote
 * shell's channels, which a stranger cannot reach.
 *
 * <ol>
 *   <li>Every PE and agent connects, and each host reports from which ports.
 *   <li>Each agent is told whom to expect. It stops listening, and ends the start if it holds any other connection.
 *   <li>When all have done so, the agents serve and the program runs.
 * </ol>
 */
final class Admission {
    private final List<Channel> hosts;
    private final List<Outgoing> connections = new ArrayList<>();
    private int connected;
    private int admitted;

    Admission(List<Channel> hosts) {
        this.hosts = hosts;
    }

    /** One more host has made its connections. */
    void noteConnected(List<Outgoing> ofHost) {
        connections.addAll(ofHost);
        if (++connected == hosts.size()) {
            for (int host = 0; host < hosts.size(); host++) {
                hosts.get(host).send(new HostMessage.Admit(expectedAt(host)));
            }
        }
    }

    /** One more host has stopped listening. */
    void noteAdmitted() {
        if (++admitted == hosts.size()) {
            hosts.forEach(host -> host.send(new HostMessage.Serve()));
        }
    }

    private List<String> expectedAt(int host) {
        return connections.stream()
                .filter(connection -> connection.host() == host)
                .map(Outgoing::from)
                .toList();
    }
}
