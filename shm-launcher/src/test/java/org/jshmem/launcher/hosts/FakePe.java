package org.jshmem.launcher.hosts;

import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.List;
import org.jshmem.heap.job.AddressSpace;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.heap.job.StrideLimit;
import org.jshmem.launcher.output.LineSink;
import org.jshmem.launcher.supervise.PeProcess;

/** A PE without a process. */
final class FakePe extends PeProcess {
    private boolean alive = true;

    FakePe(JobControl job, int number) {
        super(number, job.pe(number));
    }

    /** The control blocks of a job with one PE for each name of a host. */
    static JobControl job(String... hosts) {
        JobControl job = JobControl.format(
                Arena.ofAuto().allocate(JobLayout.peBlockOffset(hosts.length), Long.BYTES),
                new JobSettings(hosts.length, 1, JobSettings.NO_CAP, false),
                new AddressSpace(JobLayout.MAX_ALIGNMENT, StrideLimit.NONE),
                null,
                0);
        job.setHosts(HostMap.of(List.of(hosts)));
        return job;
    }

    /** With status 0, and as the host's launcher notes that. */
    void exit() {
        alive = false;
        noticeExit();
        block.markExited();
    }

    @Override
    protected boolean isAlive() {
        return alive;
    }

    @Override
    protected boolean isRelayed(long goneAt) {
        return true;
    }

    @Override
    public OutputStream input() {
        return OutputStream.nullOutputStream();
    }

    @Override
    public long pid() {
        return 0;
    }

    @Override
    public int exitValue() {
        return 0;
    }

    @Override
    public long cpuMillis() {
        return 0;
    }

    @Override
    public void relayTo(List<LineSink> sinks) {}

    @Override
    public void signal(int number) {}

    @Override
    public void awaitExit(long millis) {}

    @Override
    public void kill() {}

    @Override
    public void reap() {}

    @Override
    protected void terminate(Duration grace, boolean first) {}
}
