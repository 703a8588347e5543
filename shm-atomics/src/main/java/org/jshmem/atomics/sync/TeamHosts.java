package org.jshmem.atomics.sync;

import java.util.Arrays;
import java.util.BitSet;
import org.jshmem.heap.job.JobControl;

/**
 * The hosts of a team, as one member sees them. On each host the team's first member is the <i>leader</i>, who receives
 * for all the members there. Nobody changes the arrays.
 */
public final class TeamHosts {
    /** The world numbers of the members on this host, in team order. The first is this host's leader. */
    public final int[] nearPes;

    /** The world numbers of the other hosts' leaders; none for a team on one host. */
    public final int[] farLeaders;

    private final int[] hostOfMember;
    private final int thisHost;

    /**
     * Looks the members up in a job.
     *
     * @param pes the members' world numbers
     * @param myPe the caller's world number
     */
    @SuppressWarnings("exports") // Every reader of this module reads the heap's too.
    public TeamHosts(JobControl job, int[] pes, int myPe) {
        thisHost = job.hostOf(myPe);
        hostOfMember = new int[pes.length];
        int[] near = new int[pes.length];
        int[] leaders = new int[pes.length];
        int nearCount = 0;
        int leaderCount = 0;
        BitSet seen = new BitSet();
        for (int member = 0; member < pes.length; member++) {
            int host = job.hostOf(pes[member]);
            hostOfMember[member] = host;
            if (host == thisHost) {
                near[nearCount++] = pes[member];
            } else if (!seen.get(host)) {
                seen.set(host);
                leaders[leaderCount++] = pes[member];
            }
        }
        nearPes = Arrays.copyOf(near, nearCount);
        farLeaders = Arrays.copyOf(leaders, leaderCount);
    }

    public boolean areSeveral() {
        return farLeaders.length > 0;
    }

    /** Whether any host has more members than its leader. */
    public boolean hasFollowers() {
        return hostOfMember.length > farLeaders.length + 1;
    }

    public int hostOf(int member) {
        return hostOfMember[member];
    }

    public boolean isFar(int member) {
        return hostOfMember[member] != thisHost;
    }
}
