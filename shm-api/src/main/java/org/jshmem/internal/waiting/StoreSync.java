package org.jshmem.internal.waiting;

import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;

/** {@code allStoreSync} on one counter. */
public final class StoreSync extends Collective {
    private final ByteCounter counter;
    private final long identity;

    /** The identity is a number by which the members can tell that they mean the same counter. */
    public StoreSync(TeamState world, ByteCounter counter, long identity) {
        super(world);
        this.counter = counter;
        this.identity = identity;
    }

    public void run() {
        run(CollectiveKind.ALL_STORE_SYNC, Listeners.NO_PE, 0);
    }

    @Override
    protected void check() {
        counter.checkLive("allStoreSync");
    }

    @Override
    protected long execute() {
        round.setArgument(0, identity);
        round.agree();
        counter.reset();
        round.sync(); // Or the reset could wipe a fast PE's next store.
        return 0;
    }
}
