package org.jshmem.heap.join;

import java.util.Objects;
import org.jshmem.heap.job.JobLayout;

/**
 * Which PE of which job a JVM wants to be.
 *
 * @param restartable whether a PE that dies before all have met may be started again; a launcher's tasks never are
 */
public record JoinRequest(String name, int pe, int pes, boolean restartable) {
    /** Throws {@link IllegalArgumentException} if there can be no such PE. */
    public JoinRequest {
        if (Objects.requireNonNull(name, "name").isBlank()) {
            throw new IllegalArgumentException("the job's name is empty: choose one that all its PEs give");
        }
        MeetingFile.requireShort(name);
        if (pes < 1 || pes > JobLayout.MAX_PES) {
            throw new IllegalArgumentException("a job has 1 to " + JobLayout.MAX_PES + " PEs, not " + pes);
        }
        if (pe < 0 || pe >= pes) {
            throw new IllegalArgumentException("a job of " + pes + " has the PEs 0 to " + (pes - 1) + ", not " + pe);
        }
    }

    public boolean isSamePe(JoinRequest other) {
        return name.equals(other.name) && pe == other.pe && pes == other.pes;
    }

    @Override
    public String toString() {
        return "PE " + pe + " of " + pes + " in job '" + name + "'";
    }
}
