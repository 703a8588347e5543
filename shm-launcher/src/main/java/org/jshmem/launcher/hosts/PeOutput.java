package org.jshmem.launcher.hosts;

import java.util.List;
import org.jshmem.launcher.output.JobOutput;
import org.jshmem.launcher.output.LineSink;
import org.jshmem.launcher.supervise.PeProcess;

/** The way of one PE's output and error from its host's launcher to the job's launcher. */
final class PeOutput {
    /** As {@link PeProcess#relayTo} takes them. */
    final List<LineSink> sinks;

    private final Channel channel;
    private final Outlet output;
    private final Outlet error;
    private final JobOutput both;

    PeOutput(Channel channel, int pe, int pes, boolean mergesStreams) {
        this.channel = channel;
        output = channel.outlet(Channel.stream(pe, 1));
        error = channel.outlet(Channel.stream(pe, 2));
        both = new JobOutput(output, mergesStreams ? output : error, false, null);
        sinks = both.sinksFor(pe, pes);
    }

    /** For a PE that is gone. Its pipes may never end, if a child of the PE holds them. */
    void endWhenDrained(PeProcess pe) {
        try {
            while (!pe.isDrained()) {
                Thread.yield();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        LineSink failed = both.failedSink();
        if (failed != null) {
            channel.send(new HostMessage.Refused(failed.describeFailure())); // The streams must not seem whole.
        } else {
            output.close();
            error.close();
        }
    }
}
