package org.jshmem.ucx;

import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jshmem.ShmemException;
import org.jshmem.heap.Attachment;
import org.jshmem.heap.NativePages;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.HostMap;
import org.jspecify.annotations.Nullable;

/**
 * Serves this host's memory to the PEs of the others, so that no PE ever has to. It also exchanges heartbeats with the
 * other agents, because TCP takes minutes to notice a cut link. It runs in the host's launcher until that exits.
 */
public final class Agent {
    private static final int HEARTBEAT_MILLIS = 500;

    private final long token;
    private final Ucp ucp;
    private final Worker worker;
    private @Nullable Service service;
    private volatile @Nullable String failure;

    /**
     * Starts to listen, on one device.
     *
     * @param variables as {@link Directory#variablesIn} gives them
     * @throws ShmemException if UCX is missing, or cannot use the device
     */
    public Agent(long token, Map<String, String> variables, String device) {
        this.token = token;
        ucp = Ucp.load(variables, device);
        try {
            worker = new Worker(ucp, new Worker.Listener() {
                @Override
                public void received(long header, long headerBytes, long data, long bytes, long sender) {
                    if (service != null && Protocol.hasToken(header, headerBytes, token)) {
                        service.receive(header, data, bytes, sender);
                    }
                }

                @Override
                public void failed(int host, String reason) {
                    // Its heartbeats stop, and the launcher hears of that. At a job's end this is no failure.
                }
            });
        } catch (ShmemException e) {
            throw new ShmemException("UCX cannot use the device " + device + " (" + e.getMessage() + "): give --network"
                    + " one that is up and that 'ucx_info -d' lists");
        }
    }

    public byte[] address() {
        return worker.address();
    }

    public String ucxVersion() {
        return ucp.version();
    }

    /** Serves the job to which this process has attached itself, on a thread of its own. Takes every agent's address. */
    public void start(List<byte[]> addresses) {
        Service started = new Service(addresses);
        service = started;
        Thread.ofPlatform()
                .name("jshmem-agent")
                .daemon()
                .uncaughtExceptionHandler((_, e) -> failure = String.valueOf(e.getMessage()))
                .start(started::run);
    }

    /** Why it has stopped serving; null if it has not. */
    public @Nullable String failure() {
        return failure;
    }

    /** For how long a host's heartbeat has not been heard. For the thread that called {@link #start}. */
    public Duration silenceOf(int host) {
        return service == null || host == service.host
                ? Duration.ZERO
                : Duration.ofNanos(System.nanoTime() - service.heardAt.get(host));
    }

    private final class Service {
        private final HostMap hosts = ThisPe.JOB.hosts().orElseThrow();
        private final int host = hosts.hostOf(ThisPe.NUMBER);
        private final List<byte[]> addresses;
        private final Answers answers = new Answers(worker, token, host, ThisPe.PES);
        private final Requests requests;
        private final Backoff backoff = new Backoff();
        private final long[] sequences = new long[ThisPe.PES];
        private final AtomicLongArray heardAt = new AtomicLongArray(hosts.size());
        private final long heartbeat =
                Arena.global().allocate(Protocol.HEADER_BYTES, Long.BYTES).address();
        private final long[] endpoints = new long[hosts.size()];
        private final long[] heartbeatRequests = new long[hosts.size()];

        Service(List<byte[]> addresses) {
            this.addresses = addresses;
            NativePages pages = (NativePages) Attachment.get().pages();
            requests =
                    new Requests(new Bounds(ThisPe.JOB.layout(), hosts, host, pages::back), answers, hosts.pesOn(host));
            Protocol.writeHeader(heartbeat, token, ~host, 0, 0);
            for (int other = 0; other < hosts.size(); other++) {
                heardAt.set(other, System.nanoTime());
            }
        }

        void run() {
            for (int other = 0; other < endpoints.length; other++) {
                endpoints[other] = other == host ? 0 : connect(other);
            }
            for (long nextBeat = System.nanoTime(); ; ) {
                if (System.nanoTime() - nextBeat >= 0) {
                    beat();
                    nextBeat = System.nanoTime() + HEARTBEAT_MILLIS * 1_000_000L;
                }
                serve();
            }
        }

        /** A method of its own, which the JIT compiles as a whole and not from the middle of a loop. */
        private void serve() {
            boolean any = worker.progress();
            answers.reclaim();
            if (!any && !backoff.tryYield() && worker.arm()) {
                worker.sleep(HEARTBEAT_MILLIS);
            }
        }

        private long connect(int other) {
            try {
                return worker.connect(addresses.get(other), other);
            } catch (ShmemException e) {
                throw new ShmemException("it cannot reach host " + hosts.names().get(other) + " (" + e.getMessage()
                        + "): give --network a device that leads there, and let the firewall pass any TCP port on it");
            }
        }

        private void beat() {
            for (int other = 0; other < endpoints.length; other++) {
                if (other != host && worker.isDone(heartbeatRequests[other])) {
                    heartbeatRequests[other] = worker.send(endpoints[other], heartbeat, 0, 0, false);
                }
            }
        }

        private void receive(long header, long data, long bytes, long endpoint) {
            long sender = Protocol.get(header + Protocol.SENDER);
            if (sender < 0) {
                heardAt.set(Math.toIntExact(~sender), System.nanoTime());
                return;
            }
            int pe = Math.toIntExact(sender);
            if (Protocol.get(header + Protocol.SEQUENCE) != sequences[pe]++) {
                throw new IllegalStateException("the messages of PE " + pe + " have come out of order");
            }
            backoff.reset();
            answers.begin(pe, endpoint);
            requests.carryOut(Protocol.get(header + Protocol.OFFSET), data, bytes);
        }
    }
}
