package org.jshmem.ucx;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.jshmem.ShmemException;
import org.jshmem.heap.NativePages;
import org.jshmem.heap.job.HostMap;
import org.jspecify.annotations.Nullable;

/**
 * Serves this host's memory to the PEs of the other hosts, so that no PE ever has to. It runs in the host's launcher
 * until that exits. The launcher calls {@link #connect}, {@link #admit} and {@link #serve}, each only once every host
 * has finished the step before.
 */
public final class Agent {
    private final long token;
    private final HostMap hosts;
    private final int host;
    private final UcxWorker worker;
    private final UcxSettings settings;

    /** One for each earlier host. The later hosts connect to this one. */
    private final long[] endpoints;

    private @Nullable Service service;
    private volatile @Nullable String failure;

    /**
     * Starts to listen, on one device.
     *
     * @throws ShmemException if UCX is missing, or cannot use the device
     */
    @SuppressWarnings("exports") // Every reader of this module reads the heap's too.
    public Agent(long token, HostMap hosts, int host, UcxSettings wanted) {
        this.token = token;
        this.hosts = hosts;
        this.host = host;
        worker = UcxWorker.create(wanted);
        settings = new UcxSettings(worker.ucp.folder(), wanted.device(), wanted.variables());
        endpoints = new long[host];
    }

    public AgentAddress address() {
        return new AgentAddress(worker.address(), worker.gate.address());
    }

    public String ucxVersion() {
        return worker.ucp.version();
    }

    /** With the folder of the very UCX that this process has loaded, so that the PEs load no other. */
    public UcxSettings settings() {
        return settings;
    }

    /**
     * Connects to the earlier hosts' agents, and returns the connections.
     *
     * @throws ShmemException if one cannot be reached
     */
    public List<Outgoing> connect(List<AgentAddress> agents) {
        for (int other = 0; other < host; other++) {
            endpoints[other] =
                    worker.connect(agents.get(other), other, hosts.names().get(other));
        }
        return Outgoing.ofThisProcess(agents);
    }

    /**
     * Stops listening.
     *
     * @param expected the address and port from which each of the job's connections to this agent comes
     * @throws ShmemException if UCX holds any other connection
     */
    public void admit(Collection<String> expected) {
        worker.gate.close(expected);
    }

    /** Serves a job's file, on a thread of its own. The host's PEs wait for this call before their program runs. */
    public void serve(Path file) {
        NativePages pages = new NativePages(file.toString());
        Service started = new Service(worker, token, pages.memory(), pages::back, host, endpoints);
        service = started;
        Thread.ofPlatform()
                .name("jshmem-agent")
                .daemon()
                .uncaughtExceptionHandler((_, e) -> failure = e instanceof Error ? e.toString() : "" + e.getMessage())
                .start(started::run);
    }

    /** Why the agent has stopped serving; null if it has not. */
    public @Nullable String failure() {
        return failure;
    }

    /** For how long a host's heartbeat has not been heard. For the thread that calls {@link #serve}. */
    public Duration silenceOf(int other) {
        return service == null || other == host ? Duration.ZERO : service.silenceOf(other);
    }
}
