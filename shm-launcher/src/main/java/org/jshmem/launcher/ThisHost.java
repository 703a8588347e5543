package org.jshmem.launcher;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * The launcher's own host, whose PEs need no remote shell.
 *
 * @param name as the kernel has it
 * @param resolver gives the addresses of a name; none if the name is unknown
 */
record ThisHost(String name, Function<String, List<InetAddress>> resolver) {
    static ThisHost current() {
        try {
            return new ThisHost(
                    Files.readString(Path.of("/proc/sys/kernel/hostname")).strip(), ThisHost::lookUp);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Whether a name in a list of hosts means this one. A name is looked up only if it is this host's with a domain
     * added or left out, since {@code node.east} and {@code node.west} may both call themselves {@code node}. Other
     * names may be known to the remote shell alone.
     */
    boolean isCalled(String text) {
        String own = name.toLowerCase(Locale.ROOT);
        String given = text.toLowerCase(Locale.ROOT);
        if (given.equals(own) || given.equals("localhost") || given.equals("localhost.localdomain")) {
            return true;
        }
        if (given.matches("\\d+(\\.\\d+){3}")) {
            return isOwnAddress(given);
        }
        boolean lacksDomain = own.startsWith(given + ".");
        if (!lacksDomain && !given.startsWith(own + ".")) {
            return false;
        }
        List<InetAddress> addresses = resolver.apply(text);
        return addresses.isEmpty() ? lacksDomain : addresses.stream().anyMatch(ThisHost::isOwn);
    }

    private static boolean isOwnAddress(String text) {
        try {
            return isOwn(InetAddress.ofLiteral(text));
        } catch (IllegalArgumentException noAddress) {
            return false;
        }
    }

    /** The kernel lists this host's addresses, with no traffic. */
    private static boolean isOwn(InetAddress address) {
        try {
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        } catch (SocketException noDevices) {
            return false;
        }
    }

    private static List<InetAddress> lookUp(String name) {
        try {
            return List.of(InetAddress.getAllByName(name));
        } catch (UnknownHostException e) {
            return List.of();
        }
    }
}
