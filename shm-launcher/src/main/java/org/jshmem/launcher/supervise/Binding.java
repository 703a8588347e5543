package org.jshmem.launcher.supervise;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jshmem.heap.linux.CpuTopology;
import org.jshmem.launcher.linux.Posix;

/** Which CPUs each PE may use: all of the launcher's, or one of them. */
final class Binding {
    /** The CPUs in the order that PEs take them; empty if PEs are not bound. */
    private final List<Integer> order;

    Binding(boolean toCores) {
        order = toCores ? coresFirst(CpuTopology.current()) : List.of();
    }

    /** The process is bound from its first instruction, so that every thread of its JVM is. */
    Process start(ProcessBuilder builder, int pe) throws IOException {
        if (order.isEmpty()) {
            return builder.start();
        }
        BitSet all = allowedCpus();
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
        return order.isEmpty()
                ? "PE " + pe + " is not bound: CPUs " + asRanges(allowedCpus())
                : "PE " + pe + " is bound to CPU " + cpuOf(pe);
    }

    private int cpuOf(int pe) {
        return order.get(pe % order.size());
    }

    /** One hardware thread of every core comes before the second of any. */
    private static List<Integer> coresFirst(CpuTopology topology) {
        Map<Integer, Integer> threadsOfCore = new HashMap<>();
        List<List<Integer>> rounds = new ArrayList<>();
        for (int cpu : topology.allowedCpus()) {
            int round = threadsOfCore.merge(topology.core(cpu), 1, Integer::sum) - 1;
            if (round == rounds.size()) {
                rounds.add(new ArrayList<>());
            }
            rounds.get(round).add(cpu);
        }
        return rounds.stream().flatMap(List::stream).toList();
    }

    private static BitSet allowedCpus() {
        BitSet cpus = new BitSet();
        for (int cpu : CpuTopology.current().allowedCpus()) {
            cpus.set(cpu);
        }
        return cpus;
    }

    /** As Linux writes them: {@code 0-3,8}. */
    private static String asRanges(BitSet cpus) {
        StringJoiner ranges = new StringJoiner(",");
        for (int first = cpus.nextSetBit(0); first >= 0; ) {
            int last = cpus.nextClearBit(first) - 1;
            ranges.add(first == last ? Integer.toString(first) : first + "-" + last);
            first = cpus.nextSetBit(last + 1);
        }
        return ranges.toString();
    }
}
