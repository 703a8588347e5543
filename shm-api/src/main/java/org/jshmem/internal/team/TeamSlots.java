package org.jshmem.internal.team;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jshmem.OutOfSymmetricMemoryException;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.sync.Epoch;
import org.jshmem.atomics.sync.TeamHosts;
import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.heap.Attachment;
import org.jshmem.heap.Pages;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.JobLayout;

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

    /** Every world number, in order. Nobody changes the array. */
    public final int[] allPes;

    public final TeamHosts worldHosts;

    private final Pages pages;
    private final JobControl job;
    private final int myPe;
    private final BitSet taken = new BitSet();
    private final Map<Integer, TeamState> teams = new HashMap<>();
    private final Deque<Retired> retired = new ArrayDeque<>();
    private final long[] localities;
    private int backed = JobFile.PREDEFINED_TEAMS;

    public TeamSlots(Attachment attachment) {
        pages = attachment.pages();
        job = attachment.control();
        myPe = attachment.pe();
        allPes = new int[job.settings().pes()];
        for (int pe = 0; pe < allPes.length; pe++) {
            allPes[pe] = pe;
        }
        worldHosts = new TeamHosts(job, allPes, myPe);
        localities = new long[allPes.length];
    }

    /** The offsets of some PEs' slots of one number. */
    public long[] offsets(int[] pes, int slot) {
        long[] offsets = new long[pes.length];
        for (int member = 0; member < pes.length; member++) {
            offsets[member] = offset(pes[member], slot);
        }
        return offsets;
    }

    long offset(int pe, int slot) {
        return job.layout().teamSlotOffset(pe, slot);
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
        TeamSlot.reset(offset(myPe, WORLD));
        TeamSlot.reset(offset(myPe, SHARED));
        resetCopies(worldHosts, WORLD);
    }

    /** Resets the copies of one of this PE's slots on a team's other hosts. The next rendezvous completes the writes. */
    void resetCopies(TeamHosts hosts, int slot) {
        TeamSlot.resetCopies(hosts, offset(myPe, slot));
    }

    /** Records where a PE runs, for the teams that are made from now on. All PEs must record the same. */
    public synchronized void setLocality(int pe, long locality) {
        localities[pe] = locality;
    }

    /** Makes the team of all PEs in {@link #WORLD}, or that of this host's in {@link #SHARED}. */
    public TeamState predefined(Epoch epoch, int slot) {
        int[] pes = slot == WORLD ? allPes : worldHosts.nearPes;
        return create(epoch, pes, offsets(pes, slot), Arrays.binarySearch(pes, myPe), slot);
    }

    synchronized TeamState create(Epoch epoch, int[] pes, long[] offsets, int me, int slot) {
        TeamHosts hosts = slot == WORLD ? worldHosts : new TeamHosts(job, pes, myPe);
        TeamState team = new TeamState(epoch, pes, offsets, me, slot, hosts, localities);
        teams.put(slot, team);
        return team;
    }

    /** Returns a slot that is ready for a new team. */
    synchronized int take(String call) {
        reclaim();
        // Those members have all met in destroy, and are a few instructions from leaving it.
        while (taken.nextClearBit(0) == JobLayout.TEAM_SLOTS && !retired.isEmpty()) {
            Peer.flush(); // Another host's members may be waiting likewise.
            Thread.yield();
            reclaim();
        }
        int slot = taken.nextClearBit(0);
        if (slot == JobLayout.TEAM_SLOTS) {
            throw new OutOfSymmetricMemoryException(call + ": PE " + myPe + " is in "
                    + (slot - JobFile.PREDEFINED_TEAMS) + " teams, which is the limit; destroy those no longer needed");
        }
        if (slot == backed) {
            if (!pages.backZeroed(offset(myPe, slot), JobLayout.TEAM_SLOT_BYTES)) {
                throw new OutOfSymmetricMemoryException(call + ": the heap's file system has no room for another team;"
                        + " free some arrays, or name a larger one with --shm-dir");
            }
            backed++;
        }
        TeamSlot.reset(offset(myPe, slot));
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

    private boolean hasEmptied(Retired retired) {
        for (int member = 0; member < retired.team.size; member++) {
            if (TeamSlot.generation(retired.team.slots[member]) == retired.generations[member]
                    && !job.pe(retired.team.pes[member]).hasExited()) {
                return false;
            }
        }
        return true;
    }
}
