package org.jshmem.launcher.hosts;

import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jshmem.ShmemException;
import org.jshmem.heap.job.HeapException;
import org.jshmem.launcher.exit.ExitStatus;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.linux.Signals;
import org.jspecify.annotations.Nullable;

/**
 * The main class of a host's launcher, which the job's launcher starts on each host. It runs that host's PEs as it is
 * told to, and is their agent. When the job's launcher is gone or silent, it ends them and exits.
 */
final class HostLauncher {
    /** The job's launcher says nothing while it waits for the slowest host. */
    private static final Duration TIME_TO_START = RemoteHost.TIME_TO_ANSWER.multipliedBy(2);

    private static final long TICK_MILLIS = 100;

    /** The program waits until the last PE is seen to have connected. */
    private static final long CONNECTING_TICK_MILLIS = 4;

    private final Channel channel;
    private final BlockingQueue<HostMessage> messages = new LinkedBlockingQueue<>();
    private @Nullable HostJob job;
    private @Nullable HostReporter reporter;

    private HostLauncher(Channel channel) {
        this.channel = channel;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        out.write(("\n" + HostCommand.GREETING + HostCommand.build() + "\n").getBytes(StandardCharsets.UTF_8));
        System.setOut(System.err); // Nothing else may write to the channel.
        Runtime.getRuntime().halt(new HostLauncher(new Channel(out)).run());
    }

    /** On the main thread, since the kernel kills a PE when the thread that started it ends. */
    private int run() throws InterruptedException {
        Thread.ofPlatform()
                .name("jshmem-channel")
                .daemon()
                .start(() ->
                        channel.read(new BufferedInputStream(new FileInputStream(FileDescriptor.in)), messages::add));
        try {
            return serve();
        } catch (StartException | HeapException | ShmemException | IOException e) {
            channel.send(new HostMessage.Refused(String.valueOf(e.getMessage())));
            return ExitStatus.FAILURE;
        } finally {
            channel.breakStreams();
            if (job != null) {
                job.endAll();
            }
            channel.close();
            channel.awaitClosed();
        }
    }

    private int serve() throws IOException, InterruptedException {
        while (true) {
            long tick = job != null && job.isConnecting() ? CONNECTING_TICK_MILLIS : TICK_MILLIS;
            HostMessage message = messages.poll(tick, TimeUnit.MILLISECONDS);
            Duration limit = reporter == null ? TIME_TO_START : Channel.SILENCE_LIMIT;
            if (message instanceof HostMessage.Closed) {
                return 0;
            } else if (message instanceof HostMessage.Plan plan) {
                job = new HostJob(plan, channel);
                channel.send(job.prepared());
            } else if (message != null && job != null) {
                handle(message, job);
            } else if (channel.silence().compareTo(limit) > 0) {
                System.err.println(
                        "its launcher gives up, having heard nothing from shmemrun for " + limit.toSeconds() + " s");
                return ExitStatus.FAILURE;
            }
            if (job != null) {
                job.tend();
                job.reportConnections();
            }
        }
    }

    private void handle(HostMessage message, HostJob job) throws IOException, InterruptedException {
        switch (message) {
            case HostMessage.Start start -> {
                reporter = job.start(start);
                Signals.forward(_ -> {}); // A batch system may warn every process. The job's launcher passes that on.
            }
            case HostMessage.Poll poll
            when reporter != null -> {
                job.tend();
                channel.send(reporter.answer(poll));
            }
            case HostMessage.Admit admit -> job.admit(admit.expected());
            case HostMessage.Serve _ -> job.serve();
            case HostMessage.End end -> job.end(end.pe(), end.grace());
            case HostMessage.Signal signal -> job.signal(signal.pe(), signal.number());
            case HostMessage.Deadlock proof -> job.announce(proof);
            case HostMessage.Finish _ -> job.finish();
            default -> throw new IllegalStateException("unexpected " + message);
        }
    }
}
