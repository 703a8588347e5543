package org.jshmem.internal.team;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.atomics.sync.Rendezvous;
import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.atomics.sync.WaitReport;
import org.jshmem.heap.Memory;
import org.jshmem.heap.job.SharedText;
import org.jspecify.annotations.Nullable;

/** Explains a rendezvous at which the arrivals differed. All members read the same arrivals, and reach one verdict. */
final class Disagreement {
    private final Rendezvous rendezvous;
    private final int[] pes;
    private final boolean isWorld;

    Disagreement(Rendezvous rendezvous, int[] pes, boolean isWorld) {
        this.rendezvous = rendezvous;
        this.pes = pes;
        this.isWorld = isWorld;
    }

    /**
     * Returns the exception for this member.
     *
     * @param own why this member refused, if it did
     */
    RuntimeException explain(@Nullable RuntimeException own) {
        Map<String, BitSet> calls = new LinkedHashMap<>();
        boolean sameKind = true;
        for (int member = 0; member < pes.length; member++) {
            sameKind &= kindOf(member) == kindOf(0);
            calls.computeIfAbsent(describe(member), _ -> new BitSet()).set(pes[member]);
        }
        int refuser = firstRefuser();
        if (sameKind && refuser >= 0 && (calls.size() == 1 || refusalOf(refuser).isOfArguments())) {
            Refusal refusal = refusalOf(refuser);
            if (own != null && Refusal.of(own).isOfArguments() == refusal.isOfArguments()) {
                return own;
            }
            return refusal.exception(reasonOf(refuser) + " (on PE " + pes[refuser] + ")");
        }
        StringBuilder report = new StringBuilder("the PEs disagree on a collective call. All members of a team must"
                + " make the same calls, in the same order, with the same arguments.");
        calls.forEach((call, callers) -> report.append("\n  ")
                .append(WaitReport.name(callers))
                .append(": ")
                .append(call));
        return new CollectiveMismatchException(report.toString());
    }

    /** The first member that refused its arguments; else the first that had no memory; else -1. */
    private int firstRefuser() {
        int outOfMemory = -1;
        for (int member = 0; member < pes.length; member++) {
            if (refusalOf(member).isOfArguments()) {
                return member;
            }
            if (refusalOf(member) == Refusal.MEMORY && outOfMemory < 0) {
                outOfMemory = member;
            }
        }
        return outOfMemory;
    }

    private CollectiveKind kindOf(int member) {
        return Fingerprint.kind(rendezvous.call(member));
    }

    private Refusal refusalOf(int member) {
        return Fingerprint.refusal(rendezvous.call(member));
    }

    private String reasonOf(int member) {
        return new SharedText(Memory.ALL, rendezvous.inbox(member), TeamSlot.PAYLOAD_BYTES).read();
    }

    private String describe(int member) {
        String label = kindOf(member).label(isWorld);
        return refusalOf(member).isOfArguments()
                ? label + ", refused: " + reasonOf(member)
                : Fingerprint.describe(rendezvous.call(member), label, index -> rendezvous.argument(member, index));
    }
}
