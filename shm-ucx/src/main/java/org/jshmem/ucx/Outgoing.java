package org.jshmem.ucx;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * A TCP connection that a process of the job has made to an agent.
 *
 * @param host the agent's
 * @param from the address and port of the connection's first end
 */
public record Outgoing(int host, String from) implements Serializable {
    /** The connections from this process to the agents, which are in the order of their hosts. */
    static List<Outgoing> ofThisProcess(List<AgentAddress> agents) {
        List<Outgoing> all = new ArrayList<>();
        for (TcpSocket socket : TcpSocket.ofThisProcess()) {
            for (int host = 0; host < agents.size(); host++) {
                if (socket.connected() && socket.peer().equals(agents.get(host).listener())) {
                    all.add(new Outgoing(host, socket.local()));
                }
            }
        }
        return all;
    }
}
