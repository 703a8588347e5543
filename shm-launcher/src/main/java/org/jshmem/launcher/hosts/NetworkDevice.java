package org.jshmem.launcher.hosts;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jshmem.launcher.exit.StartException;
import org.jspecify.annotations.Nullable;

/** Chooses the one device on which a host's part of the job listens and sends. */
final class NetworkDevice {
    /** Any will do, since nothing is sent. */
    private static final int PORT = 9;

    private NetworkDevice() {}

    /** Takes the one that the user has named, or else the one that leads to the other hosts. */
    static String choose(@Nullable String named, List<String> otherHosts) {
        if (named != null && named.contains(":")) {
            return named; // An RDMA device and its port, which only UCX knows.
        }
        List<String> usable = usable();
        if (named != null && !usable.contains(named)) {
            throw new StartException(
                    "it has no network device '" + named + "' that is up: give --network one of " + usable);
        }
        if (named != null || usable.size() == 1) {
            return named != null ? named : usable.getFirst();
        }
        for (String host : otherHosts) {
            String device = routeTo(host.substring(host.indexOf('@') + 1));
            if (device != null && usable.contains(device)) {
                return device;
            }
        }
        throw new StartException("it finds no route to " + String.join(" or ", otherHosts)
                + ": give --network the device that leads there, one of " + usable);
    }

    private static List<String> usable() {
        try {
            List<String> names = new ArrayList<>();
            for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                if (device.isUp()
                        && !device.isLoopback()
                        && device.getInetAddresses().hasMoreElements()) {
                    names.add(device.getName());
                }
            }
            return names;
        } catch (SocketException none) {
            return List.of();
        }
    }

    /** Connecting a datagram socket makes the kernel choose the route, and sends nothing. */
    private static @Nullable String routeTo(String host) {
        try (DatagramSocket socket = new DatagramSocket(null)) {
            InetAddress[] addresses = InetAddress.getAllByName(host);
            socket.connect(new InetSocketAddress(addresses[0], PORT));
            NetworkInterface device = NetworkInterface.getByInetAddress(socket.getLocalAddress());
            return device == null ? null : device.getName();
        } catch (IOException e) {
            return null; // Only the remote shell may know that name.
        }
    }
}
