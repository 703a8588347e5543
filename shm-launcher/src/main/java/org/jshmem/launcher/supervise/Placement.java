package org.jshmem.launcher.supervise;

import java.io.Serializable;
import java.util.Locale;
import org.jshmem.heap.linux.CpuTopology;
import org.jspecify.annotations.Nullable;

/**
 * Where a job's PEs are bound, in Open MPI's terms.
 *
 * @param mapBy the parts of the machine to which the PEs are dealt in turn
 * @param bindTo the part, around its place, whose CPUs a PE may use
 */
public record Placement(Level mapBy, Level bindTo) implements Serializable {
    /** A kind of part of the machine. */
    public enum Level {
        HWTHREAD,
        CORE,
        L3CACHE,
        NUMA,
        SOCKET;

        /** Returns null if there is none of that name, which is in lower case. */
        public static @Nullable Level named(String name) {
            for (Level level : values()) {
                if (level.name().toLowerCase(Locale.ROOT).equals(name)) {
                    return level;
                }
            }
            return name.equals("package") ? SOCKET : null; // Open MPI 5's word.
        }

        /** The same number for all CPUs of one such part. */
        int partOf(int cpu, CpuTopology topology) {
            return switch (this) {
                case HWTHREAD -> cpu;
                case CORE -> topology.core(cpu);
                case L3CACHE -> topology.l3(cpu);
                case NUMA -> topology.numaNode(cpu);
                case SOCKET -> topology.socket(cpu);
            };
        }
    }
}
