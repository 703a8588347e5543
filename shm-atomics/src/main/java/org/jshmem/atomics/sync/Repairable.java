package org.jshmem.atomics.sync;

import org.jspecify.annotations.Nullable;

/**
 * A lock or a team, whose shared words a failed call has to put right. The thread that has failed may have no stack or
 * memory left for that, and then leaves it for later: see {@link Epoch#postpone}.
 */
public abstract class Repairable {
    /** These two link it into its epoch's list, so that postponing allocates nothing. The epoch's lock guards them. */
    boolean postponed;

    @Nullable
    Repairable nextPostponed;

    protected Repairable() {}

    /** Never waits. Any thread may call it, and it is called again if it throws. */
    protected abstract void repair();
}
