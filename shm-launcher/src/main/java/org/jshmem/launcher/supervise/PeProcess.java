package org.jshmem.launcher.supervise;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.heap.job.PeBlock;
import org.jshmem.launcher.output.LineSink;
import org.jshmem.launcher.output.Relay;

/** One PE's process, as its job's thread sees it. */
final class PeProcess {
    final int number;
    final Process process;
    final PeBlock block;

    private final List<Relay> relays = new ArrayList<>();
    private final List<ProcessHandle> descendants = new ArrayList<>();
    private boolean signalled;
    private long killAt;
    private boolean gone;
    private long goneAt;

    PeProcess(int number, Process process, PeBlock block) {
        this.number = number;
        this.process = process;
        this.block = block;
    }

    /** The sinks are for standard output and, unless it shares that pipe, for standard error. */
    void relayTo(List<LineSink> sinks) {
        relays.add(new Relay(number, process, process.getInputStream(), sinks.getFirst()));
        if (sinks.size() > 1) {
            relays.add(new Relay(number, process, process.getErrorStream(), sinks.getLast()));
        }
        for (Relay relay : relays) {
            relay.start();
        }
    }

    /** Looks at the process, and returns whether it has ended since the last look. */
    boolean noticeExit() {
        if (gone || process.isAlive()) {
            return false;
        }
        gone = true;
        goneAt = System.nanoTime();
        return true;
    }

    boolean isGone() {
        return gone;
    }

    /** Whether the launcher ended it, so that its exit status says nothing about the program. */
    boolean wasSignalled() {
        return signalled;
    }

    /** The first call sends SIGTERM, which runs the shutdown hooks. One after the grace sends SIGKILL. */
    void end(Duration grace) {
        if (gone) {
            return;
        }
        if (!signalled) {
            signalled = true;
            killAt = System.nanoTime() + grace.toNanos();
            descendants.addAll(process.descendants().toList()); // Once the PE is gone, nothing says that they are its.
            process.toHandle().destroy(); // Process.destroy would also close the pipes, with output still in them.
            descendants.forEach(ProcessHandle::destroy);
        } else if (System.nanoTime() - killAt > 0) {
            kill();
        }
    }

    void kill() {
        if (process.isAlive()) {
            descendants.addAll(process.descendants().toList());
            process.toHandle().destroyForcibly();
        }
        for (ProcessHandle descendant : descendants) {
            descendant.destroyForcibly();
        }
        descendants.clear();
    }

    void reap() {
        if (process.isAlive()) {
            process.onExit().join();
        }
    }

    /** Whether it is gone, and all that it wrote has been passed on. */
    boolean isDrained() throws InterruptedException {
        for (Relay relay : relays) {
            if (!gone || !relay.isDrained(goneAt)) {
                return false;
            }
        }
        return gone;
    }
}
