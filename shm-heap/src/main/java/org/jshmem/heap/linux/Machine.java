package org.jshmem.heap.linux;

import static org.jshmem.heap.linux.KernelFiles.numberAfter;

import java.io.File;
import java.util.List;

/** What Linux says, in {@code /proc} and {@code /sys}, about the memory that this process may use. */
public final class Machine {
    /** The system property through which tests supply a folder of made-up {@code proc} and {@code sys} files. */
    public static final String ROOT_PROPERTY = "jshmem.internal.root";

    public static final long UNLIMITED = Long.MAX_VALUE;

    /** Taken for a figure that {@code /proc/meminfo} lacks: large enough to be no limit, small enough to multiply. */
    private static final long UNKNOWN_KIB = 1L << 32;

    /** Where {@code startstack}, field 28 of {@code /proc/self/stat}, stands among the fields after the name. */
    private static final int STACK_FIELD = 25;

    private final KernelFiles files;

    public Machine(File root) {
        files = new KernelFiles(root);
    }

    public static Machine current() {
        return new Machine(root());
    }

    static File root() {
        return new File(System.getProperty(ROOT_PROPERTY, "/"));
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

    /** The kernel's estimate of what can be allocated without swapping. */
    public long availableBytes() {
        return memoryInfo("MemAvailable:");
    }

    /** Whether private memory gets huge pages if a process asks for them, and only then. */
    public boolean givesHugePagesOnRequest() {
        return files.read("sys/kernel/mm/transparent_hugepage/enabled").contains("[madvise]");
    }

    /** This process's umask; one that keeps files private if Linux does not say. */
    public int umask() {
        String octal = KernelFiles.valueOf(files.read("proc/self/status"), "Umask:");
        return Integer.parseInt(octal.isEmpty() ? "077" : octal, 8);
    }

    /** The soft limit of that name in {@code /proc/self/limits}. */
    public long processLimit(String name) {
        return numberAfter(files.read("proc/self/limits"), name, UNLIMITED);
    }

    /**
     * The size of a process's address space: 128 TiB on x86-64, but 512 GiB on an AArch64 kernel built for 39 bits. No
     * file states it, but the kernel puts the first thread's stack near its top.
     */
    public long addressSpaceBytes() {
        String stat = files.read("proc/self/stat");
        // The command's name is in brackets, and may itself hold spaces and brackets.
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
        long stack = fields.length > STACK_FIELD ? numberAfter(fields[STACK_FIELD], "", 0) : 0;
        return stack == 0 ? UNLIMITED : 2 * Long.highestOneBit(stack);
    }

    /** This process's cgroup and those above it, of version 1 or 2, as far as they have a limit. */
    public List<Cgroup> cgroups() {
        return Cgroup.withLimits(files);
    }

    private long memoryInfo(String key) {
        return numberAfter(files.read("proc/meminfo"), key, UNKNOWN_KIB) * 1024;
    }
}
