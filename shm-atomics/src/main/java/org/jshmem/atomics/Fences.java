package org.jshmem.atomics;

import java.lang.invoke.VarHandle;
import org.jshmem.heap.ThisPe;

/** OpenSHMEM's two ordering calls. A put on this host is a store, and those to another keep their order. */
public final class Fences {
    private Fences() {}

    /** Earlier accesses only have to precede later stores, and a release fence does that. */
    public static void fence() {
        VarHandle.releaseFence();
    }

    /** A later load must not pass an earlier store, and only a full fence forbids that. */
    public static void quiet() {
        if (ThisPe.SPANS_HOSTS) {
            Far.TRANSPORT.quiet();
        }
        VarHandle.fullFence();
    }

    /** Sends what waits in batches for other hosts. For a caller that may be about to look for the answer. */
    public static void flush() {
        if (ThisPe.SPANS_HOSTS) {
            Far.TRANSPORT.flush();
        }
    }
}
