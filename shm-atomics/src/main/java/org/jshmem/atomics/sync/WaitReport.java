package org.jshmem.atomics.sync;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.PeBlock;

/** Who waits where, and for what: the text of a deadlock, of the launcher's warning and of a timeout. */
@SuppressWarnings("exports") // Every reader of this module reads the heap's too.
public final class WaitReport {
    private WaitReport() {}

    /** Returns an indented line for each group of PEs that do the same thing, with no newline at the end. */
    public static String of(JobControl job) {
        Map<String, BitSet> groups = new LinkedHashMap<>();
        for (int pe = 0; pe < job.settings().pes(); pe++) {
            for (String activity : activities(job.pe(pe))) {
                groups.computeIfAbsent(activity, _ -> new BitSet()).set(pe);
            }
        }
        List<String> lines = new ArrayList<>();
        groups.forEach((activity, pes) -> lines.add("  " + name(pes) + ": " + activity));
        return String.join("\n", lines);
    }

    /** What a PE does now: a phrase, or one for each of its threads that has waited for long. */
    public static List<String> activities(PeBlock pe) {
        if (pe.hasExited()) {
            return List.of(pe.hasDied() ? "died" : "exited");
        }
        WaitStatus status = WaitStatus.of(pe);
        String waits = status.waits();
        if (!waits.isEmpty() && status.waitingSince() != 0) {
            return waits.lines().toList();
        }
        String lingering = status.lingering();
        if (!lingering.isEmpty()) {
            return List.of(lingering);
        }
        String heldUp = pe.isClosed() ? "" : pe.mail().heldUp();
        if (!heldUp.isEmpty()) {
            return List.of(heldUp);
        }
        return List.of(pe.epoch() == 0 ? "running, before init" : pe.isClosed() ? "running, after close" : "running");
    }

    /** Returns, for instance, {@code PE 2} or {@code PEs 0, 2-5}. */
    public static String name(BitSet pes) {
        StringJoiner runs = new StringJoiner(", ", pes.cardinality() == 1 ? "PE " : "PEs ", "");
        for (int first = pes.nextSetBit(0); first >= 0; first = pes.nextSetBit(pes.nextClearBit(first))) {
            int last = pes.nextClearBit(first) - 1;
            runs.add(first == last ? Integer.toString(first) : first + (last == first + 1 ? ", " : "-") + last);
        }
        return runs.toString();
    }
}
