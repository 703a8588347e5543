package org.jshmem.launcher.supervise;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.linux.Posix;

/** Which CPUs each PE may use: all of the launcher's, or one of them. */
final class Binding {
    private static final String ALLOWED_KEY = "Cpus_allowed_list:";

    /** The CPUs in the order that PEs take them; empty if PEs are not bound. */
    private final List<Integer> order;

    Binding(boolean toCores) {
        order = toCores ? coresFirst(parse(allowed())) : List.of();
    }

    /** The process is bound from its first instruction, so that every thread of its JVM is. */
    Process start(ProcessBuilder builder, int pe) throws IOException {
        if (order.isEmpty()) {
            return builder.start();
        }
        BitSet all = parse(allowed());
        BitSet own = new BitSet();
        own.set(cpuOf(pe));
        Posix.setAffinity(own);
        try {
            return builder.start();
        } finally {
            Posix.setAffinity(all);
        }
    }

    String describe(int pe) {
        return "PE " + pe + (order.isEmpty() ? " is not bound: CPUs " + allowed() : " is bound to CPU " + cpuOf(pe));
    }

    private int cpuOf(int pe) {
        return order.get(pe % order.size());
    }

    /** One hardware thread of every core comes before the second of any. */
    private static List<Integer> coresFirst(BitSet allowed) {
        List<Integer> order = new ArrayList<>();
        BitSet left = (BitSet) allowed.clone();
        while (!left.isEmpty()) {
            BitSet round = (BitSet) left.clone();
            for (int cpu = round.nextSetBit(0); cpu >= 0; cpu = round.nextSetBit(cpu + 1)) {
                order.add(cpu);
                left.clear(cpu);
                round.andNot(siblings(cpu));
            }
        }
        return order;
    }

    private static BitSet siblings(int cpu) {
        try {
            return parse(Files.readString(Path.of("/sys/devices/system/cpu/cpu" + cpu, "topology/thread_siblings_list"))
                    .strip());
        } catch (IOException e) {
            return new BitSet(); // Some containers hide the topology.
        }
    }

    private static String allowed() {
        Path status = Path.of("/proc/thread-self/status");
        try {
            for (String line : Files.readAllLines(status, StandardCharsets.ISO_8859_1)) {
                if (line.startsWith(ALLOWED_KEY)) {
                    return line.substring(ALLOWED_KEY.length()).strip();
                }
            }
            throw new IOException("it has no " + ALLOWED_KEY);
        } catch (IOException e) {
            throw new StartException("cannot read the allowed CPUs from " + status + ": " + e.getMessage(), e);
        }
    }

    /** Reads a list such as {@code 0-3,8}. */
    private static BitSet parse(String list) {
        BitSet cpus = new BitSet();
        for (String range : list.split(",", -1)) {
            String[] ends = range.split("-", -1);
            cpus.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
        }
        return cpus;
    }
}
