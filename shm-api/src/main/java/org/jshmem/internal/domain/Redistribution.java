package org.jshmem.internal.domain;

import java.util.Objects;
import org.jshmem.Operation;
import org.jshmem.internal.collective.Pipe;
import org.jshmem.internal.collective.Staging;
import org.jshmem.internal.grid.Box;
import org.jshmem.internal.grid.Cursor;
import org.jshmem.internal.grid.Shuffle;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** One {@code redistribute}. Each pair of PEs moves the box in which the sender's and the receiver's blocks overlap. */
final class Redistribution extends Collective {
    private static final String CALL = "redistribute";

    private final Staging staging;
    private final Block source;

    /** Null if the program's domain is, which {@link #check} refuses on all PEs. */
    private final @Nullable Block dest;

    Redistribution(TeamState world, Staging staging, Block source, @Nullable Block dest) {
        super(world);
        this.staging = staging;
        this.source = source;
        this.dest = dest;
    }

    void run() {
        int shift = source.element().shift;
        run(CollectiveKind.REDISTRIBUTE, Listeners.NO_PE, source.count() << shift);
        for (int pe = 0; pe < team.size; pe++) {
            Listeners.sentPart(
                    Operation.DOMAIN_PART, pe, source.sharedWith(dest(), pe).points() << shift);
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    protected void check() {
        source.check(CALL);
        if (dest == null) {
            throw new NullPointerException(CALL + ": the domain to copy to is null; every PE passes one");
        }
        DomainShape from = source.domain().grid.shape;
        DomainShape to = dest.domain().grid.shape;
        if (!from.extents().equals(to.extents())) {
            throw new IllegalArgumentException(
                    CALL + ": the domains must have equal extents, but they are " + from + " and " + to);
        }
        if (source.array() == dest.array()) {
            throw new IllegalArgumentException(
                    CALL + ": the source and the destination are one array; use an array for each");
        }
        dest.check(CALL);
    }

    @Override
    protected long execute() {
        round.setArgument(0, source.domain().displacement());
        round.setArgument(1, dest().domain().displacement());
        round.agree(Fingerprint.of(CollectiveKind.REDISTRIBUTE, source.element(), 0));
        long gridBytes = Box.whole(source.tiling().shape()).points() << source.element().shift;
        new Shuffle() {
            @Override
            protected Cursor outgoing(int receiver) {
                return source.cursor(source.sharedWith(dest(), receiver));
            }

            @Override
            protected Cursor incoming(int sender) {
                return dest().cursor(dest().sharedWith(source, sender));
            }
        }.run(team, round, new Pipe(team, round, staging), gridBytes);
        return 0;
    }

    @Override
    protected void observeSource() {
        source.observe(CALL, false);
    }

    @Override
    protected void observeDest(long result) {
        dest().observe(CALL, true);
    }

    private Block dest() {
        return Objects.requireNonNull(dest);
    }
}
