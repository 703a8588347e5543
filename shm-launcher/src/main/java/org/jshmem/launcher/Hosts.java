package org.jshmem.launcher;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.NetworkInterface;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jshmem.heap.job.JobLayout;

/**
 * Hosts and their slots, as Open MPI writes them. What cannot be read gives an {@link IllegalArgumentException}. No name
 * is looked up: it may be one that only the remote shell knows.
 *
 * @param slots by the host's name, in the order of first mention. This host has the name that the kernel gives it
 */
record Hosts(Map<String, Integer> slots) {
    private static final int LARGEST_FILE = 1 << 20;

    /** It cannot start with a dash, which a remote shell would take for an option. */
    private static final String NAME = "\\w[\\w.@-]{0,239}";

    /** Reads {@code a:4,b,b}, where each mention without a number is one slot. */
    static Hosts inList(String list) {
        Map<String, Integer> slots = new LinkedHashMap<>();
        for (String entry : list.split(",", -1)) {
            String[] fields = entry.strip().split(":", 2);
            add(slots, name(fields[0]), fields.length == 1 ? 1 : slots(fields[1]));
        }
        return new Hosts(slots);
    }

    /**
     * Reads lines such as {@code a slots=4}. A host without a number has a slot for each mention; or, if there is only
     * one, for each CPU of this host.
     */
    static Hosts inFile(Path file) {
        Map<String, Integer> slots = new LinkedHashMap<>();
        Set<String> mentionedOnceBare = new HashSet<>();
        for (String line : read(file).lines().toList()) {
            String[] words = line.replaceFirst("#.*", "")
                    .strip()
                    .replaceAll("\\s*=\\s*", "=")
                    .split("\\s+", -1);
            if (!words[0].isEmpty()) {
                String name = name(words[0]);
                int stated = slotsInLine(words);
                mentionedOnceBare.remove(name);
                if (stated == 0 && !slots.containsKey(name)) {
                    mentionedOnceBare.add(name);
                }
                add(slots, name, Math.max(1, stated));
            }
        }
        if (slots.isEmpty()) {
            throw new IllegalArgumentException("'" + file + "' names no host: give it a line 'localhost slots=4'");
        }
        mentionedOnceBare.forEach(name -> slots.put(name, cpus()));
        return new Hosts(slots);
    }

    static String thisHost() {
        return read(Path.of("/proc/sys/kernel/hostname")).strip();
    }

    /** The same hosts, with that many slots each. */
    Hosts withEach(int count) {
        Map<String, Integer> equal = new LinkedHashMap<>(slots);
        equal.replaceAll((_, _) -> count);
        return new Hosts(equal);
    }

    int total() {
        return (int)
                Math.min(slots.values().stream().mapToLong(Integer::longValue).sum(), Integer.MAX_VALUE);
    }

    /**
     * Returns the host of each of that many PEs. They fill each host in turn, or are dealt one to each host that has a
     * slot left. More PEs than slots are spread evenly.
     */
    List<String> place(int pes, boolean dealt) {
        List<String> names = List.copyOf(slots.keySet());
        List<String> placed = new ArrayList<>();
        Map<String, Integer> free = new HashMap<>(slots);
        for (int turn = 0; placed.size() < Math.min(pes, total()); ) {
            String name = names.get(turn % names.size());
            boolean hasRoom = free.merge(name, -1, Integer::sum) >= 0;
            if (hasRoom) {
                placed.add(name);
            }
            turn += dealt || !hasRoom ? 1 : 0;
        }
        for (int extra = 0; placed.size() < pes; extra++) {
            placed.add(names.get(extra % names.size()));
        }
        if (!dealt) {
            placed.sort(Comparator.comparingInt(names::indexOf));
        }
        return placed;
    }

    private static void add(Map<String, Integer> slots, String name, int more) {
        slots.put(name, (int) Math.min((long) slots.getOrDefault(name, 0) + more, Integer.MAX_VALUE));
        if (slots.size() > JobLayout.MAX_PES) {
            throw new IllegalArgumentException("a job has at most " + JobLayout.MAX_PES + " hosts");
        }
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

    private static String name(String text) {
        if (!text.matches(NAME)) {
            throw new IllegalArgumentException(
                    "'" + text + "' is no host's name: use letters, digits, dots and dashes");
        }
        String own = thisHost().toLowerCase(Locale.ROOT);
        String given = text.toLowerCase(Locale.ROOT);
        // Either name may lack the domain.
        boolean isOwn = given.equals(own) || own.startsWith(given + ".") || given.startsWith(own + ".");
        return isOwn || given.equals("localhost") || isOwnAddress(given) ? thisHost() : text;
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
