package org.jshmem.heap.join;

import java.io.IOException;
import java.nio.file.Path;
import org.jshmem.heap.job.JobControl;

/** A PE's seat in a job whose PEs have met. */
public final class Membership {
    private final JoinRequest request;
    private final MeetingFile file;

    Membership(JoinRequest request, MeetingFile file) {
        this.request = request;
        this.file = file;
    }

    /** Where to open the job's file. Closing it again would make the others take this PE for dead. */
    public Path path() throws IOException {
        return file.descriptor();
    }

    /** Keeps the seat, and watches the other PEs, for as long as the JVM runs. */
    public void watchPeers(JobControl control) {
        new PeerWatch(request, file, control).start();
    }

    /** Gives the seat up, so that the others do not wait for a PE that could not start. */
    public void abandon() throws IOException {
        file.close();
    }
}
