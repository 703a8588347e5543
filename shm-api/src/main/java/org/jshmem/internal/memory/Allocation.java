package org.jshmem.internal.memory;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.atomics.sync.Epoch;
import org.jshmem.heap.Heap;
import org.jspecify.annotations.Nullable;

/** A block of the symmetric heap, and whether it may still be used. All handles on the block share one. */
public final class Allocation {
    public static final long DEFAULT_ALIGNMENT = 64;

    public final Epoch epoch;
    public final Heap.Block block;

    /** What an observer keeps about the block. It is set before the allocation is given out. */
    public @Nullable Object observed;

    /**
     * All ones, then 0. Handles AND their length with it, so one comparison checks bounds and liveness. It is not
     * volatile, because that would keep the check in every loop. So a loop that is already running may not notice
     * another thread's {@code free}; it cannot crash the JVM, because the mapping stays.
     */
    private long liveMask = -1;

    private final List<Runnable> watchers = new ArrayList<>();
    private String fate = "freed";
    private int waitSets;

    public Allocation(Epoch epoch, Heap.Block block) {
        this.epoch = epoch;
        this.block = block;
    }

    public long displacement() {
        return block.displacement();
    }

    public long liveMask() {
        return liveMask;
    }

    public boolean isLive() {
        return liveMask != 0;
    }

    public void checkLive(String call) {
        if (liveMask == 0) {
            throw dead(call);
        }
    }

    /** Runs an action when this allocation dies, or now if it has. For handles that keep their own copy of a limit. */
    public synchronized void onDeath(Runnable action) {
        if (isLive()) {
            watchers.add(action);
        } else {
            action.run();
        }
    }

    /** Ends the block's use. The fate completes the message "this symmetric object has been ...". */
    public synchronized void kill(String fate) {
        this.fate = fate;
        liveMask = 0;
        for (Runnable watcher : watchers) {
            watcher.run();
        }
    }

    /** Numbers the wait sets on this allocation, from 0. Two threads may get one number, which does no harm. */
    public int nextWaitSet() {
        return waitSets++;
    }

    public IllegalStateException dead(String call) {
        return epoch.isOpen()
                ? new IllegalStateException(call + ": this "
                        + (block.shares() == null ? "symmetric object" : "global array") + " has been " + fate)
                : Epoch.closed(call);
    }
}
