package org.jshmem.atomics.sync;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.heap.ThisPe;

/**
 * One thread that polls for all of this PE's long waits that need polling, so that a thousand idle waiters wake a CPU
 * no more often than one. It starts when there are several such waits, and ends when there are none.
 */
@SuppressWarnings("LockOnNonEnclosingClassLiteral") // It works on the state of LongWaits, so it shares that lock.
final class Poller extends Thread {
    /** Sleeping ten times as long as a pass takes keeps very many waiters from using a whole CPU. */
    private static final long SLEEP_PER_PASS = 10;

    /** Guarded, like all else here, by the lock of {@link LongWaits}. That hands each condition over and back. */
    private static final Set<LongWait> WAITS = new LinkedHashSet<>();

    private static boolean running;

    private Poller() {
        super(null, null, "jshmem-poller", 0, false);
        setDaemon(true);
    }

    /**
     * Parks the calling thread until its wait needs its attention, or for at most that time.
     *
     * @return false if no thread could be started, so that the caller has to poll for itself
     */
    static boolean park(LongWait wait, long nanos) {
        try {
            if (!add(wait)) {
                return false;
            }
            LockSupport.parkNanos(nanos);
            return true;
        } finally {
            synchronized (LongWaits.class) {
                WAITS.remove(wait);
            }
        }
    }

    private static boolean add(LongWait wait) {
        synchronized (LongWaits.class) {
            try {
                WAITS.add(wait);
                if (!running) {
                    new Poller().start();
                    running = true;
                }
                return true;
            } catch (OutOfMemoryError e) {
                return false;
            }
        }
    }

    @Override
    public void run() {
        long futex = FutexWord.of(ThisPe.NUMBER);
        long lastInspection = System.nanoTime();
        while (true) {
            long armed = FutexWord.arm(futex);
            long start = System.nanoTime();
            boolean inspect = start - lastInspection >= Wait.INSPECTION_NANOS;
            lastInspection = inspect ? start : lastInspection;
            if (!pass(inspect)) {
                return;
            }
            long micros = (System.nanoTime() - start) / 1000 * SLEEP_PER_PASS;
            int step = Long.SIZE - Long.numberOfLeadingZeros(micros);
            try {
                FutexWord.sleep(futex, armed, Math.clamp(step, Wait.LAST_POLL_STEP, FutexWord.LONGEST_STEP));
            } catch (InterruptedException e) {
                // Others depend on this thread, so it goes on.
            }
        }
    }

    /** Wakes each thread whose wait has ended. Returns false if there are no waits left. */
    private static boolean pass(boolean inspect) {
        synchronized (LongWaits.class) {
            try {
                for (LongWait wait : WAITS) {
                    if (hasEnded(wait, inspect)) {
                        LockSupport.unpark(wait.thread);
                    }
                }
            } catch (OutOfMemoryError e) {
                // Even an iterator takes memory. The next pass tries again.
            }
            running = !WAITS.isEmpty();
            return running;
        }
    }

    private static boolean hasEnded(LongWait wait, boolean inspect) {
        try {
            wait.over = wait.over || wait.condition.isOver();
            return wait.over || (inspect && LongWaits.inspect(wait));
        } catch (RuntimeException | Error e) {
            return true; // Its own thread will meet the same, such as a freed array, and throw it.
        }
    }
}
