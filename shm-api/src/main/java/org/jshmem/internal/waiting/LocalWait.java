package org.jshmem.internal.waiting;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jshmem.DeadlockException;
import org.jshmem.atomics.FutexWord;
import org.jshmem.atomics.sync.Deadlock;
import org.jshmem.atomics.sync.Epoch;
import org.jshmem.atomics.sync.Wait;
import org.jshmem.heap.ThisPe;

/** A wait for this PE's own memory to change. A plain put wakes nobody, so it also polls. */
public abstract class LocalWait extends Wait {
    protected LocalWait() {}

    /** A timeout in nanoseconds, from 0 to just under {@link #FOREVER}. */
    public static long nanosOf(Duration timeout) {
        return Math.clamp(TimeUnit.NANOSECONDS.convert(timeout), 0, FOREVER - 1);
    }

    /** Returns false if the time ran out. */
    public final boolean run(Epoch epoch, long timeoutNanos) {
        try {
            return await(epoch, timeoutNanos);
        } catch (Deadlock proof) {
            throw new DeadlockException(proof.report());
        }
    }

    @Override
    protected final long futex() {
        return FutexWord.of(ThisPe.NUMBER);
    }

    @Override
    protected boolean isPolled() {
        return true;
    }
}
