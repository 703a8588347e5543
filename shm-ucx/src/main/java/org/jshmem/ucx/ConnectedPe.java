package org.jshmem.ucx;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.ShmemException;
import org.jshmem.atomics.sync.NetworkWaits;
import org.jshmem.heap.Attachment;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.JobControl;

/**
 * A PE that is connected to every other host: all that its transport is made from.
 *
 * @param file the mapping of this host's whole file
 * @param endpoints to each host's agent; unused for the PE's own host
 * @param patience how long a failure is left for the launcher or the program to report, which know more of it
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record ConnectedPe(
        JobControl job,
        MemorySegment file,
        int number,
        long token,
        Worker worker,
        long[] endpoints,
        Waiter.Display display,
        Duration patience) {
    private static final long LONGEST_PAUSE_NANOS = 8_000_000;

    /**
     * Connects this process, and waits until the launchers have accounted for every connection of the job.
     *
     * @throws ShmemException if UCX cannot be used, a host cannot be reached, or a stranger has connected
     */
    static ConnectedPe connect() throws IOException {
        Directory directory;
        try (InputStream in =
                new BufferedInputStream(new FileInputStream(System.getProperty(Directory.PATH_PROPERTY)))) {
            directory = Directory.readFrom(in);
        }
        Attachment self = Attachment.get();
        HostMap hosts = self.control().hosts().orElseThrow();
        UcxWorker worker = UcxWorker.create(directory.ucx());
        worker.gate.close(List.of()); // Nobody connects to a PE.
        long[] endpoints = new long[hosts.size()];
        for (int host = 0; host < endpoints.length; host++) {
            if (host != hosts.hostOf(self.pe())) {
                endpoints[host] = worker.connect(
                        directory.agents().get(host), host, hosts.names().get(host));
            }
        }
        directory.signIns().add(self.pe(), Outgoing.ofThisProcess(directory.agents()));
        Waiter.Display display = new InReports();
        awaitAgent(self.control(), display);
        return new ConnectedPe(
                self.control(),
                self.pages().memory(),
                self.pe(),
                directory.token(),
                worker,
                endpoints,
                display,
                Duration.ofSeconds(5));
    }

    private static void awaitAgent(JobControl job, Waiter.Display display) {
        long start = System.nanoTime();
        boolean shown = false;
        while (!job.isAgentServing()) {
            long waited = System.nanoTime() - start;
            if (!shown && waited > Duration.ofSeconds(1).toNanos()) {
                shown = true;
                display.show("starting, waiting for every PE to connect", waited);
            }
            LockSupport.parkNanos(Math.min(waited / 4, LONGEST_PAUSE_NANOS));
        }
        if (shown) {
            display.hide();
        }
    }

    private static final class InReports implements Waiter.Display {
        @Override
        public void show(String text, long waitedNanos) {
            NetworkWaits.enter(text, waitedNanos);
        }

        @Override
        public void hide() {
            NetworkWaits.leave();
        }
    }
}
