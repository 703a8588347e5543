package org.jshmem.internal.grid;

import org.jshmem.heap.Memory;
import org.jshmem.internal.collective.Pipe;
import org.jshmem.internal.team.CollectiveRound;
import org.jshmem.internal.team.TeamState;

/**
 * Moves points between the members' private memories, within a collective on which all have agreed. At step d every
 * member sends to the member d places after it, through the {@link Pipe}, so no memory is needed beside the pipe's.
 */
public abstract class Shuffle {
    /** The points that this member has for a member, which may be itself. */
    protected abstract Cursor outgoing(int receiver);

    /** Where the points from a member go. They have as many bytes as that member's {@link #outgoing} for this one. */
    protected abstract Cursor incoming(int sender);

    /** Takes the most bytes that any member may send, the same on all. */
    public final void run(TeamState team, CollectiveRound round, Pipe pipe, long mostBytes) {
        outgoing(team.me).copyTo(incoming(team.me));
        if (team.size == 1) {
            return;
        }
        try (Pipe _ = pipe.open(mostBytes)) {
            for (int step = 1; step < team.size; step++) {
                int receiver = (team.me + step) % team.size;
                int sender = (team.me - step + team.size) % team.size;
                Cursor source = outgoing(receiver);
                Cursor dest = incoming(sender);
                for (long left = longest(team, round, source.remaining()); left > 0; left -= pipe.capacity()) {
                    long bytes = Math.min(source.remaining(), pipe.capacity());
                    if (bytes > 0) {
                        source.copyTo(Cursor.of(Memory.ALL.asSlice(pipe.outbox(), bytes)));
                        pipe.sendTo(receiver, 0, bytes);
                    }
                    pipe.exchange();
                    Cursor.of(Memory.ALL.asSlice(pipe.inbox(sender), pipe.capacity()))
                            .copyTo(dest);
                }
            }
            pipe.finish();
        }
    }

    /** All members must take the same number of pieces. */
    private static long longest(TeamState team, CollectiveRound round, long bytes) {
        round.setValue(bytes);
        round.sync();
        long longest = 0;
        for (int member = 0; member < team.size; member++) {
            longest = Math.max(longest, round.value(member));
        }
        return longest;
    }
}
