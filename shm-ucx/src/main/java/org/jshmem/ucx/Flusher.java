package org.jshmem.ucx;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.heap.job.FailureRecord;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobFile;

/** Sees to it that a PE's pending calls take effect soon, whatever the program does next; or else fails the job. */
final class Flusher extends Thread {
    private static final long TICK_NANOS = 1_000_000;
    private static final int TICKS_AWAKE = 16;

    /** A thread that holds the lock is sending already, so only some ticks are worth waiting for it. */
    private static final int TICKS_TO_INSIST = 4;

    /** A thread whose stack has overflowed cannot wake this one, which therefore looks now and then. */
    private static final long IDLE_NANOS = 500_000_000;

    /** For the program to report an {@link Error} itself, with the line that met it. */
    private static final Duration LET_THE_PROGRAM_SPEAK = Duration.ofSeconds(1);

    final Streams streams;

    private final JobControl job;
    private final FailureRecord failure;

    /** The thread ticks while the PE sends, since waking it for each call would cost more than the call. */
    private volatile boolean asleep;

    Flusher(ConnectedPe pe) {
        super(null, null, JobFile.FLUSHER_THREAD, 0, false);
        setDaemon(true);
        job = pe.job();
        failure = job.pe(pe.number()).failure();
        streams = new Streams(pe, this::rouse);
    }

    @Override
    public void run() {
        try {
            while (true) {
                work();
            }
        } catch (RuntimeException | Error e) {
            long deadline = System.nanoTime() + LET_THE_PROGRAM_SPEAK.toNanos();
            while (deadline - System.nanoTime() > 0) {
                pause(deadline - System.nanoTime());
            }
            failJob(e);
        }
    }

    /** Calls are lost that other PEs may wait for, and the program may never call again to hear of that. */
    synchronized void failJob(Throwable cause) {
        try {
            if (!job.isEnding() && failure.read().isEmpty()) {
                StringWriter trace = new StringWriter();
                cause.printStackTrace(new PrintWriter(trace));
                failure.write(new FailureRecord.Cause(
                        FailureRecord.Kind.EXCEPTION,
                        cause.getClass().getName(),
                        0,
                        cause.toString(),
                        trace.toString()));
            }
        } catch (OutOfMemoryError e) {
            Runtime.getRuntime().halt(1);
        }
    }

    /** The caller holds the lock, so either the caller sees the sleeper or the sleeper's last tick sees the call. */
    private void rouse() {
        if (asleep) {
            LockSupport.unpark(this);
        }
    }

    private void work() {
        asleep = true;
        while (!streams.tick(false)) {
            pause(IDLE_NANOS);
        }
        asleep = false;
        for (int tick = 1; tick <= TICKS_AWAKE; tick++) {
            pause(TICK_NANOS);
            streams.tick(tick % TICKS_TO_INSIST == 0);
            if (tick == TICKS_AWAKE / 2) {
                streams.beginSettling();
            }
        }
    }

    private static void pause(long nanos) {
        Thread.interrupted(); // An interrupt would end every pause at once.
        LockSupport.parkNanos(nanos);
    }
}
