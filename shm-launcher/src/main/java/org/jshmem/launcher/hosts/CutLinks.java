package org.jshmem.launcher.hosts;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out from the agents' heartbeats whether a link is cut, and whose. */
final class CutLinks {
    private final List<String> names;

    /** For how many milliseconds each host has not heard each other one. */
    private final long[][] silences;

    CutLinks(List<String> names) {
        this.names = names;
        silences = new long[names.size()][names.size()];
    }

    /** Takes one host's figures. Returns the report, if one of them is past the limit. */
    @Nullable
    String update(int host, long[] itsSilences) {
        silences[host] = itsSilences;
        long limit = Channel.SILENCE_LIMIT.toMillis();
        for (int other = 0; other < names.size(); other++) {
            if (itsSilences[other] > limit) {
                // Links that went at one moment reach the limit a little apart.
                int worst = unreachableFrom(host, limit / 2).size()
                                > unreachableFrom(other, limit / 2).size()
                        ? host
                        : other;
                return "host " + names.get(worst) + " has been cut off from "
                        + String.join(", ", unreachableFrom(worst, limit / 2))
                        + " for " + Channel.SILENCE_LIMIT.toSeconds()
                        + " s: check its link, and that --network names a device"
                        + " on which the firewall passes any TCP port";
            }
        }
        return null;
    }

    private List<String> unreachableFrom(int host, long millis) {
        List<String> others = new ArrayList<>();
        for (int other = 0; other < names.size(); other++) {
            if (Math.max(silences[host][other], silences[other][host]) > millis) {
                others.add(names.get(other));
            }
        }
        return others;
    }
}
