package org.jshmem.internal.collective;

import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;

/** The barrier before and after a global array's {@code save} or {@code load}. All PEs must name the same array. */
public final class GlobalBarrier extends Collective implements AutoCloseable {
    private final CollectiveKind kind;
    private final Allocation array;

    private GlobalBarrier(TeamState world, CollectiveKind kind, Allocation array) {
        super(world);
        this.kind = kind;
        this.array = array;
    }

    /** Meets now, and again on closing: a file's error is thrown on all PEs, and the program may go on from there. */
    public static GlobalBarrier around(TeamState world, CollectiveKind kind, Allocation array) {
        GlobalBarrier barrier = new GlobalBarrier(world, kind, array);
        barrier.await();
        return barrier;
    }

    @Override
    public void close() {
        await();
    }

    private void await() {
        run(kind, Listeners.NO_PE, 0);
    }

    @Override
    protected void check() {
        array.checkLive(kind.label);
    }

    @Override
    protected long execute() {
        round.setArgument(0, array.displacement());
        round.agree();
        return 0;
    }
}
