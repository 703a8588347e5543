package org.jshmem.launcher.supervise;

import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import org.jshmem.heap.job.PeBlock;
import org.jshmem.launcher.output.LineSink;

/** One PE's process, on this host or another, as its job's thread sees it. */
public abstract class PeProcess {
    public final int number;
    public final PeBlock block;

    private boolean signalled;
    private boolean gone;
    private long goneAt;

    protected PeProcess(int number, PeBlock block) {
        this.number = number;
        this.block = block;
    }

    /** The sinks are for standard output and, unless it shares that pipe, for standard error. */
    public abstract void relayTo(List<LineSink> sinks);

    /** On its own host. */
    public abstract long pid();

    public abstract OutputStream input();

    /** Does nothing if it has ended. Any thread may call it. */
    public abstract void signal(int number);

    /** Once it is gone. */
    public abstract int exitValue();

    /** The CPU time that it has used. */
    public abstract long cpuMillis();

    /** Waits until it ends, but no longer than that. */
    public abstract void awaitExit(long millis) throws InterruptedException;

    public abstract void kill();

    /** Waits for it after {@link #kill}. */
    public abstract void reap();

    protected abstract boolean isAlive();

    /** Sends SIGTERM on the first call, and SIGKILL on one that comes after the first one's grace. */
    protected abstract void terminate(Duration grace, boolean first);

    /** Whether all that it wrote has been passed on. Waits a moment for that. */
    protected abstract boolean isRelayed(long goneAt) throws InterruptedException;

    /** Looks at the process, and returns whether it has ended since the last look. */
    public final boolean noticeExit() {
        if (gone || isAlive()) {
            return false;
        }
        gone = true;
        goneAt = System.nanoTime();
        return true;
    }

    public final boolean isGone() {
        return gone;
    }

    /** Whether the launcher ended it, so that its exit status says nothing about the program. */
    public boolean wasSignalled() {
        return signalled;
    }

    /** The first call sends SIGTERM, which runs the shutdown hooks. One after the grace sends SIGKILL. */
    public final void end(Duration grace) {
        if (!gone) {
            terminate(grace, !signalled);
            signalled = true;
        }
    }

    /** Whether it is gone, and all that it wrote has been passed on. */
    public final boolean isDrained() throws InterruptedException {
        return gone && isRelayed(goneAt);
    }
}
