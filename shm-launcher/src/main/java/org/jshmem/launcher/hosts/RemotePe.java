package org.jshmem.launcher.hosts;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jshmem.heap.job.PeBlock;
import org.jshmem.launcher.output.LineSink;
import org.jshmem.launcher.output.Relay;
import org.jshmem.launcher.supervise.PeProcess;

/** A PE that a host's launcher runs. What is known of the PE comes from that launcher's reports. */
final class RemotePe extends PeProcess {
    private final Channel channel;
    private final List<Relay> relays = new ArrayList<>();
    private final CountDownLatch exited = new CountDownLatch(1);
    private volatile long pid;
    private volatile long cpuMillis;
    private volatile int status;
    private volatile boolean lost;
    private boolean hasCause;

    RemotePe(int number, PeBlock block, Channel channel) {
        super(number, block);
        this.channel = channel;
    }

    void started(long pid) {
        this.pid = pid;
    }

    /** The exit comes last, so that whoever sees it sees why. */
    void update(HostMessage.PeReport report) {
        report.state().copyTo(block);
        report.mail().copyTo(block);
        cpuMillis = report.cpuMillis();
        if (report.cause() != null && !hasCause) {
            hasCause = true;
            block.failure().write(report.cause());
        }
        if (report.status() != null) {
            status = report.status();
            exited.countDown();
        }
    }

    /** The PE's host is lost. That loss is the failure to report, and not this PE's end. */
    void lose() {
        if (isAlive()) {
            lost = true;
            status = 1;
            exited.countDown();
        }
    }

    @Override
    public void relayTo(List<LineSink> sinks) {
        for (int i = 0; i < sinks.size(); i++) {
            Inlet inlet = channel.inlet(Channel.stream(number, 1 + i));
            relays.add(new Relay(number, inlet::isOpen, inlet, sinks.get(i)));
            relays.getLast().start();
        }
    }

    @Override
    public long pid() {
        return pid;
    }

    @Override
    public Outlet input() {
        return channel.outlet(Channel.stream(number, 0));
    }

    @Override
    public void signal(int signal) {
        channel.send(new HostMessage.Signal(number, signal));
    }

    @Override
    public int exitValue() {
        return status;
    }

    @Override
    public long cpuMillis() {
        return cpuMillis;
    }

    @Override
    @SuppressWarnings("ReturnValueIgnored") // The caller looks again.
    public void awaitExit(long millis) throws InterruptedException {
        exited.await(millis, TimeUnit.MILLISECONDS);
    }

    /** The host's launcher kills and reaps the process when the channel is closed. */
    @Override
    public void kill() {}

    @Override
    public void reap() {}

    @Override
    public boolean wasSignalled() {
        return lost || super.wasSignalled();
    }

    @Override
    protected boolean isAlive() {
        return exited.getCount() > 0;
    }

    @Override
    protected void terminate(Duration grace, boolean first) {
        if (first) {
            channel.send(new HostMessage.End(number, grace));
        }
    }

    /** The streams always end: the host's launcher gives up on a pipe that a child holds. */
    @Override
    protected boolean isRelayed(long goneAt) throws InterruptedException {
        for (Relay relay : relays) {
            if (!relay.join(Duration.ofMillis(10))) {
                return false;
            }
        }
        return true;
    }
}
