package org.jshmem.internal.team;

import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.internal.listener.Listeners;

/** A team's last collective, after which its members leave their slots. */
public final class Destroy extends Collective {
    private final TeamSlots slots;

    public Destroy(TeamState team, TeamSlots slots) {
        super(team);
        this.slots = slots;
    }

    public void run() {
        team.checkLive("destroy");
        if (team.slot == TeamSlots.WORLD || team.slot == TeamSlots.SHARED) {
            throw new IllegalStateException("destroy: the world and shared teams cannot be destroyed, only split ones");
        }
        run(CollectiveKind.DESTROY, Listeners.NO_PE, 0);
    }

    @Override
    protected long execute() {
        long[] generations = new long[team.size];
        for (int member = 0; member < team.size; member++) {
            generations[member] = TeamSlot.generation(team.slots[member]); // Nobody can have left yet.
        }
        round.agree();
        team.markDestroyed();
        TeamSlot.leave(team.hosts, team.slots[team.me]);
        slots.retire(team, generations);
        return 0;
    }
}
