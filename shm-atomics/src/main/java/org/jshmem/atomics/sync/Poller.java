package org.jshmem.atomics.sync;

import java.util.concurrent.locks.LockSupport;
import org.jshmem.atomics.FutexWord;
import org.jshmem.heap.ThisPe;

/**
 * One thread that polls for all of this PE's long waits that need polling, so that a thousand idle waiters wake a CPU
 * no more often than one. It starts when there are several such waits, and ends when there are none.
 */
@SuppressWarnings("LockOnNonEnclosingClassLiteral") // The poller works on the state of LongWaits.
final class Poller extends Thread {
    /** Sleeping ten times as long as a pass takes keeps very many waiters from using a whole CPU. */
    private static final long SLEEP_PER_PASS = 10;

    /** Guarded, like the waits, by the lock of {@link LongWaits}. That hands each condition over and back. */
    private static boolean running;

    private Poller() {
        super(null, null, "jshmem-poller", 0, false);
        setDaemon(true);
    }

    static void ensureRunning() {
        if (!running) {
            new Poller().start();
            running = true;
        }
    }

    @Override
    public void run() {
        while (true) {
            try {
                poll();
                return;
            } catch (InterruptedException | OutOfMemoryError e) {
                // Others depend on this thread, so it goes on. Even an iterator takes memory.
                LockSupport.parkNanos(1000L << Wait.LAST_POLL_STEP);
            }
        }
    }

    private static void poll() throws InterruptedException {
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
            FutexWord.sleep(futex, armed, Math.clamp(step, Wait.LAST_POLL_STEP, FutexWord.LONGEST_STEP));
        }
    }

    /** Wakes each thread whose wait has ended. Returns false if there are no waits left. */
    private static boolean pass(boolean inspect) {
        synchronized (LongWaits.class) {
            for (LongWait wait : LongWaits.POLLED) {
                if (hasEnded(wait, inspect)) {
                    LockSupport.unpark(wait.thread);
                }
            }
            running = !LongWaits.POLLED.isEmpty();
            return running;
        }
    }

    private static boolean hasEnded(LongWait wait, boolean inspect) {
        try {
            wait.over = wait.over || wait.condition.isOver();
            return wait.over || !wait.epoch.isOpen() || (inspect && LongWaits.inspect(wait));
        } catch (RuntimeException | Error e) {
            return true; // The waiting thread will meet the same failure, such as a freed array, and throw.
        }
    }
}
