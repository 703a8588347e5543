package org.jshmem.atomics.sync;

import org.jshmem.atomics.FutexWord;

/** Work that a PE must go on with while it waits, because its peers may be waiting for that work. */
public interface Progress {
    /**
     * Whether there is any now. Like {@link Wait#isOver} it writes nothing, and another thread may call it. Whoever
     * makes it true wakes the PE's {@link FutexWord}.
     */
    boolean isDue();

    /** Does what there is, without waiting. */
    void make();
}
