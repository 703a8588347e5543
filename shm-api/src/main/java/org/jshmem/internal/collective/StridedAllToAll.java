package org.jshmem.internal.collective;

import org.jshmem.atomics.Peer;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Blocks;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.observer.Span;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** {@code alltoallStrided}. */
public final class StridedAllToAll extends ArrayCollective {
    private long destStride;
    private long sourceStride;
    private long count;

    public StridedAllToAll(TeamState team) {
        super(team);
    }

    public void run(@Nullable Region dest, @Nullable Region source, long destStride, long sourceStride, long count) {
        long bytes = source == null || source.length == 0 ? 0 : total(count) << source.element.shift;
        enter(CollectiveKind.ALLTOALL_STRIDED, Listeners.NO_PE, bytes, dest, source);
        this.destStride = destStride;
        this.sourceStride = sourceStride;
        this.count = count;
        perform();
    }

    @Override
    protected void check() {
        super.check();
        String call = round.kind().label;
        long total = total(count);
        Blocks.check(call, "dest", 0, destStride, 1, count < 0 ? count : total, dest.length);
        Blocks.check(call, "source", 0, sourceStride, 1, total, source.length);
        Blocks.checkDisjoint(call, dest.element, dest.first, destStride, source.first, sourceStride, 1, total);
    }

    @Override
    protected long execute() {
        setArguments(count);
        round.setArgument(3, destStride);
        round.setArgument(4, sourceStride);
        round.agree(Fingerprint.of(CollectiveKind.ALLTOALL_STRIDED, source.element, 0));
        for (int member = 0; member < team.size; member++) {
            int pe = team.pes[member];
            long from = source.offsetOn(pe) + ((team.me * count * sourceStride) << source.element.shift);
            long to = dest.offset() + ((member * count * destStride) << source.element.shift);
            Peer.getBlocks(pe, source.element.access(), from, sourceStride, to, destStride, 1, count);
        }
        round.sync();
        return 0;
    }

    @Override
    protected void observeSource() {
        Observers.OBSERVER.local(round.kind().label, false, new Span(source, 0, sourceStride, 1, total(count)));
    }

    @Override
    protected void observeDest(long result) {
        Observers.OBSERVER.local(round.kind().label, true, new Span(dest, 0, destStride, 1, total(count)));
    }

    /** The elements for all members. No array has 2^48, so the clamp changes no verdict. */
    private long total(long count) {
        return Math.clamp(count, -1, 1L << 48) * team.size;
    }
}
