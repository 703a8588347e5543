package org.jshmem.internal.collective;

import java.lang.foreign.MemorySegment;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.sync.TeamHosts;
import org.jshmem.heap.job.Sizes;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.team.TeamState;

/**
 * The counterpart of {@link FanOut}: gives one member a window on every member's copy of an array. A near copy is read
 * and written in place. Far copies pass through a Java array, so that a window costs one round trip and not one for
 * each piece.
 */
final class FanIn {
    /** For all far members together. It stays in the second-level cache. */
    private static final long BUFFER_BYTES = 512 * Sizes.KIB;

    /** The most elements that a window may have. */
    final long windowLength;

    private final TeamState team;
    private final Element element;
    private final Object buffer;
    private final MemorySegment bufferBytes;

    /** By member: the index in the buffer of that member's window, or -1 for a member on this host. */
    private final int[] places;

    private long windowStart;

    FanIn(TeamState team, Element element) {
        this.team = team;
        this.element = element;
        TeamHosts hosts = team.hosts;
        int farMembers = team.size - hosts.nearPes.length;
        windowLength = farMembers == 0
                ? Long.MAX_VALUE
                : Sizes.alignUp(BUFFER_BYTES / farMembers, Fold.PIECE_BYTES) >> element.shift;
        buffer = element.access().newArray((int) (farMembers * windowLength));
        bufferBytes = element.access().segmentOf(buffer);
        places = new int[team.size];
        for (int member = 0, far = 0; member < team.size; member++) {
            places[member] = hosts.isFar(member) ? (int) (far++ * windowLength) : -1;
        }
    }

    /** Moves the window to a range of elements, and fetches the far members' values of that range. */
    void open(Region array, long start, long count) {
        windowStart = start;
        for (int member = 0; member < team.size; member++) {
            if (places[member] >= 0) {
                Peer.get(
                        team.pes[member],
                        offset(array, member, start),
                        bufferBytes,
                        at(member),
                        count << element.shift);
            }
        }
        Peer.awaitResults();
    }

    /** Copies a member's elements, from an index within the window, to the start of a Java array. */
    void load(Region array, int member, long index, Object piece, int count) {
        if (places[member] < 0) {
            element.access().load(offset(array, member, index), piece, 0, count);
        } else {
            System.arraycopy(buffer, places[member] + (int) (index - windowStart), piece, 0, count);
        }
    }

    /** The reverse of {@link #load}. A far member's elements replace the fetched ones, until {@link #writeBack}. */
    void store(Region array, int member, long index, Object piece, int count) {
        if (places[member] < 0) {
            element.access().store(piece, 0, offset(array, member, index), count);
        } else {
            System.arraycopy(piece, 0, buffer, places[member] + (int) (index - windowStart), count);
        }
    }

    /** Sends the far members the window's first elements. The next rendezvous completes the writes. */
    void writeBack(Region array, long count) {
        for (int member = 0; member < team.size; member++) {
            if (places[member] >= 0) {
                long offset = offset(array, member, windowStart);
                Peer.put(team.pes[member], offset, bufferBytes, at(member), count << element.shift);
            }
        }
    }

    private long offset(Region array, int member, long index) {
        return array.offsetOn(team.pes[member]) + (index << element.shift);
    }

    private long at(int member) {
        return (long) places[member] << element.shift;
    }
}
