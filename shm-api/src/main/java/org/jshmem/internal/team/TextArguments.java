package org.jshmem.internal.team;

import org.jshmem.CollectiveMismatchException;
import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.heap.Memory;
import org.jshmem.heap.job.SharedText;

/** Agreement on arguments that fit no word, such as a file's name or a shape. They travel as text, in the payload. */
public final class TextArguments {
    private TextArguments() {}

    /**
     * As {@link CollectiveRound#agree(int)}, and throws on all members unless their texts are equal too.
     *
     * @param arguments as a mismatch shall show them
     */
    public static void agree(TeamState team, int fingerprint, String arguments) {
        CollectiveRound round = team.round;
        textAt(round.outbox()).write(arguments);
        round.agree(fingerprint);
        String first = textAt(round.inbox(0)).read();
        for (int member = 1; member < team.size; member++) {
            String other = textAt(round.inbox(member)).read();
            if (!other.equals(first)) {
                String call = round.kind().label;
                // Not through together, since a team is unusable after any mismatch.
                throw new CollectiveMismatchException("the PEs disagree on a collective call. All members of a team"
                        + " must pass the same arguments.\n  PE " + team.pes[0] + ": " + call + "(" + first + ")\n  PE "
                        + team.pes[member] + ": " + call + "(" + other + ")");
            }
        }
    }

    private static SharedText textAt(long payload) {
        return new SharedText(Memory.ALL, payload, TeamSlot.PAYLOAD_BYTES);
    }
}
