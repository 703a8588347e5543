package org.jshmem.heap.join;

import java.io.IOException;
import java.util.BitSet;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.PeBlock;

/**
 * Does for a joined PE what the launcher does for its own: it marks the PEs whose processes have ended, for waits to
 * see, and carries out {@code globalExit}.
 */
final class PeerWatch extends Thread {
    private static final long TICK_NANOS = 200_000_000;

    /** Each PE starts from its own number, so a large job covers all its PEs in every tick even so. */
    private static final int PROBES_PER_TICK = 16;

    /** As under the launcher: time for the line that explains why the job ends, then for the shutdown hooks. */
    private static final long BEFORE_EXIT_NANOS = 500_000_000;

    private static final long HOOKS_NANOS = 2_000_000_000;

    private final JoinRequest request;
    private final MeetingFile file;
    private final JobControl control;
    private final BitSet reported = new BitSet();
    private int probed;

    PeerWatch(JoinRequest request, MeetingFile file, JobControl control) {
        super(null, null, JobFile.PEER_WATCH_THREAD, 0, false);
        this.request = request;
        this.file = file;
        this.control = control;
        probed = request.pe();
        setDaemon(true);
    }

    @Override
    public void run() {
        while (true) {
            sleepFor(TICK_NANOS);
            try {
                markEnded();
                // After that: a PE asks for the exit before it ends, and its end is then no death to report.
                OptionalInt status = control.globalExit();
                if (status.isPresent()) {
                    exit(status.getAsInt());
                }
                reportDeaths();
            } catch (IOException | OutOfMemoryError e) {
                // The kernel or the JVM is short of memory. The next tick tries again.
            }
        }
    }

    private void markEnded() throws IOException {
        for (int probes = Math.min(request.pes(), PROBES_PER_TICK); probes > 0; probes--) {
            probed = (probed + 1) % request.pes();
            PeBlock peer = control.pe(probed);
            if (probed != request.pe() && !peer.hasExited() && !file.isPresent(probed)) {
                if (peer.isClosed()) {
                    peer.markExited();
                } else {
                    peer.markDied();
                }
            }
        }
    }

    /** A PE that computes, polls or waits with a timeout gets no exception, so this line is all that its user sees. */
    private void reportDeaths() {
        for (int pe = 0; pe < request.pes(); pe++) {
            if (control.pe(pe).hasDied() && !reported.get(pe) && !control.isEnding()) {
                reported.set(pe);
                System.err.println("jshmem: " + request + ": PE " + pe + " (process "
                        + control.pe(pe).seat().pid() + ") has died: it ended without closing its Shmem");
            }
        }
    }

    /** Exits on another thread, since a flush or a shutdown hook may never return. */
    private static void exit(int status) {
        sleepFor(BEFORE_EXIT_NANOS);
        try {
            Thread.ofPlatform().name("jshmem-exit").daemon(false).start(() -> {
                System.out.flush();
                System.err.flush();
                Runtime.getRuntime().exit(status);
            });
            sleepFor(HOOKS_NANOS);
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    /** Others depend on this thread, so an interrupt does not stop it. */
    private static void sleepFor(long nanos) {
        long start = System.nanoTime();
        for (long left = nanos; left > 0; left = nanos - (System.nanoTime() - start)) {
            Thread.interrupted();
            LockSupport.parkNanos(left);
        }
    }
}
