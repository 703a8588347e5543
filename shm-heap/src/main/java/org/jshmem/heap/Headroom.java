package org.jshmem.heap;

import java.io.File;
import org.jshmem.heap.job.Sizes;
import org.jshmem.heap.linux.Cgroup;
import org.jshmem.heap.linux.Machine;
import org.jspecify.annotations.Nullable;

/**
 * How much more memory the whole job can take now, by the tightest limit.
 *
 * @param bytes for all PEs together
 * @param limit that limit's name
 * @param cure how to raise it
 */
public record Headroom(long bytes, String limit, String cure) {
    /** Left to each JVM, which goes on compiling and collecting: past a memory limit the kernel kills. */
    private static final long RESERVE_PER_PE = 16 * Sizes.MIB;

    /** The folder is the one whose file system holds the job's file; null for a memfd, which only memory limits. */
    public static Headroom measure(Machine machine, @Nullable File folder, int pes) {
        long reserve = (pes + 2) * RESERVE_PER_PE;
        Headroom tightest =
                new Headroom(machine.availableBytes() - reserve, "the machine's available memory", "free some memory");
        for (Cgroup group : machine.cgroups()) {
            long room = group.limit() - group.used() - reserve;
            if (room < tightest.bytes) {
                tightest = new Headroom(
                        room,
                        "the cgroup memory limit of " + Sizes.show(group.limit()) + " at " + group.path(),
                        "raise the container's or the batch job's memory limit");
            }
        }
        // A tmpfs with no size limit reports a size of 0.
        if (folder != null && folder.getTotalSpace() > 0 && folder.getUsableSpace() < tightest.bytes) {
            tightest = new Headroom(
                    folder.getUsableSpace(),
                    "the file system of " + folder,
                    "enlarge it, or name another with --shm-dir");
        }
        return new Headroom(Math.max(0, tightest.bytes), tightest.limit, tightest.cure);
    }
}
