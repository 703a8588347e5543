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
import org.jspecify.annotations.Nullable;

/**
 * A UCP worker that sends and receives active messages. It lasts as long as the process. One thread at a time may use
 * it, except for {@link #sleep}. The numbers of fields and flags are those of {@code ucp/api/ucp.h}.
 */
@SuppressWarnings("restricted")
final class Worker {
    /** What a worker tells its owner, from inside {@link #progress}. */
    interface Listener {
        /**
         * A message has come. All are addresses, which last until this returns.
         *
         * @param sender the endpoint for an answer, or 0
         */
        void received(long header, long headerBytes, long data, long bytes, long sender);

        /** The endpoint that was connected under this number has failed. */
        void failed(int peer, String reason);
    }

    /** What {@link #send} returns if its buffers are free already. */
    static final long DONE = 0;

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

    private final Ucp ucp;
    private final Listener listener;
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

    /** What the listener has thrown. An exception that reached UCX's frames would end the JVM. */
    private @Nullable Throwable thrown;

    Worker(Ucp ucp, Listener listener) {
        this.ucp = ucp;
        this.listener = listener;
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

    /** Returns an endpoint. Without the error mode, a send to a dead peer would never end. */
    long connect(byte[] address, int peer) {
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

    /**
     * Starts to send a message. The header and the data must stay as they are until {@link #isDone} says so. A failure
     * is not told here: the endpoint's reaches the listener.
     */
    long send(long endpoint, long header, long data, long bytes, boolean wantsAnswer) {
        long request = Ucp.call(
                sendFunction,
                endpoint,
                0,
                header,
                Protocol.HEADER_BYTES,
                data,
                bytes,
                wantsAnswer ? asRequest : asAnswer);
        return request < 0 && request >= LAST_ERROR ? DONE : request;
    }

    /** Once it has returned true, the request is gone. */
    boolean isDone(long request) {
        if (request == DONE) {
            return true;
        }
        if ((byte) Ucp.call(statusFunction, request, 0, 0) == Ucp.IN_PROGRESS) {
            return false;
        }
        Ucp.call(freeFunction, request, 0, 0);
        return true;
    }

    /** Sends and receives what can be, and returns whether there was anything. */
    boolean progress() {
        boolean any = (int) Ucp.call(progressFunction, worker, 0, 0) != 0;
        Throwable failure = thrown;
        if (failure != null) {
            thrown = null;
            throw new IllegalStateException("a message from another host could not be handled: " + failure, failure);
        }
        return any;
    }

    /** Prepares for {@link #sleep}. Returns false if there is more to {@link #progress} first. */
    boolean arm() {
        return (byte) Ucp.call(armFunction, worker, 0, 0) == Ucp.OK;
    }

    /** Sleeps until something happens, or for that long. */
    void sleep(int millis) {
        Ucp.call(pollFunction, pollDescriptor.address(), 1, millis);
    }

    @SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // UCX calls it.
    private long onMessage(long argument, long header, long headerBytes, long data, long bytes, long parameters) {
        try {
            long attributes = NATIVE.get(JAVA_LONG, parameters);
            if ((attributes & IS_RENDEZVOUS) == 0) { // The data would not be here, and no peer of ours sends so.
                long sender = (attributes & HAS_REPLY_ENDPOINT) == 0 ? 0 : NATIVE.get(JAVA_LONG, parameters + 8);
                listener.received(header, headerBytes, data, bytes, sender);
            }
        } catch (RuntimeException | Error e) {
            thrown = e;
        }
        return Ucp.OK;
    }

    /** It has three parameters in C. The rest are there so that both upcalls have one shape, and are not read. */
    @SuppressWarnings({"UnusedMethod", "UnusedVariable"})
    private long onError(long peer, long endpoint, long status, long d, long e, long f) {
        try {
            listener.failed((int) peer, ucp.describe((byte) status));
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
