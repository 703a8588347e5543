package org.jshmem.internal.collective;

import org.jshmem.atomics.Peer;
import org.jshmem.heap.Memory;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.CollectiveRound;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** {@code alltoall} of symmetric arrays. */
public final class AllToAll extends ArrayCollective {
    public AllToAll(TeamState team) {
        super(team);
    }

    public void run(@Nullable Region dest, @Nullable Region source) {
        enter(CollectiveKind.ALLTOALL, Listeners.NO_PE, bytesOf(source), dest, source);
        perform();
    }

    @Override
    protected void check() {
        super.check();
        if (source.length % team.size != 0) {
            throw new IllegalArgumentException("alltoall: the source's length is " + source.length
                    + ", but must be a multiple of the team's size, " + team.size);
        }
        Checks.range("alltoall", "dest", 0, source.length, dest.length);
        Checks.disjoint("alltoall", dest.offset(), source.bytes(), source.offset(), source.bytes());
    }

    @Override
    protected long execute() {
        boolean small = source.bytes() <= CollectiveRound.SMALL_BYTES;
        setArguments(source.length);
        if (small) {
            Memory.copy(source.offset(), round.outbox(source.bytes()), source.bytes());
        }
        round.agree(Fingerprint.of(CollectiveKind.ALLTOALL, source.element, 0));
        long block = source.bytes() / team.size;
        // Each starts with its own block, so that they do not all read one PE's memory at once.
        for (int i = 0, member = team.me; i < team.size; i++, member = member + 1 == team.size ? 0 : member + 1) {
            int pe = team.pes[member];
            long to = dest.offset() + member * block;
            if (small) {
                Memory.copy(round.inbox(member) + team.me * block, to, block);
            } else {
                Peer.get(pe, source.offsetOn(pe) + team.me * block, Memory.ALL, to, block); // The sync completes it.
            }
        }
        if (!small) {
            round.sync();
        }
        return 0;
    }
}
