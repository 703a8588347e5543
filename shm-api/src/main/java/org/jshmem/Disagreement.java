package org.jshmem;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jshmem.atomics.WaitReport;
import org.jspecify.annotations.Nullable;

/** Explains a meeting at which the arrivals differed. All members read the same arrivals, and reach one verdict. */
final class Disagreement {
    private Disagreement() {}

    /**
     * Returns the exception for this member.
     *
     * @param own why this member refused, if it did
     */
    static RuntimeException explain(Crew crew, @Nullable RuntimeException own) {
        Map<String, BitSet> calls = new LinkedHashMap<>();
        boolean sameKind = true;
        int refuser = -1;
        for (int member = crew.size - 1; member >= 0; member--) {
            sameKind &= Fingerprint.call(crew.fingerprint(member)) == Fingerprint.call(crew.fingerprint(0));
            Refusal refusal = refusalOf(crew, member);
            if (refusal.isOfArguments()
                    || (refusal == Refusal.MEMORY
                            && (refuser < 0 || !refusalOf(crew, refuser).isOfArguments()))) {
                refuser = member;
            }
        }
        for (int member = 0; member < crew.size; member++) {
            calls.computeIfAbsent(describe(crew, member), _ -> new BitSet()).set(crew.pes[member]);
        }
        if (sameKind
                && refuser >= 0
                && (calls.size() == 1 || refusalOf(crew, refuser).isOfArguments())) {
            Refusal refusal = refusalOf(crew, refuser);
            if (own != null && Refusal.of(own).isOfArguments() == refusal.isOfArguments()) {
                return own;
            }
            return refusal.exception(crew.note(refuser).read() + " (on PE " + crew.pes[refuser] + ")");
        }
        StringBuilder report = new StringBuilder("the PEs disagree on a collective call. All members of a team must"
                + " make the same calls, in the same order, with the same arguments.");
        calls.forEach((call, pes) ->
                report.append("\n  ").append(WaitReport.name(pes)).append(": ").append(call));
        return new CollectiveMismatchException(report.toString());
    }

    private static Refusal refusalOf(Crew crew, int member) {
        return Fingerprint.refusal(crew.fingerprint(member));
    }

    private static String describe(Crew crew, int member) {
        if (refusalOf(crew, member).isOfArguments()) {
            return crew.label(Fingerprint.call(crew.fingerprint(member))) + ", refused: "
                    + crew.note(member).read();
        }
        return crew.describe(member);
    }
}
