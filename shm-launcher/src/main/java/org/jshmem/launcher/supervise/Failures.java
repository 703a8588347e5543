package org.jshmem.launcher.supervise;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.atomics.sync.WaitReport;
import org.jshmem.atomics.sync.WaitStatus;
import org.jshmem.heap.job.FailureRecord;
import org.jshmem.heap.job.JobControl;
import org.jshmem.launcher.exit.ExitStatus;

/** The failures of a job, in the order seen: which came first, and a report in which the rest do not bury it. */
final class Failures {
    private final List<Failure> all = new ArrayList<>();
    private final BitSet failed = new BitSet();
    private final JobControl control;
    private int reported;

    Failures(JobControl control) {
        this.control = control;
    }

    void add(Failure failure) {
        all.add(failure);
        failed.set(failure.pe());
    }

    boolean has(int pe) {
        return failed.get(pe);
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    /** The earliest that did not come from another's. A PE that throws closes first, so it may be seen later. */
    Failure first() {
        for (Failure failure : all) {
            if (!followsAnother(failure)) {
                return failure;
            }
        }
        return all.getFirst();
    }

    /** Returns the messages for the failures that no earlier call has covered. */
    List<String> takeReport() {
        List<String> messages = new ArrayList<>();
        if (reported == all.size()) {
            return messages;
        }
        Failure first = first();
        List<Failure> fresh = new ArrayList<>(all.subList(reported, all.size()));
        reported = all.size();
        if (fresh.remove(first)) {
            fresh.addFirst(first);
        }
        Map<Failure, BitSet> groups = new LinkedHashMap<>();
        BitSet followers = new BitSet();
        for (Failure failure : fresh) {
            if (!failure.equals(first) && (followsAnother(failure) || failure.repeats(first))) {
                followers.set(failure.pe());
            } else {
                Failure anonymous = new Failure(0, failure.status(), failure.cause(), 0);
                groups.computeIfAbsent(anonymous, _ -> new BitSet()).set(failure.pe());
            }
        }
        List<Failure> shown = new ArrayList<>();
        groups.forEach((failure, pes) -> {
            messages.add(
                    WaitReport.name(pes) + control.where(pes) + " " + describe(failure, pes.cardinality() > 1, shown));
            shown.add(failure);
        });
        if (!followers.isEmpty()) {
            messages.add(WaitReport.name(followers) + " then failed for the same reason");
        }
        return messages;
    }

    private boolean followsAnother(Failure failure) {
        if (failure.blames() == WaitStatus.ANYBODY) {
            return all.stream().anyMatch(other -> other.blames() == WaitStatus.NOBODY);
        }
        return failure.blames() >= 0 && failure.blames() != failure.pe() && failed.get(failure.blames());
    }

    private static String describe(Failure failure, boolean several, List<Failure> shown) {
        FailureRecord.Cause cause = failure.cause();
        if (cause == null) {
            String phrase = ExitStatus.describe(failure.status());
            return several ? phrase.replaceFirst("^was", "were") : phrase;
        }
        if (cause.kind() == FailureRecord.Kind.CANNOT_START) {
            return "could not start: " + cause.report();
        }
        return shown.stream().anyMatch(failure::hasSameOrigin)
                ? "threw, at the same place, " + cause.summary().stripTrailing()
                : "threw " + cause.report().stripTrailing();
    }
}
