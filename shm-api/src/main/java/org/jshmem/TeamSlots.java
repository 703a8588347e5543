package org.jshmem;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import org.jshmem.atomics.Self;
import org.jshmem.atomics.TeamSlot;
import org.jshmem.heap.Attachment;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.JobLayout;

/**
 * This PE's team slots. They are not on the symmetric heap, because only a parent's members split. A destroyed team's
 * slot is reused once every member has left {@code destroy}: until then a slower one may still be reading it.
 */
final class TeamSlots {
    static final int START_UP = 0;
    static final int WORLD = 1;
    static final int SHARED = 2;

    /** A destroyed team, with the count that each member's slot showed before that member left. */
    private static final class Retired {
        final Crew crew;
        final long[] tenancies;

        Retired(Crew crew, long[] tenancies) {
            this.crew = crew;
            this.tenancies = tenancies;
        }
    }

    private final Attachment job;
    private final BitSet taken = new BitSet();
    private final Deque<Retired> retired = new ArrayDeque<>();
    private int backed = JobFile.PREDEFINED_TEAMS;

    TeamSlots(Attachment job) {
        this.job = job;
    }

    long offset(int pe, int slot) {
        return job.control().layout().teamSlotOffset(pe, slot);
    }

    /** The offsets of every PE's slot of that number. */
    long[] offsets(int slot) {
        long[] offsets = new long[Self.PES];
        for (int pe = 0; pe < offsets.length; pe++) {
            offsets[pe] = offset(pe, slot);
        }
        return offsets;
    }

    /** Forgets every team. No PE may be using one. */
    synchronized void reset() {
        retired.clear();
        taken.clear();
        taken.set(0, JobFile.PREDEFINED_TEAMS);
        TeamSlot.reset(offset(Self.PE, WORLD));
        TeamSlot.reset(offset(Self.PE, SHARED));
    }

    /** Returns a slot that is ready for a new team. */
    synchronized int take(String call) {
        reclaim();
        // Those members have all met in destroy, and are a few instructions from leaving it.
        while (taken.nextClearBit(0) == JobLayout.TEAM_SLOTS && !retired.isEmpty()) {
            Thread.yield();
            reclaim();
        }
        int slot = taken.nextClearBit(0);
        if (slot == JobLayout.TEAM_SLOTS) {
            throw new OutOfSymmetricMemoryException(call + ": PE " + Self.PE + " is in "
                    + (slot - JobFile.PREDEFINED_TEAMS) + " teams, which is the limit; destroy those no longer needed");
        }
        if (slot == backed) {
            if (!job.pages().backZeroed(offset(Self.PE, slot), JobLayout.TEAM_SLOT_BYTES)) {
                throw new OutOfSymmetricMemoryException(call + ": the heap's file system has no room for another team;"
                        + " free some arrays, or name a larger one with --shm-dir");
            }
            backed++;
        }
        TeamSlot.reset(offset(Self.PE, slot));
        taken.set(slot);
        return slot;
    }

    /** Takes back a slot that no team came to use. */
    synchronized void give(int slot) {
        taken.clear(slot);
    }

    /** Meets for the last time, and leaves. */
    void destroy(Crew crew) {
        long[] tenancies = new long[crew.size];
        Arrays.setAll(tenancies, member -> TeamSlot.tenancies(crew.slots[member])); // Nobody can have left yet.
        crew.meet();
        crew.markDestroyed();
        TeamSlot.leave(crew.slots[crew.me]);
        synchronized (this) {
            retired.add(new Retired(crew, tenancies));
        }
    }

    private void reclaim() {
        while (!retired.isEmpty() && hasEmptied(retired.peek())) {
            taken.clear(retired.remove().crew.slot);
        }
    }

    private boolean hasEmptied(Retired team) {
        for (int member = 0; member < team.crew.size; member++) {
            if (TeamSlot.tenancies(team.crew.slots[member]) == team.tenancies[member]
                    && !job.control().pe(team.crew.pes[member]).hasExited()) {
                return false;
            }
        }
        return true;
    }
}
