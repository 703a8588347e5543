package org.jshmem.internal.listener;

import org.jshmem.Operation;
import org.jshmem.ShmemListener;

/** A listener of the library's own, the profiler, which is told more of a call than a program's listeners are. */
public interface InnerListener extends ShmemListener {
    /** The batch that this thread is in moves that many bytes to or from one PE. */
    void reached(Operation batch, int pe, long bytes);

    /** Runs the program's own code within a collective, so that its time does not count as a wait. */
    void runOutsideWait(Runnable code);
}
