package org.jshmem.internal.collective;

import org.jshmem.atomics.sync.TeamHosts;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.CollectiveRound;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** {@code broadcast} of a symmetric array. */
public final class Broadcast extends ArrayCollective {
    private int root;

    public Broadcast(TeamState team) {
        super(team);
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
        if (!small && ThisPe.SPANS_HOSTS && team.hosts != null) {
            deliverAcross(team.hosts, bytes);
        } else if (!small) {
            deliverShare(source.offsetOn(team.pes[root]), bytes);
            round.sync();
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

    /** The root puts the data once on each other host, where the others copy it from their leader. */
    private void deliverAcross(TeamHosts hosts, long bytes) {
        int rootPe = team.pes[root];
        if (team.me == root) {
            hosts.putToLeaders(source.offset(), dest.displacement(), bytes);
        }
        if (!ThisPe.isFar(rootPe) && source.offsetOn(rootPe) != dest.offset()) {
            Memory.copy(source.offsetOn(rootPe), dest.offset(), bytes);
        }
        round.sync();
        if (hosts.hasFollowers) {
            if (ThisPe.isFar(rootPe) && hosts.leader != ThisPe.NUMBER) {
                Memory.copy(dest.offsetOn(hosts.leader), dest.offset(), bytes);
            }
            round.sync();
        }
    }

    /** Each member, the root too, delivers one share to all: no CPU idles, and each line of the source is read once. */
    private void deliverShare(long from, long bytes) {
        long start = team.shareStart(team.me, bytes);
        long share = team.shareStart(team.me + 1, bytes) - start;
        for (int pe : team.pes) {
            if (dest.offsetOn(pe) != from) {
                Memory.copy(from + start, dest.offsetOn(pe) + start, share);
            }
        }
    }
}
