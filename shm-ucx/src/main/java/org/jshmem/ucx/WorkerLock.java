package org.jshmem.ucx;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.ShmemException;
import org.jspecify.annotations.Nullable;

/**
 * Guards a PE's worker and connections. A holder never waits for the network.
 *
 * <p>It has no queue. A monitor or a {@code ReentrantLock} wakes only the first thread in line, and if that is a virtual
 * thread whose carrier is computing, all behind it go on waiting for a lock that is free.
 */
final class WorkerLock {
    private static final VarHandle HELD = findHeld();
    private static final int SPINS = 32;
    private static final int YIELDS = 256;
    private static final long PAUSE_NANOS = 50_000;

    /**
     * What has cut a far call short, and so left the connections in an unknown state. Nobody gets the lock afterwards.
     * Handlers assign this field directly, since after a stack overflow they may have no room for a call.
     */
    volatile @Nullable Throwable broken;

    @SuppressWarnings("UnusedVariable") // HELD uses it.
    private boolean held;

    /** Whether a thread has waited for a while, so that one that takes the lock again and again lets it in. */
    private volatile boolean wanted;

    /**
     * Waits for the lock, and keeps the thread's interrupt flag.
     *
     * @throws ShmemException if the lock is broken
     */
    void acquire() {
        if (wanted) {
            wanted = false;
            Thread.yield();
        }
        for (long tries = 0; !tryAcquire(); tries++) {
            pause(tries);
        }
    }

    /** The compare-and-set acquires what the last holder has released. */
    boolean tryAcquire() {
        checkIntact();
        return HELD.compareAndSet(this, false, true);
    }

    void release() {
        HELD.setRelease(this, false);
    }

    void checkIntact() {
        Throwable cause = broken;
        if (cause != null) {
            throw unusable(cause);
        }
    }

    private static ShmemException unusable(Throwable cause) {
        ShmemException refusal = new ShmemException("this PE's connections to the other hosts are unusable, and its"
                + " pending calls are lost: a call was cut short by " + cause
                + (cause instanceof VirtualMachineError ? ". Give the PEs more stack (-J-Xss) or heap (-J-Xmx)" : ""));
        refusal.initCause(cause);
        return refusal;
    }

    private void pause(long tries) {
        if (tries < SPINS) {
            Thread.onSpinWait();
            return;
        }
        wanted = true;
        if (tries < SPINS + YIELDS || Thread.currentThread().isInterrupted()) {
            Thread.yield();
        } else {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    private static VarHandle findHeld() {
        try {
            return MethodHandles.lookup().findVarHandle(WorkerLock.class, "held", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("held", e);
        }
    }
}
