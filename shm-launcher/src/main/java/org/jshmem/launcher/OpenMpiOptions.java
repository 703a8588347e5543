package org.jshmem.launcher;

import java.util.List;
import java.util.Locale;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.supervise.Placement;
import org.jshmem.launcher.supervise.Placement.Level;
import org.jspecify.annotations.Nullable;

/** Reads the placement options of Open MPI's {@code mpirun}, and refuses those of its options that have no twin here. */
final class OpenMpiOptions {
    /** The rest of mpirun(1) and of the option table of Open MPI 5.0, without dashes. */
    private static final String OTHERS = """
            am amca app app-pmix-prefix append-env arch bind-to-core bind-to-socket bycore bynode byslot continuous
            cpu-list cpu-set cpus-per-proc cpus-per-rank debug-daemons debug-daemons-file default-hostfile
            disable-recovery display display-allocation display-comm display-comm-finalize display-devel-map display-map
            display-topo do-not-launch dvm enable-recovery file forward-signals fwd-environment get-stack-traces gomca
            gpu-support hetero-nodes initial-errhandler launch-agent leave-session-attached max-restarts max-vm-size
            memory-alloc-kinds merge-stderr-to-stdout no-aggregate-help no-app-prefix nolocal nooversubscribe noprefix
            npersocket output output-directory output-proctable p parsable parseable path pernode personality ppr prefix
            preload-binary preload-files prepend-env pset q quiet rank-by rankfile report-child-jobs-separately
            report-events report-pid report-state-on-timeout report-uri rtos runtime-options s set-cwd-to-session-dir
            show-progress soft spawn-timeout stop-in-app stop-in-init stop-on-exec stream-buffering terminate
            timestamp-output tmpdir tune unset-env use-hwthread-cpus with-ft xml xml-file xterm
            """;

    /** The modifiers that ask for what always holds here. */
    private static final List<String> ALWAYS_SO = List.of("oversubscribe", "overload-allowed", "span", "hwtcpus");

    private OpenMpiOptions() {}

    static void refuseIfKnown(String word) {
        String name = word.substring(word.startsWith("--") ? 2 : 1);
        if (List.of(OTHERS.split("\\s")).contains(name)) {
            throw StartException.usage(
                    word + " is an option of Open MPI's mpirun that shmemrun does not have: " + cure(name));
        }
    }

    private static String cure(String name) {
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
            default -> "leave it out (see shmemrun --help)";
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
