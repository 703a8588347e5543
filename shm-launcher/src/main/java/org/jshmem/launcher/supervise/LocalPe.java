package org.jshmem.launcher.supervise;

import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.heap.job.PeBlock;
import org.jshmem.heap.linux.Syscalls;
import org.jshmem.launcher.output.LineSink;
import org.jshmem.launcher.output.Relay;

/** A PE that is a child of this process. */
final class LocalPe extends PeProcess {
    private final Process process;
    private final List<Relay> relays = new ArrayList<>();
    private final List<ProcessHandle> descendants = new ArrayList<>();
    private long killAt;

    LocalPe(int number, Process process, PeBlock block) {
        super(number, block);
        this.process = process;
    }

    @Override
    public void relayTo(List<LineSink> sinks) {
        relays.add(new Relay(number, process::isAlive, process.getInputStream(), sinks.getFirst()));
        if (sinks.size() > 1) {
            relays.add(new Relay(number, process::isAlive, process.getErrorStream(), sinks.getLast()));
        }
        for (Relay relay : relays) {
            relay.start();
        }
    }

    @Override
    public long pid() {
        return process.pid();
    }

    @Override
    public OutputStream input() {
        return process.getOutputStream();
    }

    @Override
    public void signal(int number) {
        if (process.isAlive()) {
            Syscalls.kill(process.pid(), number);
        }
    }

    @Override
    public int exitValue() {
        return process.exitValue();
    }

    @Override
    public long cpuMillis() {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis();
    }

    @Override
    public void awaitExit(long millis) throws InterruptedException {
        process.waitFor(Duration.ofMillis(millis));
    }

    @Override
    public void kill() {
        if (process.isAlive()) {
            descendants.addAll(process.descendants().toList());
            process.toHandle().destroyForcibly();
        }
        for (ProcessHandle descendant : descendants) {
            descendant.destroyForcibly();
        }
        descendants.clear();
    }

    @Override
    public void reap() {
        if (process.isAlive()) {
            process.onExit().join();
        }
    }

    @Override
    protected boolean isAlive() {
        return process.isAlive();
    }

    @Override
    protected void terminate(Duration grace, boolean first) {
        if (first) {
            killAt = System.nanoTime() + grace.toNanos();
            descendants.addAll(process.descendants().toList()); // Once the PE is gone, nothing says that they are its.
            process.toHandle().destroy(); // Process.destroy would also close the pipes, with output still in them.
            descendants.forEach(ProcessHandle::destroy);
        } else if (System.nanoTime() - killAt > 0) {
            kill();
        }
    }

    @Override
    protected boolean isRelayed(long goneAt) throws InterruptedException {
        for (Relay relay : relays) {
            if (!relay.isDrained(goneAt)) {
                return false;
            }
        }
        return true;
    }
}
