package org.jshmem.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.jshmem.ucx.Ucp.NATIVE;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Set;
import org.jshmem.ShmemException;
import org.jspecify.annotations.Nullable;

/**
 * A UCP worker, whose messages are UCX's active messages. It lasts as long as the process. The numbers of fields, flags
 * and statuses are those of {@code ucp/api/ucp.h} and {@code ucs/type/status.h}.
 */
@SuppressWarnings("restricted")
final class UcxWorker implements Worker {
    /** More than any of UCP's structures needs, in any release. Fields that the mask leaves out are not read. */
    private static final long STRUCTURE_BYTES = 512;

    private static final long FIELD_FEATURES = 1;
    private static final long FEATURES_WAKEUP_AND_AM = 16 | 64;
    private static final long FIELD_THREAD_MODE = 1;
    private static final int THREAD_MODE_SERIALIZED = 1;
    private static final long FIELDS_ID_FLAGS_CALLBACK = 1 | 2 | 4;
    private static final int WHOLE_MESSAGE = 1;
    private static final long FIELDS_ADDRESS_MODE_HANDLER = 1 | 2 | 4;
    private static final int ERROR_MODE_PEER = 1;
    private static final int FIELD_FLAGS = 16;
    private static final int SEND_REPLY = 1;
    private static final int SEND_EAGER = 2;
    private static final long HAS_REPLY_ENDPOINT = 1;
    private static final long IS_RENDEZVOUS = 1 << 17;
    private static final int LAST_ERROR = -100;
    private static final short POLLIN = 1;

    /** I/O error, unreachable, cancelled, timed out, rejected, not connected, reset. */
    private static final Set<Integer> DISCONNECTIONS = Set.of(-3, -6, -16, -20, -23, -24, -25);

    /** This status and the lower ones are failures of a link or an endpoint. */
    private static final int FIRST_LINK_FAILURE = -40;

    final Ucp ucp;
    final Gate gate;

    private final long worker;
    private final MemorySegment sendFunction;
    private final MemorySegment progressFunction;
    private final MemorySegment armFunction;
    private final MemorySegment statusFunction;
    private final MemorySegment freeFunction;
    private final MemorySegment pollFunction = Ucp.findInC("poll");
    private final long errorHandler;
    private final long asRequest = sendParameters(SEND_EAGER | SEND_REPLY);
    private final long asAnswer = sendParameters(SEND_EAGER);
    private final MemorySegment pollDescriptor = Arena.global().allocate(JAVA_LONG);

    private @Nullable Listener listener;

    /** What the listener has thrown. An exception that reached UCX's frames would end the JVM. */
    private @Nullable Throwable thrown;

    /**
     * Loads UCX and makes a worker, which listens until its {@link #gate} is closed.
     *
     * @throws ShmemException if UCX is missing or too old, or cannot use the device
     */
    static UcxWorker create(UcxSettings settings) {
        try (var _ = new TemporaryVariables(settings.effectiveVariables())) {
            Ucp ucp = Ucp.load(settings.folder());
            try {
                return new UcxWorker(ucp, settings.usesTcp());
            } catch (ShmemException e) {
                throw new ShmemException("UCX cannot use the device " + settings.device() + " (" + e.getMessage()
                        + "): give --network one that is up and that 'ucx_info -d' lists");
            }
        }
    }

    private UcxWorker(Ucp ucp, boolean usesTcp) {
        this.ucp = ucp;
        List<TcpSocket> before = TcpSocket.ofThisProcess();
        sendFunction = ucp.find("ucp_am_send_nbx");
        progressFunction = ucp.find("ucp_worker_progress");
        armFunction = ucp.find("ucp_worker_arm");
        statusFunction = ucp.find("ucp_request_check_status");
        freeFunction = ucp.find("ucp_request_free");
        errorHandler = upcall("onError");
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(JAVA_LONG);
            MemorySegment context = structure(arena, FIELD_FEATURES);
            context.set(JAVA_LONG, 8, FEATURES_WAKEUP_AND_AM);
            ucp.require("ucp_init_version", Ucp.MAJOR, Ucp.MINOR, context.address(), 0, result.address());

            MemorySegment parameters = structure(arena, FIELD_THREAD_MODE);
            parameters.set(JAVA_INT, 8, THREAD_MODE_SERIALIZED);
            ucp.require("ucp_worker_create", result.get(JAVA_LONG, 0), parameters.address(), result.address(), 0, 0);
            worker = result.get(JAVA_LONG, 0);

            MemorySegment handler = structure(arena, FIELDS_ID_FLAGS_CALLBACK);
            handler.set(JAVA_INT, 12, WHOLE_MESSAGE);
            handler.set(JAVA_LONG, 16, upcall("onMessage"));
            ucp.require("ucp_worker_set_am_recv_handler", worker, handler.address(), 0, 0, 0);
        }
        ucp.require("ucp_worker_get_efd", worker, pollDescriptor.address(), 0, 0, 0);
        pollDescriptor.set(JAVA_SHORT, 4, POLLIN);
        gate = new Gate(usesTcp ? Gate.listenersSince(before) : List.of(), ucp::stopAccepting);
    }

    @Override
    public void setListener(Listener listener) {
        this.listener = listener;
    }

    /** What another process needs to {@link #connect} to this worker. */
    byte[] address() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(JAVA_LONG, 2);
            ucp.require("ucp_worker_get_address", worker, result.address(), result.address() + Long.BYTES, 0, 0);
            return NATIVE.asSlice(result.get(JAVA_LONG, 0), result.get(JAVA_LONG, Long.BYTES))
                    .toArray(JAVA_BYTE);
        }
    }

    /**
     * Connects to a host's agent, reads nothing, and returns the endpoint.
     *
     * @throws ShmemException if the agent cannot be reached
     */
    long connect(AgentAddress agent, int host, String name) {
        try {
            return createEndpoint(agent.worker(), host);
        } catch (ShmemException e) {
            throw new ShmemException("it cannot reach host " + name
                    + (agent.listener().isEmpty() ? "" : " at " + agent.listener()) + " (" + e.getMessage()
                    + "). UCX uses only the first address of a device: give --network a device whose first address"
                    + " the other hosts can reach, and let the firewall pass any TCP port on it");
        }
    }

    /** Without the error mode, a send to a dead peer would never end. */
    private long createEndpoint(byte[] address, int peer) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment parameters = structure(arena, FIELDS_ADDRESS_MODE_HANDLER);
            parameters.set(JAVA_LONG, 8, arena.allocateFrom(JAVA_BYTE, address).address());
            parameters.set(JAVA_INT, 16, ERROR_MODE_PEER);
            parameters.set(JAVA_LONG, 24, errorHandler);
            parameters.set(JAVA_LONG, 32, peer);
            MemorySegment result = arena.allocate(JAVA_LONG);
            ucp.require("ucp_ep_create", worker, parameters.address(), result.address(), 0, 0);
            return result.get(JAVA_LONG, 0);
        }
    }

    @Override
    public long send(long endpoint, long header, long data, long bytes, boolean wantsAnswer) throws SendException {
        long parameters = wantsAnswer ? asRequest : asAnswer;
        long request = Ucp.call(sendFunction, endpoint, 0, header, Protocol.HEADER_BYTES, data, bytes, parameters);
        if (request < 0 && request >= LAST_ERROR) {
            throw failure((int) request);
        }
        return request;
    }

    @Override
    public boolean isDone(long request) throws SendException {
        if (request == DONE) {
            return true;
        }
        int status = (byte) Ucp.call(statusFunction, request, 0, 0);
        if (status == Ucp.IN_PROGRESS) {
            return false;
        }
        Ucp.call(freeFunction, request, 0, 0);
        if (status != Ucp.OK) {
            throw failure(status);
        }
        return true;
    }

    @Override
    public boolean progress() {
        boolean any = (int) Ucp.call(progressFunction, worker, 0, 0) != 0;
        if (thrown instanceof Error error) {
            throw error;
        } else if (thrown instanceof RuntimeException exception) {
            throw exception;
        }
        return any;
    }

    @Override
    public boolean arm() {
        return (byte) Ucp.call(armFunction, worker, 0, 0) == Ucp.OK;
    }

    @Override
    public void sleep(int millis) {
        Ucp.call(pollFunction, pollDescriptor.address(), 1, millis);
    }

    private SendException failure(int status) {
        return new SendException(ucp.describe(status), status <= FIRST_LINK_FAILURE || DISCONNECTIONS.contains(status));
    }

    @SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // UCX calls it.
    private long onMessage(long argument, long header, long headerBytes, long data, long bytes, long parameters) {
        try {
            long attributes = NATIVE.get(JAVA_LONG, parameters);
            // After a message that was not handled, the later ones must not be. No peer of ours sends by rendezvous.
            if (thrown == null && listener != null && (attributes & IS_RENDEZVOUS) == 0) {
                long sender = (attributes & HAS_REPLY_ENDPOINT) == 0 ? 0 : NATIVE.get(JAVA_LONG, parameters + 8);
                listener.received(header, headerBytes, data, bytes, sender);
            }
        } catch (RuntimeException | Error e) {
            thrown = e;
        }
        return Ucp.OK;
    }

    /** The handler has three parameters in C. The rest are there so that both upcalls have one shape, and are not read. */
    @SuppressWarnings({"UnusedMethod", "UnusedVariable"})
    private long onError(long peer, long endpoint, long status, long d, long e, long f) {
        try {
            if (listener != null) {
                listener.failed((int) peer, ucp.describe((byte) status));
            }
        } catch (RuntimeException | Error failure) {
            thrown = failure;
        }
        return Ucp.OK;
    }

    private long upcall(String method) {
        FunctionDescriptor shape =
                FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
        try {
            return Linker.nativeLinker()
                    .upcallStub(MethodHandles.lookup().bind(this, method, shape.toMethodType()), shape, Arena.global())
                    .address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(method, e);
        }
    }

    private static MemorySegment structure(Arena arena, long fields) {
        MemorySegment structure = arena.allocate(STRUCTURE_BYTES, Long.BYTES);
        structure.set(JAVA_LONG, 0, fields);
        return structure;
    }

    private static long sendParameters(int flags) {
        MemorySegment parameters = structure(Arena.global(), FIELD_FLAGS);
        parameters.set(JAVA_INT, 4, flags);
        return parameters.address();
    }
}
