package org.jshmem;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.heap.Heap;

/** A block of the symmetric heap, and whether it may still be used. All handles on the block share one. */
final class Allocation {
    final Session session;
    final Heap.Block block;

    /**
     * All ones, then 0. Handles AND their length with it, so one comparison checks bounds and liveness. Not volatile:
     * that would keep the check in every loop, and a thread that races with {@code free} cannot crash the JVM anyway,
     * because the mapping stays.
     */
    long liveMask = -1;

    private final List<Remote> watched = new ArrayList<>();
    private String fate = "freed";

    Allocation(Session session, Heap.Block block) {
        this.session = session;
        this.block = block;
    }

    boolean isLive() {
        return liveMask != 0;
    }

    void checkLive(String call) {
        if (liveMask == 0) {
            throw dead(call);
        }
    }

    /** Tells a copy when this allocation dies. Not for a slice's, which would be kept until then. */
    synchronized void watch(Remote remote) {
        if (isLive()) {
            watched.add(remote);
            remote.watchedLength = remote.length;
        }
    }

    /** Ends its use. The fate completes "it has been ...". */
    synchronized void kill(String fate) {
        this.fate = fate;
        liveMask = 0;
        for (Remote remote : watched) {
            remote.watchedLength = 0;
        }
    }

    IllegalStateException dead(String call) {
        return session.isOpen()
                ? new IllegalStateException(call + ": this symmetric object has been " + fate)
                : Session.closed(call);
    }
}
