package org.jshmem.ucx;

import java.util.concurrent.locks.LockSupport;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobFile;

/** Sees to it that a PE's pending calls take effect soon, whatever the program does next, and before it exits. */
final class Flusher extends Thread {
    private static final long TICK_NANOS = 1_000_000;
    private static final int TICKS_AWAKE = 16;

    private final UcxTransport transport;

    /** It ticks while the PE sends, since waking it for each call would cost more than the call. */
    private volatile boolean asleep;

    Flusher(UcxTransport transport) {
        super(null, null, JobFile.FLUSHER_THREAD, 0, false);
        setDaemon(true);
        this.transport = transport;
    }

    /** The caller holds the transport's lock, so either this sees the sleeper or the sleeper's last tick sees the call. */
    void rouse() {
        if (asleep) {
            LockSupport.unpark(this);
        }
    }

    @Override
    public void start() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::drainAtExit, "jshmem-drain"));
        super.start();
    }

    @Override
    public void run() {
        while (true) {
            try {
                work();
            } catch (OutOfMemoryError e) {
                LockSupport.parkNanos(TICK_NANOS); // The program may get over that, and depends on this thread.
            } catch (RuntimeException | Error e) {
                giveUp(e);
            }
        }
    }

    private void work() {
        asleep = true;
        if (!transport.tick()) {
            LockSupport.park();
        }
        asleep = false;
        for (int tick = 1; tick <= TICKS_AWAKE; tick++) {
            Thread.interrupted(); // It would end every pause at once.
            LockSupport.parkNanos(TICK_NANOS);
            transport.tick();
            if (tick == TICKS_AWAKE / 2) {
                transport.beginSettling();
            }
        }
    }

    /** When the job is being ended, the other hosts may be gone. */
    private void drainAtExit() {
        try {
            if (!ThisPe.JOB.isEnding()) {
                transport.drain();
            }
        } catch (RuntimeException e) {
            giveUp(e);
        }
    }

    /** Calls of the program's are lost, and it may never call again to hear of that. */
    private static void giveUp(Throwable cause) {
        System.err.println("jshmem: PE " + ThisPe.NUMBER + " cannot complete its calls to other hosts: " + cause);
        Runtime.getRuntime().halt(1);
    }
}
