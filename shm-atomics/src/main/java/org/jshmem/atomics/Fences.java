package org.jshmem.atomics;

import java.lang.invoke.VarHandle;

/** OpenSHMEM's two ordering calls, where every put is a store that has already been issued. */
public final class Fences {
    private Fences() {}

    /** Earlier accesses only have to precede later stores, and a release fence does that. */
    public static void fence() {
        VarHandle.releaseFence();
    }

    /** A later load must not pass an earlier store, and only a full fence forbids that. */
    public static void quiet() {
        VarHandle.fullFence();
    }
}
