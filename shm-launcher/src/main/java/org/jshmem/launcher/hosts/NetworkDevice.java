package org.jshmem.launcher.hosts;

import java.io.File;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.ucx.UcxSettings;
import org.jspecify.annotations.Nullable;

/**
 * The one device on which a host's part of the job listens and sends.
 *
 * @param note what the user has to be told of the choice; null if nothing
 */
record NetworkDevice(String name, @Nullable String note) {
    static final String VARIABLE = "UCX_NET_DEVICES";

    /** Any will do, since nothing is sent. */
    private static final int PORT = 9;

    /** Addresses only guide the choice, so a name server that does not answer must not hold up the start. */
    private static final long LOOK_UP_MILLIS = 2000;

    /**
     * Takes the device that the user has named, or else the one that leads to the other hosts.
     *
     * @param wish the value of {@link #VARIABLE}; empty if it is not set
     */
    static NetworkDevice choose(HostMessage.Plan plan, String wish) {
        List<String> usable = usable();
        String setting = VARIABLE + "=" + wish;
        String named = plan.network();
        if (named != null) {
            requireDevice(named, usable);
            return new NetworkDevice(
                    named, allows(wish, named) ? null : "--network " + named + " overrules " + setting);
        }
        // RDMA has no check of connections, so only the option chooses it.
        if (List.of(wish.split(",", -1)).stream().allMatch(UcxSettings::isRdma) && !wish.startsWith("^")) {
            String device = leadingToOthers(plan, usable);
            return new NetworkDevice(
                    device,
                    "the job uses TCP on " + device + ", and not " + setting
                            + ": give --network an RDMA device to use that, or unset the variable");
        }
        List<String> allowed =
                usable.stream().filter(name -> allows(wish, name)).toList();
        if (allowed.isEmpty() && !usable.isEmpty()) {
            throw new StartException(setting + " allows none of its network devices that are up: unset the variable,"
                    + " or give --network one of " + usable);
        }
        return new NetworkDevice(leadingToOthers(plan, allowed), null);
    }

    /** For the job's launcher: each host's address as this host knows it, or an empty text. */
    static List<String> lookUp(List<String> hosts) {
        List<CompletableFuture<String>> lookUps = hosts.stream()
                .map(host -> CompletableFuture.supplyAsync(
                                () -> addressOf(host),
                                task -> Thread.ofPlatform()
                                        .name("jshmem-look-up")
                                        .daemon()
                                        .start(task))
                        .completeOnTimeout("", LOOK_UP_MILLIS, TimeUnit.MILLISECONDS))
                .toList();
        return lookUps.stream().map(CompletableFuture::join).toList();
    }

    /** UCX's form: {@code all}, a list, or {@code ^} and the list of those to leave out. */
    private static boolean allows(String wish, String device) {
        if (wish.isEmpty() || wish.equals("all")) {
            return true;
        }
        boolean excludes = wish.startsWith("^");
        return List.of(wish.substring(excludes ? 1 : 0).split(",", -1)).contains(device) != excludes;
    }

    private static void requireDevice(String named, List<String> usable) {
        if (UcxSettings.isRdma(named)) {
            if (!new File("/sys/class/infiniband", named.substring(0, named.indexOf(':'))).exists()) {
                throw new StartException("it has no RDMA device '" + named + "'. If that names a device's second"
                        + " address: UCX uses only the first. Give --network one of " + usable);
            }
        } else if (!usable.contains(named)) {
            throw new StartException(
                    "it has no network device '" + named + "' that is up: give --network one of " + usable);
        }
    }

    private static String leadingToOthers(HostMessage.Plan plan, List<String> devices) {
        if (devices.size() == 1) {
            return devices.getFirst();
        }
        List<String> others = new ArrayList<>(plan.hosts().names());
        others.remove(plan.host());
        List<String> addresses = new ArrayList<>(plan.addresses());
        // A worker often cannot resolve the head's name. The head then reaches it by the device with this address.
        String own = addresses.remove(plan.host());
        String device = firstRoute(addresses, devices);
        if (device == null) {
            device = firstRoute(lookUp(others), devices);
        }
        if (device == null) {
            device = firstRoute(List.of(own), devices);
        }
        if (device == null) {
            throw new StartException("it finds no route to " + String.join(" or ", others)
                    + ": give --network the device that leads there, one of " + devices);
        }
        return device;
    }

    /** UCX passes over a device whose only address is IPv6's link-local one, such as a bridge's port. */
    private static List<String> usable() {
        try {
            List<String> names = new ArrayList<>();
            for (NetworkInterface device : NetworkInterface.networkInterfaces().toList()) {
                if (device.isUp()
                        && !device.isLoopback()
                        && device.inetAddresses().anyMatch(a -> a instanceof Inet4Address || !a.isLinkLocalAddress())) {
                    names.add(device.getName());
                }
            }
            return names;
        } catch (SocketException none) {
            return List.of();
        }
    }

    /** Debian gives a host's own name a loopback address, which says nothing of the way to that host. */
    private static String addressOf(String host) {
        try {
            for (InetAddress address : InetAddress.getAllByName(host.substring(host.indexOf('@') + 1))) {
                if (!address.isLoopbackAddress()) {
                    return address.getHostAddress();
                }
            }
        } catch (UnknownHostException e) {
            // Only the remote shell may know that name.
        }
        return "";
    }

    private static @Nullable String firstRoute(List<String> addresses, List<String> devices) {
        for (String address : addresses) {
            String device = address.isEmpty() ? null : routeTo(address);
            if (device != null && devices.contains(device)) {
                return device;
            }
        }
        return null;
    }

    /** Connecting a datagram socket makes the kernel choose the route and the source address, and sends nothing. */
    private static @Nullable String routeTo(String address) {
        try (DatagramSocket socket = new DatagramSocket(null)) {
            socket.connect(new InetSocketAddress(address, PORT));
            NetworkInterface device = NetworkInterface.getByInetAddress(socket.getLocalAddress());
            return device == null ? null : device.getName().replaceFirst(":.*", ""); // Without an address's label.
        } catch (IOException noRoute) {
            return null;
        }
    }
}
