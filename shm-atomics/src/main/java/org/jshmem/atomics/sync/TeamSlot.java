package org.jshmem.atomics.sync;

import org.jshmem.atomics.Peer;
import org.jshmem.atomics.Words;

/**
 * Where one member's words for one team lie. The member writes its arrivals, and all members share the other parts.
 *
 * <pre>
 *     0 +----------------+
 *       | futex word     |  in the first member's slot: where a flat team sleeps
 *     8 | generation     |  teams that have left this slot
 *    16 | abandoned      |  1 once the member has given up a collective of this team
 *   128 +----------------+
 *       | even rounds    |  +  0  header: the round in the high half, the call in the low
 *  4352 +----------------+  +  8  five arguments, on which all members must agree
 *       | odd rounds     |  + 48  payload; its first 16 bytes share the header's cache line
 *  8576 +----------------+
 *       | group counter  |  these three serve a GroupedRendezvous, or an ArrivalRelay
 *  8704 | group values   |  a cache line for even rounds, and one for odd
 *  8832 | release        |  in the first member's slot: the last round completed, the futex word, and the result
 *  9472 | task counter   |  in the first member's slot: the tasks of a forEach that members have taken
 *  9600 +----------------+
 * </pre>
 */
public final class TeamSlot {
    public static final int PAYLOAD_BYTES = 4096;
    public static final int RESULT_BYTES = 512;

    static final int ARGUMENTS = 5;

    static final long FUTEX_OFFSET = 0;
    static final long ABANDONED_OFFSET = 16;
    static final long ARGUMENTS_OFFSET = 8;
    static final long PAYLOAD_OFFSET = 48;
    static final long GROUP_COUNTER_OFFSET = 8576;
    static final long GROUP_VALUES_OFFSET = 8704;
    static final long RELEASE_OFFSET = 8832;
    static final long RELEASE_FUTEX_OFFSET = RELEASE_OFFSET + Long.BYTES;
    static final long RESULT_OFFSET = RELEASE_FUTEX_OFFSET + Long.BYTES;

    private static final long GENERATION_OFFSET = 8;
    private static final long FIRST_ARRIVAL_OFFSET = 128;
    private static final long ARRIVAL_BYTES = (GROUP_COUNTER_OFFSET - FIRST_ARRIVAL_OFFSET) / 2;

    private TeamSlot() {}

    /** Readies a used slot for round 1. The rendezvous that announces the slot releases these stores. */
    public static void reset(long slot) {
        Words.set(slot + ABANDONED_OFFSET, 0);
        Words.set(slot + arrivalOffset(0), 0);
        Words.set(slot + arrivalOffset(1), 0);
        Words.set(slot + GROUP_COUNTER_OFFSET, 0);
        Words.set(slot + RELEASE_OFFSET, 0);
    }

    /** Resets the slot's copies on the other hosts, where an earlier team's rounds may still stand. */
    public static void resetCopies(TeamHosts hosts, long slot) {
        for (int pe : hosts.farLeaders) {
            Peer.putLong(pe, slot + ABANDONED_OFFSET, 0);
            Peer.putLong(pe, slot + arrivalOffset(0), 0);
            Peer.putLong(pe, slot + arrivalOffset(1), 0);
        }
    }

    /** Acquires, so that a member seen to have left has finished reading the others' slots. */
    public static long generation(long slot) {
        return Words.getAcquire(slot + GENERATION_OFFSET);
    }

    /** Says that the owner will touch no slot of this team again. The release pairs with {@link #generation}. */
    public static void leave(TeamHosts hosts, long slot) {
        long generation = generation(slot) + 1;
        Words.setRelease(slot + GENERATION_OFFSET, generation);
        for (int pe : hosts.farLeaders) {
            Peer.setLong(pe, slot + GENERATION_OFFSET, generation);
        }
    }

    static long arrivalOffset(int round) {
        return FIRST_ARRIVAL_OFFSET + (round & 1) * ARRIVAL_BYTES;
    }
}
