package org.jshmem.atomics.sync;

import java.util.Arrays;
import org.jshmem.atomics.Far;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.Words;

/**
 * Carries a team's arrivals to its other hosts, into the same slots of their files. So members on any host read all
 * arrivals from their own memory. The last member to arrive on a host sends for all there, in one message to each host.
 */
final class ArrivalRelay {
    /*
     * Visibility: the additions to the counter form one chain of volatile updates, so the last to arrive acquires the
     * others' arrivals. Their puts are complete, because a member is quiet before it arrives.
     *
     * Reuse: no member leaves a round before SENT says that its arrival is on its way. So rounds do not mix on the
     * counter, and the news that a member has closed, which waits for this host's messages, cannot overtake its arrival.
     *
     * Order: successive rounds may be sent by different members. But the sender's own arrival comes last, so no host
     * ends a round, and lets its memory be reused, before the whole message has taken effect.
     */

    private final int[] farLeaders;
    private final long futex;

    /** The slots of the members on this host. This member's is the last. */
    private final long[] nearSlots;

    private final long ownSlot;
    private final long counter;
    private final long sent;

    ArrivalRelay(TeamHosts hosts, int[] pes, long[] slots, int me, long futex) {
        this.futex = futex;
        farLeaders = hosts.farLeaders;
        ownSlot = slots[me];
        long[] near = new long[slots.length];
        int count = 0;
        long leadersSlot = 0;
        for (int member = 0; member < pes.length; member++) {
            leadersSlot = pes[member] == hosts.nearPes[0] ? slots[member] : leadersSlot;
            if (member != me && !hosts.isFar(member)) {
                near[count++] = slots[member];
            }
        }
        near[count++] = ownSlot;
        nearSlots = Arrays.copyOf(near, count);
        counter = leadersSlot + TeamSlot.GROUP_COUNTER_OFFSET;
        sent = leadersSlot + TeamSlot.RELEASE_OFFSET;
    }

    /** Counts this member's arrival, which has been written. The last member of this host sends all its arrivals. */
    void arrive(int round, long payloadBytes) {
        Words.set(lengthOffset(ownSlot, round), TeamSlot.PAYLOAD_OFFSET + payloadBytes);
        if (count(round) < nearSlots.length) {
            return;
        }
        for (int pe : farLeaders) {
            for (long slot : nearSlots) {
                mirror(pe, slot, round);
            }
            Far.TRANSPORT.wake(pe, futex);
        }
        Words.setVolatile(sent, round); // Volatile: it precedes the reads by which this member decides to wake others.
        Far.TRANSPORT.flush();
    }

    boolean isSent(int round) {
        return (int) Words.getAcquire(sent) == round;
    }

    /**
     * Sends this member's arrival by itself, so that reports elsewhere name only those who are missing. It waits, or a
     * late copy could overwrite a later round.
     */
    void sendAlone(int round) {
        for (int pe : farLeaders) {
            mirror(pe, ownSlot, round);
            Far.TRANSPORT.wake(pe, futex);
        }
        Far.TRANSPORT.drain();
    }

    /** Tells the other hosts what {@link Rendezvous#abandon} has written. */
    void abandon(int round) {
        Words.set(lengthOffset(ownSlot, round), TeamSlot.PAYLOAD_OFFSET + TeamSlot.PAYLOAD_BYTES);
        sendAlone(round);
        for (int pe : farLeaders) {
            Peer.setLong(pe, ownSlot + TeamSlot.ABANDONED_OFFSET, 1);
        }
    }

    /** The counter holds its round too, since an {@code init} that has failed can be tried again. */
    private int count(int round) {
        long seen = Words.getVolatile(counter);
        while (true) {
            long next = (int) (seen >>> Integer.SIZE) == round ? seen + 1 : Rendezvous.headerOf(round, 1);
            long found = Words.compareAndExchange(counter, seen, next);
            if (found == seen) {
                return (int) next;
            }
            seen = found;
        }
    }

    private static void mirror(int pe, long slot, int round) {
        Far.TRANSPORT.mirror(pe, slot + TeamSlot.arrivalOffset(round), (int) Words.get(lengthOffset(slot, round)));
    }

    private static long lengthOffset(long slot, int round) {
        return slot + TeamSlot.GROUP_VALUES_OFFSET + (long) (round & 1) * Long.BYTES;
    }
}
