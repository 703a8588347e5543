package org.jshmem.launcher;

import java.util.List;
import java.util.Locale;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.supervise.Placement;
import org.jshmem.launcher.supervise.Placement.Level;
import org.jspecify.annotations.Nullable;

/** Reads the placement options of Open MPI's {@code mpirun}, and says what replaces some of its other options. */
final class OpenMpiOptions {
    /** The modifiers that ask for what always holds here. */
    private static final List<String> ALWAYS_SO = List.of("oversubscribe", "overload-allowed", "span", "hwtcpus");

    private OpenMpiOptions() {}

    static void refuseIfItHasACure(String word) {
        String cure = cure(word.substring(word.startsWith("--") ? 2 : 1));
        if (cure != null) {
            throw StartException.usage(
                    word + " is an option of Open MPI's mpirun that shmemrun does not have: " + cure);
        }
    }

    private static @Nullable String cure(String name) {
        return switch (name) {
            case "bind-to-core", "bind-to-socket" -> "use --bind-to " + name.substring("bind-to-".length());
            case "bycore" -> "use --map-by core";
            case "use-hwthread-cpus" -> "leave it out, since each hardware thread counts as a CPU";
            case "cpu-list", "cpu-set" -> "run shmemrun under taskset -c";
            case "npersocket", "pernode", "ppr" -> "use -n, with --map-by";
            case "output", "output-directory" -> "use --output-dir or --tag-output";
            case "merge-stderr-to-stdout" -> "use the shell's 2>&1";
            case "display", "display-map", "display-devel-map" -> "use --report-bindings";
            case "get-stack-traces", "report-state-on-timeout" -> "leave it out, since --timeout says who waits where";
            case "app" -> "use --mpmd";
            default -> null;
        };
    }

    /** As in Open MPI, either option alone stands for both. Returns null if the PEs are not bound. */
    static @Nullable Placement placement(@Nullable String mapBy, @Nullable String bindTo) {
        // Slots and nodes say nothing about a PE's place within its host.
        Level map = mapBy == null ? null : level("--map-by", mapBy, "slot", "node", "");
        Level bind = bindTo == null ? map : level("--bind-to", bindTo, "none");
        return bind == null ? null : new Placement(map == null ? bind : map, bind);
    }

    /** Reads {@code PART[:MODIFIER]...}. Returns null for one of the names that mean no part. */
    private static @Nullable Level level(String option, String value, String... noPart) {
        String[] fields = value.toLowerCase(Locale.ROOT).split("[:,]", -1);
        Level level = Level.named(fields[0]);
        if (level == null && !List.of(noPart).contains(fields[0])) {
            throw StartException.usage(option + ": '" + value + "' is not one of " + noPart[0]
                    + ", hwthread, core, l3cache, numa and socket");
        }
        for (int i = 1; i < fields.length; i++) {
            if (!ALWAYS_SO.contains(fields[i])) {
                throw StartException.usage(
                        option + ": shmemrun does not have the modifier '" + fields[i] + "': leave it out");
            }
        }
        return level;
    }
}
