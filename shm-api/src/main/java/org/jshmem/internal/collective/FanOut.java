package org.jshmem.internal.collective;

import java.util.Arrays;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.sync.TeamHosts;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.team.CollectiveRound;
import org.jshmem.internal.team.TeamState;

/**
 * Brings one member's data to all members, within a collective on which all have agreed. The data crosses to each other
 * host once, to the leader there, from whom that host's other members copy it.
 *
 * <p>Every member makes the same calls, at most one for each owner, and then calls {@link #complete}. Places are
 * displacements: the source is in the owner's heap, and the destination in every member's.
 */
final class FanOut {
    private final TeamState team;
    private final CollectiveRound round;
    private final TeamHosts hosts;
    private final int nearIndex;

    /** The displacement and the bytes of each part that this host's leader receives. */
    private final long[] farParts;

    private int farWords;

    /** By host: the last range that {@link #mirrorTo} has sent there in this round. */
    private final long[] mirrored;

    FanOut(TeamState team, CollectiveRound round) {
        this.team = team;
        this.round = round;
        hosts = team.hosts;
        int index = 0;
        while (hosts.nearPes[index] != team.pes[team.me]) {
            index++;
        }
        nearIndex = index;
        farParts = new long[2 * (team.size - hosts.nearPes.length)];
        int lastHost = 0;
        for (int member = 0; member < team.size; member++) {
            lastHost = Math.max(lastHost, hosts.hostOf(member));
        }
        mirrored = new long[lastHost + 1];
    }

    /** For a lone part. Each member of the owner's host delivers one share to all there, so that no CPU idles. */
    void broadcast(int owner, long source, long dest, long bytes) {
        crossHosts(owner, source, dest, bytes);
        if (!hosts.isFar(owner)) {
            long from = ThisPe.offsetOf(team.pes[owner], source);
            long start = TeamState.shareStart(nearIndex, hosts.nearPes.length, bytes);
            long share = TeamState.shareStart(nearIndex + 1, hosts.nearPes.length, bytes) - start;
            for (int pe : hosts.nearPes) {
                if (ThisPe.offsetOf(pe, dest) != from) {
                    Memory.copy(from + start, ThisPe.offsetOf(pe, dest) + start, share);
                }
            }
        }
    }

    /** For one part among many. Each member of the owner's host copies the part for itself. */
    void copy(int owner, long source, long dest, long bytes) {
        crossHosts(owner, source, dest, bytes);
        long from = ThisPe.offsetOf(team.pes[owner], source);
        long to = ThisPe.offsetOf(ThisPe.NUMBER, dest);
        if (!hosts.isFar(owner) && from != to) {
            Memory.copy(from, to, bytes);
        }
    }

    /** The members on this host, to whom an owner that computes its part writes directly. See {@link #send}. */
    int[] nearPes() {
        return hosts.nearPes;
    }

    /** For the owner of a computed part: sends a range that is ready in its own destination to the other hosts. */
    void send(long dest, long bytes) {
        putToLeaders(dest, dest, bytes);
    }

    /** For every member: names the whole of an owner's computed part. */
    void expect(int owner, long dest, long bytes) {
        if (hosts.isFar(owner)) {
            farParts[farWords++] = dest;
            farParts[farWords++] = bytes;
        }
    }

    /** Waits until every member has every part, and nobody touches another member's memory any more. */
    void complete() {
        int words = farWords;
        farWords = 0;
        round.sync();
        if (hosts.areSeveral() && hosts.hasFollowers()) {
            for (int i = 0; nearIndex != 0 && i < words; i += 2) {
                long from = ThisPe.offsetOf(hosts.nearPes[0], farParts[i]);
                Memory.copy(from, ThisPe.offsetOf(ThisPe.NUMBER, farParts[i]), farParts[i + 1]);
            }
            round.sync();
        }
    }

    /** Copies a range of this member's staging buffer to the same offset on each other host, for all to read there. */
    void mirror(long offset, long bytes) {
        for (int pe : hosts.farLeaders) {
            Peer.put(pe, offset, Memory.ALL, offset, bytes);
        }
    }

    /** As {@link #mirror}, for one member's host. A range that several members in a row need goes once. */
    void mirrorTo(int member, long offset, long bytes) {
        if (hosts.isFar(member) && bytes > 0 && mirrored[hosts.hostOf(member)] != offset) {
            mirrored[hosts.hostOf(member)] = offset;
            Peer.put(team.pes[member], offset, Memory.ALL, offset, bytes);
        }
    }

    /** Ends a round of {@link #mirrorTo}, after which the buffer may hold new data. */
    void forgetMirrored() {
        Arrays.fill(mirrored, 0);
    }

    private void crossHosts(int owner, long source, long dest, long bytes) {
        if (owner == team.me) {
            putToLeaders(source, dest, bytes);
        }
        expect(owner, dest, bytes);
    }

    private void putToLeaders(long source, long dest, long bytes) {
        for (int pe : hosts.farLeaders) {
            Peer.put(pe, ThisPe.offsetOf(pe, dest), Memory.ALL, ThisPe.offsetOf(ThisPe.NUMBER, source), bytes);
        }
    }
}
