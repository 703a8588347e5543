package org.jshmem.ucx;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jshmem.atomics.HostMemory;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.JobControl;

/**
 * The work of an agent's thread: it carries out far PEs' messages. It also exchanges heartbeats with the other agents,
 * because TCP takes minutes to notice a cut link.
 */
final class Service implements Worker.Listener {
    private static final int HEARTBEAT_MILLIS = 500;

    /** After a sleep this long without a PE's message, the host's waiting PEs need leave the agent no CPU. */
    private static final int BUSY_MILLIS = 10;

    private final Worker worker;
    private final long token;
    private final JobControl job;
    private final long[] endpoints;
    private final Answers answers;
    private final Requests requests;
    private final Backoff backoff = new Backoff();

    /** The number of the next message from each PE. */
    private final long[] sequences;

    private final AtomicLongArray heardAt;
    private long nextBeat = System.nanoTime();
    private boolean busy;

    /** Whether no PE's message has come since the last sleep began. */
    private boolean quiet;

    /**
     * Tells the host's PEs that the agent serves.
     *
     * @param file the mapping of the host's whole file
     * @param endpoints to the agent of each earlier host
     */
    Service(Worker worker, long token, MemorySegment file, Bounds.Backing backing, int host, long[] endpoints) {
        this.worker = worker;
        this.token = token;
        this.endpoints = endpoints;
        job = new JobControl(file);
        HostMap hosts = job.hosts().orElseThrow();
        answers = new Answers(worker, token, host, hosts.pes());
        Bounds bounds = new Bounds(job.layout(), hosts, host, backing);
        requests = new Requests(new HostMemory(file), bounds, answers, hosts.pes());
        sequences = new long[hosts.pes()];
        heardAt = new AtomicLongArray(hosts.size());
        for (int other = 0; other < hosts.size(); other++) {
            heardAt.set(other, System.nanoTime());
        }
        job.markAgentServing();
    }

    /** Returns only by an exception, when a message is refused or an answer cannot be sent. */
    void run() {
        worker.setListener(this);
        while (true) {
            step();
        }
    }

    /** Any thread may ask. */
    Duration silenceOf(int host) {
        return Duration.ofNanos(System.nanoTime() - heardAt.get(host));
    }

    /** A method of its own, which the JIT compiles as a whole and not from the middle of a loop. */
    private void step() {
        if (System.nanoTime() - nextBeat >= 0) {
            for (long endpoint : endpoints) {
                answers.sendHeartbeat(endpoint, true);
            }
            nextBeat = System.nanoTime() + HEARTBEAT_MILLIS * 1_000_000L;
        }
        boolean any = worker.progress();
        answers.reclaim();
        if (!any && !backoff.tryYield() && worker.arm()) {
            setBusy(busy && !quiet);
            quiet = true;
            worker.sleep(busy ? BUSY_MILLIS : HEARTBEAT_MILLIS);
        }
    }

    @Override
    public void received(long header, long headerBytes, long data, long bytes, long endpoint) {
        if (!Protocol.hasToken(header, headerBytes, token)) {
            return;
        }
        long sender = Protocol.get(header + Protocol.SENDER);
        if (sender < 0) {
            heardAt.set(Math.toIntExact(~sender), System.nanoTime());
            if (endpoint != 0) {
                answers.sendHeartbeat(endpoint, false); // Now, because UCX may free the endpoint later.
            }
            return;
        }
        int pe = Math.toIntExact(sender);
        if (Protocol.get(header + Protocol.SEQUENCE) != sequences[pe]++) {
            throw new IllegalStateException("the messages of PE " + pe + " have come out of order");
        }
        quiet = false;
        setBusy(true);
        backoff.reset();
        answers.begin(pe, endpoint);
        requests.carryOut(Protocol.get(header + Protocol.OFFSET), data, bytes);
    }

    @Override
    public void failed(int host, String reason) {
        // That host's heartbeats stop, and the launcher hears of the silence. At a job's end this is no failure.
    }

    private void setBusy(boolean now) {
        if (busy != now) {
            busy = now;
            job.setAgentBusy(now);
        }
    }
}
