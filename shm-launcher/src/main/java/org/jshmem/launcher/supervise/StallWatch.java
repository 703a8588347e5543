package org.jshmem.launcher.supervise;

import java.util.List;
import org.jshmem.atomics.sync.WaitStatus;

/** Notices when every PE has had a thread waiting for ten seconds, and none has been computing. */
final class StallWatch {
    static final int SECONDS = 10;

    /** A sleeping waiter wakes every millisecond, but stays well under this share of a CPU. */
    private static final double COMPUTING = 0.2;

    private final List<PeProcess> pes;
    private final int cpus;
    private final long[] cpuMillisAtStart;

    /** When the quiet spell under watch began, as {@link System#currentTimeMillis}; 0 if there is none. */
    private long start;

    private boolean warned;

    StallWatch(List<PeProcess> pes, int cpus) {
        this.pes = pes;
        this.cpus = cpus;
        cpuMillisAtStart = new long[pes.size()];
    }

    /** Call it often. True once at most. */
    boolean isTimeToWarn() {
        long latest = warned ? 0 : latestWait();
        long now = System.currentTimeMillis();
        if (latest == 0) {
            start = 0;
        } else if (start == 0 || latest > start) {
            restart(now);
        } else if (now - start >= SECONDS * 1000L) {
            warned = !anyComputed(now - start);
            restart(now);
            return warned;
        }
        return false;
    }

    /** When the last PE began to wait; 0 if one that the others could be waiting for has not. */
    private long latestWait() {
        long latest = 0;
        for (PeProcess pe : pes) {
            if (!pe.isGone() && !pe.block.isClosed()) {
                long since = WaitStatus.of(pe.block).waitingSince();
                if (since == 0) {
                    return 0;
                }
                latest = Math.max(latest, since);
            }
        }
        return latest;
    }

    private void restart(long now) {
        start = now;
        for (PeProcess pe : pes) {
            cpuMillisAtStart[pe.number] = cpuMillis(pe);
        }
    }

    /** The sum matters where many PEs compute on few CPUs, and each gets little. */
    private boolean anyComputed(long millis) {
        long sum = 0;
        for (PeProcess pe : pes) {
            long used = Math.max(0, cpuMillis(pe) - cpuMillisAtStart[pe.number]);
            if (used > COMPUTING * millis) {
                return true;
            }
            sum += used;
        }
        return sum > cpus * millis / 2;
    }

    private static long cpuMillis(PeProcess pe) {
        return pe.isGone() ? 0 : pe.cpuMillis();
    }
}
