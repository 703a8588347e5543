package org.jshmem.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Map;
import org.jshmem.ShmemException;

/**
 * UCX's library UCP, loaded into this process. Its functions share one method handle, because each handle costs start-up
 * time: all take up to seven integers or pointers, and a C function ignores those that it does not declare.
 */
@SuppressWarnings("restricted")
final class Ucp {
    /** The variable that names the folder of UCX's libraries. */
    static final String FOLDER_VARIABLE = "JSHMEM_UCX";

    static final int OK = 0;
    static final int IN_PROGRESS = 1;

    /** The oldest release that this binding has been tried with, 1.13. Its structures' layouts hold in later ones. */
    static final int MAJOR = 1;

    static final int MINOR = 13;

    /** All addresses. UCX hands out bare pointers. */
    static final MemorySegment NATIVE = MemorySegment.NULL.reinterpret(1L << 62);

    private static final String LIBRARY = "libucp.so.0";

    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private final SymbolLookup library;

    private Ucp(SymbolLookup library) {
        this.library = library;
    }

    /**
     * Loads it, set up for one device.
     *
     * @param variables the job's: {@code JSHMEM_UCX}, and any of UCX's own
     * @throws ShmemException if it is missing or too old
     */
    static Ucp load(Map<String, String> variables, String device) {
        configure(variables, device);
        String folder = variables.getOrDefault(FOLDER_VARIABLE, "");
        Ucp ucp;
        try {
            ucp = new Ucp(
                    SymbolLookup.libraryLookup(folder.isEmpty() ? LIBRARY : folder + "/" + LIBRARY, Arena.global()));
        } catch (IllegalArgumentException e) {
            throw new ShmemException("a job across hosts needs UCX, but " + LIBRARY + " cannot be loaded from "
                    + (folder.isEmpty() ? "the system's folders" : FOLDER_VARIABLE + "=" + folder)
                    + ". Install it with 'apt-get install libucx0'; or with 'micromamba create -p DIR -c conda-forge"
                    + " ucx', and set " + FOLDER_VARIABLE + "=DIR/lib");
        }
        String[] version = ucp.version().split("\\D", -1);
        if (Integer.parseInt(version[0]) == MAJOR && Integer.parseInt(version[1]) < MINOR) {
            throw new ShmemException(
                    "UCX " + ucp.version() + " is too old: install " + MAJOR + "." + MINOR + " or later");
        }
        return ucp;
    }

    String version() {
        return NATIVE.getString(call(find("ucp_get_version_string"), 0, 0, 0));
    }

    MemorySegment find(String function) {
        return library.findOrThrow(function);
    }

    static MemorySegment findInC(String function) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(function);
    }

    /** Calls a function that returns a {@code ucs_status_t}, which has one byte. */
    void require(String function, long a, long b, long c, long d, long e) {
        int status = (byte) call(find(function), a, b, c, d, e, 0, 0);
        if (status != OK) {
            throw new ShmemException(function + " failed: " + describe(status));
        }
    }

    String describe(int status) {
        return NATIVE.getString(call(find("ucs_status_string"), status, 0, 0));
    }

    static long call(MemorySegment function, long a, long b, long c) {
        return call(function, a, b, c, 0, 0, 0, 0);
    }

    /** Only as many bits of the result are meaningful as the function's type has. */
    static long call(MemorySegment function, long a, long b, long c, long d, long e, long f, long g) {
        try {
            return (long) CALL.invokeExact(function, a, b, c, d, e, f, g);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** UCX reads some of these as it loads, so they have to be variables. Those set later win. */
    private static void configure(Map<String, String> variables, String device) {
        // Only the transport of that device: any other would listen too. An RDMA device's name ends in its port.
        set("UCX_TLS", device.contains(":") ? "ib" : "tcp");
        // A whole message fits one segment, so UCX does not have to put it together.
        set("UCX_TCP_TX_SEG_SIZE", Integer.toString(Protocol.SEGMENT_BYTES));
        set("UCX_TCP_RX_SEG_SIZE", Integer.toString(Protocol.SEGMENT_BYTES));
        set("UCX_WARN_UNUSED_ENV_VARS", "n");
        set("UCX_VFS_ENABLE", "n");
        variables.forEach(Ucp::set);
        set("UCX_NET_DEVICES", device);
        set("UCX_LOG_FILE", "stderr"); // Standard output is the program's, or the launchers' channel.
        set("UCX_MAX_EAGER_RAILS", "1"); // Messages on two rails could pass each other.
        // The JVM needs SIGSEGV for itself, and the launcher SIGHUP.
        set("UCX_ERROR_SIGNALS", "");
        set("UCX_DEBUG_SIGNO", "0");
        // Or UCX would patch mmap while the JVM's threads are in it. Its cache of registrations depends on that.
        set("UCX_MEM_EVENTS", "n");
        set("UCX_RCACHE_ENABLE", "n");
    }

    private static void set(String name, String value) {
        try (Arena arena = Arena.ofConfined()) {
            call(
                    findInC("setenv"),
                    arena.allocateFrom(name).address(),
                    arena.allocateFrom(value).address(),
                    1);
        }
    }
}
