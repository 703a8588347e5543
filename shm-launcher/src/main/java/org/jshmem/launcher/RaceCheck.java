package org.jshmem.launcher;

import java.lang.foreign.Arena;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jshmem.check.Checking;
import org.jshmem.heap.job.JobControl;
import org.jshmem.launcher.exit.ExitStatus;
import org.jshmem.launcher.linux.JobFiles;
import org.jshmem.launcher.linux.Requirements;
import org.jshmem.launcher.output.LineSink;
import org.jshmem.launcher.program.JobCommand;
import org.jshmem.launcher.supervise.PeGroup;

/** A job's {@code --check}. It passes the reports on as they come, on a thread of its own: the error stream may block. */
final class RaceCheck implements AutoCloseable {
    private static final long POLL_MILLIS = 50;

    private final Checking checking;
    private final PeGroup pes;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final Thread relay =
            Thread.ofPlatform().name("jshmem-check").daemon().unstarted(this::relay);

    /** The monitor guards this, and the checker's file against being unmapped. */
    private final StringBuilder text = new StringBuilder();

    private boolean closed;

    RaceCheck(JobCommand command, JobFiles files, JobControl control, Arena arena, PeGroup pes) {
        Requirements.requireModules("--check", "java.instrument");
        this.pes = pes;
        checking = new Checking(files.create("jshmem-check-"), control, arena);
        command.addTool(Checking.class, checking.jvmOptions(files.write("jshmem-agent-", Checking::writeAgent)));
        relay.start();
    }

    /** Call it once the PEs are gone. A job that was not checked in full has not passed either. */
    JobResult finish(JobResult result) throws InterruptedException {
        ended.countDown();
        if (result.status() == 0) {
            relay.join();
        } else {
            relay.join(TimeUnit.SECONDS.toMillis(2)); // A job that was told to end does not wait for a slow reader.
        }
        int own = checking.foundRace() ? ExitStatus.RACE : checking.isIncomplete() ? ExitStatus.FAILURE : 0;
        synchronized (this) {
            return new JobResult(result.status() == 0 ? own : result.status(), text + result.report());
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        ended.countDown();
    }

    private void relay() {
        try {
            boolean last;
            do {
                last = ended.await(POLL_MILLIS, TimeUnit.MILLISECONDS);
                takeReports().forEach(pes::say);
            } while (!last);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized List<String> takeReports() {
        List<String> reports = closed ? List.of() : checking.takeReports();
        reports.forEach(report -> text.append(LineSink.PREFIX).append(report).append('\n'));
        return reports;
    }
}
