package org.jshmem.launcher;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.NetworkInterface;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Locale;
import org.jshmem.heap.job.JobLayout;

/**
 * Reads lists of hosts as Open MPI writes them, and counts their slots. A job runs on one host, so any other is refused
 * with an {@link IllegalArgumentException}. No name is looked up: that could take long, and would change nothing.
 */
final class Hosts {
    private static final int LARGEST_FILE = 1 << 20;

    private Hosts() {}

    /** Reads {@code a:4,b,b}, where each mention without a number is one slot. */
    static int slotsInList(String list) {
        long slots = 0;
        for (String entry : list.split(",", -1)) {
            String[] fields = entry.strip().split(":", 2);
            requireThisHost(fields[0]);
            slots += fields.length == 1 ? 1 : slots(fields[1]);
        }
        return (int) Math.min(slots, Integer.MAX_VALUE);
    }

    /** Reads lines such as {@code a slots=4}. A host without a number has a slot for each CPU, or for each mention. */
    static int slotsInFile(Path file) {
        long slots = 0;
        int bareMentions = 0;
        for (String line : read(file).lines().toList()) {
            String[] words = line.replaceFirst("#.*", "")
                    .strip()
                    .replaceAll("\\s*=\\s*", "=")
                    .split("\\s+", -1);
            if (!words[0].isEmpty()) {
                requireThisHost(words[0]);
                int stated = slotsInLine(words);
                slots += stated;
                bareMentions += stated == 0 ? 1 : 0;
            }
        }
        if (slots + bareMentions == 0) {
            throw new IllegalArgumentException("'" + file + "' names no host: give it a line 'localhost slots=4'");
        }
        return slots == 0 && bareMentions == 1 ? cpus() : (int) Math.min(slots + bareMentions, Integer.MAX_VALUE);
    }

    /** Returns 0 if the line gives no number. */
    private static int slotsInLine(String[] words) {
        int slots = 0;
        for (int i = 1; i < words.length; i++) {
            if (!words[i].matches("(max[-_])?slots=.*")) {
                throw new IllegalArgumentException("'" + words[i] + "' is neither slots=N nor max_slots=N");
            }
            int number = slots(words[i].substring(words[i].indexOf('=') + 1));
            slots = slots == 0 || words[i].startsWith("slots") ? number : slots;
        }
        return slots;
    }

    private static int slots(String number) {
        int slots = number.equals("*") || number.equals("auto") ? cpus() : Arguments.whole(number);
        if (slots < 1) {
            throw new IllegalArgumentException("a host has 1 slot or more, not '" + number + "'");
        }
        return slots;
    }

    private static int cpus() {
        return Math.min(Runtime.getRuntime().availableProcessors(), JobLayout.MAX_PES);
    }

    private static void requireThisHost(String name) {
        String own = read(Path.of("/proc/sys/kernel/hostname")).strip().toLowerCase(Locale.ROOT);
        String given = name.toLowerCase(Locale.ROOT);
        // Either name may lack the domain.
        boolean isOwn = given.equals(own) || own.startsWith(given + ".") || given.startsWith(own + ".");
        if (!isOwn && !given.equals("localhost") && !isOwnAddress(given)) {
            throw new IllegalArgumentException("'" + name + "' is not this host, and a job runs on one host only: name"
                    + " localhost or " + own + ", or start shmemrun on the other");
        }
    }

    /** The kernel lists this host's addresses, with no traffic. */
    private static boolean isOwnAddress(String text) {
        try {
            return text.matches("[\\d.]+")
                    && NetworkInterface.networkInterfaces()
                            .flatMap(NetworkInterface::inetAddresses)
                            .anyMatch(address -> address.getHostAddress().equals(text));
        } catch (IOException e) {
            return false; // It has none.
        }
    }

    private static String read(Path file) {
        try (InputStream in = new BufferedInputStream(new FileInputStream(file.toFile()))) {
            byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
            if (bytes.length > LARGEST_FILE) {
                throw new IllegalArgumentException("'" + file + "' is over 1 MiB, and so no list of hosts");
            }
            return new String(bytes, StandardCharsets.UTF_8).replace("\uFEFF", "");
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + e.getMessage(), e);
        }
    }
}
