package org.jshmem.internal.team;

import java.util.Arrays;
import java.util.function.Consumer;
import org.jshmem.atomics.sync.Epoch;
import org.jshmem.atomics.sync.Rendezvous;
import org.jshmem.atomics.sync.TeamHosts;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.observer.ObservedTeam;
import org.jspecify.annotations.Nullable;

/** A team as one member sees it: who is in it, and whether it may still be used. */
public final class TeamState {
    public final Epoch epoch;

    /** The members' world numbers. Nobody changes this array. */
    public final int[] pes;

    public final int me;
    public final int size;

    public final TeamHosts hosts;

    /** The offsets of the members' slots. */
    final long[] slots;

    /** The number of this member's slot. */
    final int slot;

    final CollectiveRound round;

    /** If set, it is given the name of each collective call first, and may refuse the calling thread by throwing. */
    public @Nullable Consumer<String> gate;

    private boolean destroyed;
    private @Nullable ObservedTeam observed;
    private int @Nullable [] members;

    TeamState(Epoch epoch, int[] pes, long[] slots, int me, int slot, TeamHosts hosts, long[] localities) {
        this.epoch = epoch;
        this.pes = pes;
        this.slots = slots;
        this.me = me;
        this.slot = slot;
        size = pes.length;
        this.hosts = hosts;
        round = new CollectiveRound(
                epoch, Rendezvous.of(pes, slots, me, hosts, localities), pes, slot == TeamSlots.WORLD);
    }

    public void checkLive(String call) {
        epoch.checkOpen(call);
        if (destroyed) {
            throw new IllegalStateException(call + ": this team has been destroyed");
        }
    }

    public int worldPe(String call, int member) {
        checkLive(call);
        Checks.pe(call, member, size);
        return pes[member];
    }

    /** For listeners, which hear of a call before its root is checked. */
    public int worldPeOrNone(int member) {
        return member >= 0 && member < size ? pes[member] : Listeners.NO_PE;
    }

    /** The team's number for a world number, or -1. */
    public synchronized int memberOf(int worldPe) {
        if (members == null) {
            members = new int[ThisPe.PES];
            Arrays.fill(members, -1);
            for (int member = 0; member < size; member++) {
                members[pes[member]] = member;
            }
        }
        return members[worldPe];
    }

    /** The offset of the word with which {@code forEach} hands out its tasks. It is member 0's memory. */
    public long taskCounter() {
        return slots[0] + JobLayout.TASK_COUNTER_OFFSET;
    }

    /** Where a member's share of some bytes starts. Shares are whole cache lines, so no two members write to one. */
    public long shareStart(int member, long bytes) {
        return shareStart(member, size, bytes);
    }

    /** As {@link #shareStart(int, long)}, for any number of shares. */
    public static long shareStart(int share, int shares, long bytes) {
        return share == shares ? bytes : ((bytes >>> 6) * share / shares) << 6;
    }

    /** Made on first use, so that a job without an observer loads none of that package. */
    public synchronized ObservedTeam observed() {
        if (observed == null) {
            long firstSlot = ThisPe.JOB.layout().teamSlotOffset(0, 0);
            int[] places = new int[size];
            for (int member = 0; member < size; member++) {
                places[member] = (int) ((slots[member] - firstSlot) / JobLayout.TEAM_SLOT_BYTES);
            }
            observed = new ObservedTeam(pes, places, me, slot == TeamSlots.WORLD);
        }
        return observed;
    }

    void markDestroyed() {
        destroyed = true;
    }
}
