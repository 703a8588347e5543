package org.jshmem.internal.team;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jshmem.OutOfSymmetricMemoryException;
import org.jshmem.atomics.Fences;
import org.jshmem.atomics.sync.Epoch;
import org.jshmem.atomics.sync.TeamHosts;
import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.heap.Pages;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.JobLayout;
import org.jspecify.annotations.Nullable;

/**
 * This PE's team slots, and the teams in them. They are not on the symmetric heap, because only a parent's members
 * split. A destroyed team's slot is reused once every member has left {@code destroy}: until then a slower one may
 * still be reading it.
 */
public final class TeamSlots {
    public static final int START_UP = 0;
    public static final int WORLD = 1;
    public static final int SHARED = 2;

    /** A destroyed team, with the generation that each member's slot showed before that member left. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Retired(TeamState team, long[] generations) {}

    private final Pages pages;
    private final BitSet taken = new BitSet();
    private final Map<Integer, TeamState> teams = new HashMap<>();
    private final Deque<Retired> retired = new ArrayDeque<>();
    private final long[] localities = new long[ThisPe.PES];
    private int backed = JobFile.PREDEFINED_TEAMS;

    public TeamSlots(Pages pages) {
        this.pages = pages;
    }

    public static int[] allPes() {
        int[] pes = new int[ThisPe.PES];
        for (int pe = 0; pe < pes.length; pe++) {
            pes[pe] = pe;
        }
        return pes;
    }

    /** The offsets of every PE's slot of that number. */
    public static long[] offsets(int slot) {
        long[] offsets = new long[ThisPe.PES];
        for (int pe = 0; pe < offsets.length; pe++) {
            offsets[pe] = offset(pe, slot);
        }
        return offsets;
    }

    static long offset(int pe, int slot) {
        return ThisPe.JOB.layout().teamSlotOffset(pe, slot);
    }

    /** Whether no thread is in a collective. */
    public synchronized boolean areIdle() {
        for (TeamState team : teams.values()) {
            if (!team.round.isIdle()) {
                return false;
            }
        }
        return true;
    }

    /** Forgets every team. No PE may be using one. */
    public synchronized void reset() {
        teams.clear();
        retired.clear();
        taken.clear();
        taken.set(0, JobFile.PREDEFINED_TEAMS);
        TeamSlot.reset(offset(ThisPe.NUMBER, WORLD));
        TeamSlot.reset(offset(ThisPe.NUMBER, SHARED));
        resetCopies(ThisPe.SPANS_HOSTS ? TeamHosts.of(allPes()) : null, WORLD);
    }

    /** Resets the copies of a slot on some hosts. The next rendezvous completes that. */
    static void resetCopies(@Nullable TeamHosts hosts, int slot) {
        for (int i = 0; hosts != null && i < hosts.farLeaders.length; i++) {
            TeamSlot.resetOn(hosts.farLeaders[i], offset(ThisPe.NUMBER, slot));
        }
    }

    /** Records where a PE runs, for the teams that are made from now on. All PEs must record the same. */
    public synchronized void setLocality(int pe, long locality) {
        localities[pe] = locality;
    }

    /** Makes the team of all PEs in {@link #WORLD}, or that of this host's in {@link #SHARED}. */
    public TeamState predefined(Epoch epoch, int slot) {
        int[] pes = new int[slot == WORLD ? ThisPe.PES : ThisPe.JOB.settings().hostPes()];
        long[] offsets = new long[pes.length];
        for (int pe = 0, member = 0; pe < ThisPe.PES; pe++) {
            if (slot == WORLD || !ThisPe.isFar(pe)) {
                pes[member] = pe;
                offsets[member++] = offset(pe, slot);
            }
        }
        return create(epoch, pes, offsets, Arrays.binarySearch(pes, ThisPe.NUMBER), slot);
    }

    synchronized TeamState create(Epoch epoch, int[] pes, long[] offsets, int me, int slot) {
        TeamState team = new TeamState(epoch, pes, offsets, me, slot, localities);
        teams.put(slot, team);
        return team;
    }

    /** Returns a slot that is ready for a new team. */
    synchronized int take(String call) {
        reclaim();
        // Those members have all met in destroy, and are a few instructions from leaving it.
        while (taken.nextClearBit(0) == JobLayout.TEAM_SLOTS && !retired.isEmpty()) {
            Fences.flush(); // Another host's members may be waiting likewise.
            Thread.yield();
            reclaim();
        }
        int slot = taken.nextClearBit(0);
        if (slot == JobLayout.TEAM_SLOTS) {
            throw new OutOfSymmetricMemoryException(call + ": PE " + ThisPe.NUMBER + " is in "
                    + (slot - JobFile.PREDEFINED_TEAMS) + " teams, which is the limit; destroy those no longer needed");
        }
        if (slot == backed) {
            if (!pages.backZeroed(offset(ThisPe.NUMBER, slot), JobLayout.TEAM_SLOT_BYTES)) {
                throw new OutOfSymmetricMemoryException(call + ": the heap's file system has no room for another team;"
                        + " free some arrays, or name a larger one with --shm-dir");
            }
            backed++;
        }
        TeamSlot.reset(offset(ThisPe.NUMBER, slot));
        taken.set(slot);
        return slot;
    }

    /** Takes back a slot that no team came to use. */
    synchronized void giveBack(int slot) {
        taken.clear(slot);
    }

    synchronized void retire(TeamState team, long[] generations) {
        retired.add(new Retired(team, generations));
    }

    private void reclaim() {
        while (!retired.isEmpty() && hasEmptied(retired.element())) {
            taken.clear(retired.remove().team.slot);
        }
    }

    private static boolean hasEmptied(Retired retired) {
        for (int member = 0; member < retired.team.size; member++) {
            if (TeamSlot.generation(retired.team.slots[member]) == retired.generations[member]
                    && !ThisPe.JOB.pe(retired.team.pes[member]).hasExited()) {
                return false;
            }
        }
        return true;
    }
}
