package org.jshmem.internal.collective;

import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;

/** {@code barrier} and {@code sync}. A rendezvous acts as a full fence, which is all that a barrier's quiet needs. */
public final class Barrier extends Collective {
    public Barrier(TeamState team) {
        super(team);
    }

    public void run(CollectiveKind kind) {
        run(kind, Listeners.NO_PE, 0);
    }

    @Override
    protected long execute() {
        round.agree();
        return 0;
    }
}
