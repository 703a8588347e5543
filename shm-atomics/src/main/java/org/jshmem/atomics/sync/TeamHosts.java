package org.jshmem.atomics.sync;

import java.util.Arrays;
import java.util.BitSet;
import org.jshmem.atomics.Far;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.HostMap;
import org.jspecify.annotations.Nullable;

/** The hosts of a team that has several. On each, the first member is the <i>leader</i>, who receives for all there. */
public final class TeamHosts {
    /** World numbers. Nobody changes the array. */
    public final int[] farLeaders;

    public final int leader;

    /** Whether any host has more members than its leader. */
    public final boolean hasFollowers;

    private final int[] hostOfMember;

    private TeamHosts(int[] pes) {
        HostMap hosts = Known.HOSTS;
        hostOfMember = new int[pes.length];
        BitSet seen = new BitSet();
        int[] leaders = new int[hosts.size()];
        int count = 0;
        int near = 0;
        for (int member = 0; member < pes.length; member++) {
            int host = hosts.hostOf(pes[member]);
            hostOfMember[member] = host;
            if (!seen.get(host) && ThisPe.isFar(pes[member])) {
                leaders[count++] = pes[member];
            } else if (!seen.get(host)) {
                near = pes[member];
            }
            seen.set(host);
        }
        farLeaders = Arrays.copyOf(leaders, count);
        leader = near;
        hasFollowers = pes.length > count + 1;
    }

    /** Takes the members' world numbers, the caller's among them. Returns null if all are on this host. */
    public static @Nullable TeamHosts of(int[] pes) {
        for (int pe : pes) {
            if (ThisPe.isFar(pe)) {
                return new TeamHosts(pes);
            }
        }
        return null;
    }

    /** The first PE of each host of the job. */
    static int[] firstPes() {
        return Known.FIRST_PES;
    }

    /** The first PE on the same host as this one. */
    static int firstBeside(int pe) {
        return Known.FIRST_PES[Known.HOSTS.hostOf(pe)];
    }

    public int hostOf(int member) {
        return hostOfMember[member];
    }

    /** Puts bytes of this host's file at a displacement in each far leader's heap. */
    public void putToLeaders(long from, long displacement, long bytes) {
        for (int pe : farLeaders) {
            Far.TRANSPORT.put(pe, ThisPe.offsetOf(pe, displacement), Memory.ALL, from, bytes);
        }
    }

    /** A class of its own, since a job on one host has no map. */
    private static final class Known {
        static final HostMap HOSTS = ThisPe.JOB.hosts().orElseThrow();
        static final int[] FIRST_PES = new int[HOSTS.size()];

        static {
            Arrays.setAll(FIRST_PES, HOSTS::firstPeOn);
        }
    }
}
