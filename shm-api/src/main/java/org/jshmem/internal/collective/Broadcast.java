package org.jshmem.internal.collective;

import org.jshmem.heap.Memory;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.CollectiveRound;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** {@code broadcast} of a symmetric array. */
public final class Broadcast extends ArrayCollective {
    private final FanOut fanOut;

    private int root;

    public Broadcast(TeamState team) {
        super(team);
        fanOut = new FanOut(team, round);
    }

    public void run(@Nullable Region dest, @Nullable Region source, int root) {
        enter(CollectiveKind.BROADCAST, team.worldPeOrNone(root), bytesOf(source), dest, source);
        this.root = root;
        perform();
    }

    @Override
    protected void check() {
        super.check();
        Checks.pe("broadcast", root, team.size);
        checkInPlaceOrApart();
    }

    @Override
    protected long execute() {
        long bytes = source.bytes();
        boolean small = bytes <= CollectiveRound.SMALL_BYTES;
        setArguments(source.length);
        if (small && team.me == root) {
            Memory.copy(source.offset(), round.outbox(bytes), bytes);
        }
        round.agree(Fingerprint.of(CollectiveKind.BROADCAST, source.element, root));
        if (!small) {
            fanOut.broadcast(root, source.displacement(), dest.displacement(), bytes);
            fanOut.complete();
        } else if (team.me != root || dest.first != source.first) {
            Memory.copy(round.inbox(root), dest.offset(), bytes);
        }
        return 0;
    }

    @Override
    protected void observeSource() {
        if (team.me == root) {
            super.observeSource();
        }
    }

    @Override
    protected void observeDest(long result) {
        if (team.me != root || dest.first != source.first) {
            super.observeDest(result);
        }
    }
}
