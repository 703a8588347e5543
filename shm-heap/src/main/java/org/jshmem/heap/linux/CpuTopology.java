package org.jshmem.heap.linux;

import java.io.File;
import java.util.BitSet;

/**
 * Which CPUs there are, and what they share. A CPU is a hardware thread, by the kernel's number.
 *
 * <p>Two CPUs have the same id at a level if they share that part of the machine. Ids are 0 or more, and need not be
 * consecutive. Each call reads only the files that it needs, and keeps nothing. Where the topology is hidden, each CPU
 * is a core of its own, and all share the rest.
 */
public final class CpuTopology {
    private static final String CPUS = "sys/devices/system/cpu/";

    private final KernelFiles files;

    public CpuTopology(File root) {
        files = new KernelFiles(root);
    }

    /** This machine's, or the one under {@link Machine#ROOT_PROPERTY}. */
    public static CpuTopology current() {
        return new CpuTopology(Machine.root());
    }

    /** The CPUs that the calling thread can run on now, in ascending order. There is at least one. */
    public int[] allowedCpus() {
        String status = files.read("proc/thread-self/status");
        BitSet cpus = parseList(
                KernelFiles.valueOf(status.isEmpty() ? files.read("proc/self/status") : status, "Cpus_allowed_list:"));
        // That list includes CPUs that are offline, and on a virtual machine even those that could be plugged in.
        BitSet online = parseList(files.read(CPUS + "online"));
        if (cpus.intersects(online)) {
            cpus.and(online);
        } else if (cpus.isEmpty()) {
            cpus.or(online);
        }
        if (cpus.isEmpty()) {
            cpus.set(0, Runtime.getRuntime().availableProcessors());
        }
        int[] numbers = new int[cpus.cardinality()];
        for (int i = 0, cpu = cpus.nextSetBit(0); cpu >= 0; cpu = cpus.nextSetBit(cpu + 1)) {
            numbers[i++] = cpu;
        }
        return numbers;
    }

    /** The lowest CPU of its core. The kernel's own {@code core_id} repeats from one socket to the next. */
    public int core(int cpu) {
        return (int) files.number(folderOf(cpu) + "/topology/thread_siblings_list", cpu);
    }

    /** The lowest CPU that shares its level 3 cache, or on a machine without one its {@link #socket}. */
    public int l3(int cpu) {
        String caches = folderOf(cpu) + "/cache/";
        for (String cache : namesIn(caches)) {
            if (files.number(caches + cache + "/level", 0) == 3) {
                return (int) files.number(caches + cache + "/shared_cpu_list", 0);
            }
        }
        return socket(cpu);
    }

    public int numaNode(int cpu) {
        for (String name : namesIn(folderOf(cpu))) {
            long node = KernelFiles.numberAfter(name, "node", -1);
            if (node >= 0) {
                return (int) node;
            }
        }
        return 0;
    }

    public int socket(int cpu) {
        return (int) files.number(folderOf(cpu) + "/topology/physical_package_id", 0);
    }

    private static String folderOf(int cpu) {
        return CPUS + "cpu" + cpu;
    }

    private String[] namesIn(String folder) {
        String[] names = files.file(folder).list();
        return names == null ? new String[0] : names;
    }

    /** Reads a list such as {@code 0-3,8}. */
    private static BitSet parseList(String list) {
        BitSet cpus = new BitSet();
        if (!list.isBlank()) {
            for (String range : list.strip().split(",", -1)) {
                String[] ends = range.split("-", -1);
                cpus.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
            }
        }
        return cpus;
    }
}
