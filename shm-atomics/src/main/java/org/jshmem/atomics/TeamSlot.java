package org.jshmem.atomics;

import static org.jshmem.atomics.Words.LONG;
import static org.jshmem.heap.Memory.ALL;

import org.jshmem.heap.Memory;
import org.jshmem.heap.job.JobLayout;

/**
 * Where one member's words for one team lie. Only that member writes them, the bell aside.
 *
 * <pre>
 *     0 +----------------+
 *       | bell       int |  in the first member's slot: where the whole team sleeps
 *     8 | tenancies      |  teams that have left this slot
 *   128 +----------------+
 *       | even rounds    |  +  0  header: the round in the high half, the call in the low
 *  4352 +----------------+  +  8  five arguments, which all members must agree on
 *       | odd rounds     |  + 48  payload; its first 16 bytes share the header's cache line
 *  8576 +----------------+
 * </pre>
 */
public final class TeamSlot {
    public static final long ARGUMENTS_OFFSET = 8;
    public static final long PAYLOAD_OFFSET = 48;
    public static final int PAYLOAD_BYTES = 4096;

    static final long BELL_OFFSET = 0;

    private static final long TENANCIES_OFFSET = 8;
    private static final long FIRST_ARRIVAL_OFFSET = 128;
    private static final long ARRIVAL_BYTES = (JobLayout.TEAM_SLOT_BYTES - FIRST_ARRIVAL_OFFSET) / 2;

    private TeamSlot() {}

    /** Readies a used slot for round 1. The meeting that announces the slot releases these stores. */
    public static void reset(long slot) {
        Memory.setLong(slot + arrivalOffset(0), 0);
        Memory.setLong(slot + arrivalOffset(1), 0);
    }

    /** Acquires, so that a member seen to have left has finished reading the others' slots. */
    public static long tenancies(long slot) {
        return (long) LONG.getAcquire(ALL, slot + TENANCIES_OFFSET);
    }

    /** Says that the owner will touch no slot of this team again. Pairs with {@link #tenancies}. */
    public static void leave(long slot) {
        LONG.setRelease(ALL, slot + TENANCIES_OFFSET, tenancies(slot) + 1);
    }

    static long arrivalOffset(int round) {
        return FIRST_ARRIVAL_OFFSET + (round & 1) * ARRIVAL_BYTES;
    }
}
