package org.jshmem.heap.linux;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** What Linux says, in {@code /proc} and {@code /sys}, about the memory that this process may use. */
public final class Machine {
    /** The system property through which tests supply a folder of made-up {@code proc} and {@code sys} files. */
    public static final String ROOT_PROPERTY = "jshmem.internal.root";

    public static final long UNLIMITED = Long.MAX_VALUE;

    /**
     * A control group with a memory limit.
     *
     * @param path its folder
     * @param limit its limit in bytes
     * @param used the bytes that it holds and cannot drop
     */
    public record Cgroup(String path, long limit, long used) {}

    private final File root;

    public Machine(File root) {
        this.root = root;
    }

    public static Machine current() {
        return new Machine(new File(System.getProperty(ROOT_PROPERTY, "/")));
    }

    /** The most memory that the job can ever hold: the machine's, or the tightest cgroup limit. */
    public long totalBytes() {
        long total = physicalBytes();
        for (Cgroup group : cgroups()) {
            total = Math.min(total, group.limit());
        }
        return total;
    }

    public long physicalBytes() {
        return memoryInfo("MemTotal:");
    }

    public long availableBytes() {
        return memoryInfo("MemAvailable:");
    }

    /** The soft limit of that name in {@code /proc/self/limits}. */
    public long processLimit(String name) {
        return numberAfter(read("proc/self/limits"), name, UNLIMITED);
    }

    /** This process's cgroup and those above it, of version 1 or 2, as far as they have a limit. */
    public List<Cgroup> cgroups() {
        List<Cgroup> groups = new ArrayList<>();
        for (String line : read("proc/self/cgroup").split("\n", -1)) {
            String[] fields = line.split(":", 3);
            if (fields.length < 3) {
                continue;
            }
            if (fields[1].isEmpty()) {
                addCgroups(groups, "sys/fs/cgroup", fields[2], "memory.max", "memory.current", "");
            } else if (List.of(fields[1].split(",", -1)).contains("memory")) {
                addCgroups(
                        groups,
                        "sys/fs/cgroup/memory",
                        fields[2],
                        "memory.limit_in_bytes",
                        "memory.usage_in_bytes",
                        "total_");
            }
        }
        return groups;
    }

    /** Walks up to the mount point, which in a container is the process's own group whatever its path says. */
    private void addCgroups(
            List<Cgroup> groups, String mount, String path, String limitFile, String usageFile, String statPrefix) {
        for (File group = new File(path); group != null; group = group.getParentFile()) {
            String folder = new File(mount, group.getPath()).getPath() + "/";
            long limit = numberAfter(read(folder + limitFile), "", UNLIMITED);
            // Version 1 writes "no limit" as a number just under 2^63.
            if (limit < UNLIMITED / 2) {
                String stat = read(folder + "memory.stat");
                long cache = numberAfter(stat, statPrefix + "inactive_file ", 0)
                        + numberAfter(stat, statPrefix + "active_file ", 0);
                groups.add(new Cgroup("/" + folder, limit, numberAfter(read(folder + usageFile), "", 0) - cache));
            }
        }
    }

    private long memoryInfo(String key) {
        return numberAfter(read("proc/meminfo"), key, 1L << 32) * 1024;
    }

    /** The number after the key that starts a line; the default if there is no such line, or a word such as "max". */
    private static long numberAfter(String text, String key, long otherwise) {
        int start = ("\n" + text).indexOf("\n" + key);
        if (start < 0) {
            return otherwise;
        }
        start += key.length();
        while (start < text.length() && text.charAt(start) == ' ') {
            start++;
        }
        int end = start;
        while (end < text.length() && Character.isDigit(text.charAt(end))) {
            end++;
        }
        long number = end == start ? otherwise : Long.parseUnsignedLong(text, start, end, 10);
        return number < 0 ? otherwise : number;
    }

    /** A missing file sets no limit. A stream, unlike a channel, is not closed by an interrupt. */
    private String read(String path) {
        try (FileInputStream in = new FileInputStream(new File(root, path))) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }
}
