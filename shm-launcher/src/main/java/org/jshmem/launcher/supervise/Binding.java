package org.jshmem.launcher.supervise;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jshmem.heap.linux.CpuTopology;
import org.jshmem.launcher.linux.Posix;
import org.jshmem.launcher.supervise.Placement.Level;
import org.jspecify.annotations.Nullable;

/** Which CPUs each PE may use: all of the launcher's, or those of one part of the machine. */
final class Binding {
    /** The sets of CPUs in the order that PEs take them; empty if PEs are not bound. */
    private final List<BitSet> places;

    private final CpuTopology topology;

    Binding(@Nullable Placement placement, CpuTopology topology) {
        this.topology = topology;
        places = placement == null ? List.of() : places(placement);
    }

    /** The process is bound from its first instruction, so that every thread of its JVM is. */
    Process start(ProcessBuilder builder, int pe) throws IOException {
        if (places.isEmpty()) {
            return builder.start();
        }
        BitSet all = allowedCpus();
        Posix.setAffinity(cpusOf(pe));
        try {
            return builder.start();
        } finally {
            Posix.setAffinity(all);
        }
    }

    /** What follows the PE's name. Here and in {@link #start}, PEs are counted within their host. */
    String describe(int pe) {
        if (places.isEmpty()) {
            return "is not bound: CPUs " + asRanges(allowedCpus());
        }
        BitSet cpus = cpusOf(pe);
        return "is bound to " + (cpus.cardinality() == 1 ? "CPU " : "CPUs ") + asRanges(cpus);
    }

    private BitSet cpusOf(int pe) {
        return places.get(pe % places.size());
    }

    private List<BitSet> places(Placement placement) {
        // A PE that is bound to a core gets one of its hardware threads, so that it never moves.
        Level bindTo = placement.bindTo() == Level.CORE ? Level.HWTHREAD : placement.bindTo();
        Map<Integer, BitSet> parts = new LinkedHashMap<>();
        List<BitSet> places = new ArrayList<>();
        for (int cpu : order(placement.mapBy())) {
            BitSet part = parts.computeIfAbsent(bindTo.partOf(cpu, topology), _ -> new BitSet());
            part.set(cpu);
            places.add(part);
        }
        return places;
    }

    /** Unless PEs are mapped by hardware thread, one thread of each of a part's cores comes before the second of any. */
    private List<Integer> order(Level mapBy) {
        List<List<Integer>> cores = group(allowedCpus().stream().boxed().toList(), Level.CORE);
        if (mapBy == Level.HWTHREAD) {
            return cores.stream().flatMap(List::stream).toList();
        }
        return inTurn(group(inTurn(cores), mapBy));
    }

    private List<List<Integer>> group(List<Integer> cpus, Level level) {
        Map<Integer, List<Integer>> parts = new LinkedHashMap<>();
        for (int cpu : cpus) {
            parts.computeIfAbsent(level.partOf(cpu, topology), _ -> new ArrayList<>())
                    .add(cpu);
        }
        return List.copyOf(parts.values());
    }

    /** The first of every group, then the second of every group that has one, and so on. */
    private static List<Integer> inTurn(List<List<Integer>> groups) {
        int rounds = groups.stream().mapToInt(List::size).max().orElse(0);
        List<Integer> cpus = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            for (List<Integer> group : groups) {
                if (round < group.size()) {
                    cpus.add(group.get(round));
                }
            }
        }
        return cpus;
    }

    private BitSet allowedCpus() {
        BitSet cpus = new BitSet();
        for (int cpu : topology.allowedCpus()) {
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
