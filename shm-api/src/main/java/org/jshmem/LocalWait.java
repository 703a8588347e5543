package org.jshmem;

import org.jshmem.atomics.Bell;
import org.jshmem.atomics.Deadlock;
import org.jshmem.atomics.Self;
import org.jshmem.atomics.Wait;

/** A wait for this PE's own memory to change. A plain put rings no bell, so it also polls. */
abstract class LocalWait extends Wait {
    private long epoch;

    /** Returns false if the time ran out. */
    final boolean run(Session session, long timeoutNanos) {
        epoch = session.epoch;
        try {
            return await(timeoutNanos);
        } catch (Deadlock proof) {
            throw DeadlockException.of(proof);
        }
    }

    @Override
    protected final long bell() {
        return Bell.of(Self.PE);
    }

    @Override
    protected final boolean isPolled() {
        return true;
    }

    @Override
    protected final long epoch() {
        return epoch;
    }
}
