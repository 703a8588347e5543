package org.jshmem.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.jshmem.ShmemException;

/**
 * UCX's library UCP, loaded into this process. Its functions share one method handle, because each handle costs start-up
 * time: all take up to seven integers or pointers, and a C function ignores those that it does not declare.
 */
@SuppressWarnings("restricted")
final class Ucp {
    static final int OK = 0;
    static final int IN_PROGRESS = 1;

    /** The oldest release that this binding has been tried with, 1.13. Its structures' layouts hold in later ones. */
    static final int MAJOR = 1;

    static final int MINOR = 13;

    /** All addresses. UCX hands out bare pointers. */
    static final MemorySegment NATIVE = MemorySegment.NULL.reinterpret(1L << 62);

    static final String LIBRARY = "libucp.so.0";

    /** What {@link #LIBRARY} needs, each after the ones that it needs itself. */
    private static final List<String> DEPENDENCIES = List.of("libucm.so.0", "libucs.so.0", "libuct.so.0");

    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private final SymbolLookup library;

    private Ucp(SymbolLookup library) {
        this.library = library;
    }

    /**
     * Loads UCX.
     *
     * @param folder holds the libraries; empty for wherever the system finds them
     * @throws ShmemException if UCX is missing or too old
     */
    static Ucp load(String folder) {
        Ucp ucp;
        try {
            if (!folder.isEmpty()) {
                loadDependencies(folder);
            }
            ucp = new Ucp(
                    SymbolLookup.libraryLookup(folder.isEmpty() ? LIBRARY : folder + "/" + LIBRARY, Arena.global()));
        } catch (IllegalArgumentException e) {
            throw new ShmemException("a job across hosts needs UCX, but " + LIBRARY + " cannot be loaded from "
                    + (folder.isEmpty() ? "the system's folders" : folder)
                    + ". Install it with 'apt-get install libucx0'; or with 'micromamba create -p DIR -c conda-forge"
                    + " ucx', and set " + UcxSettings.FOLDER_VARIABLE + "=DIR/lib");
        }
        String[] version = ucp.version().split("\\D", -1);
        if (Integer.parseInt(version[0]) == MAJOR && Integer.parseInt(version[1]) < MINOR) {
            throw new ShmemException(
                    "UCX " + ucp.version() + " is too old: install " + MAJOR + "." + MINOR + " or later");
        }
        return ucp;
    }

    /** By their paths, or the system would take those of another UCX that {@code LD_LIBRARY_PATH} leads to. */
    private static void loadDependencies(String folder) {
        for (String name : DEPENDENCIES) {
            try {
                SymbolLookup.libraryLookup(folder + "/" + name, Arena.global());
            } catch (IllegalArgumentException e) {
                // A library that cannot be loaded alone comes with the next, which reports a real lack.
            }
        }
    }

    /** The folder from which the library has been loaded. */
    String folder() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment info = arena.allocate(JAVA_LONG, 4); // A Dl_info, which starts with the file's name.
            call(findInC("dladdr"), find("ucp_worker_create").address(), info.address(), 0);
            return new File(NATIVE.getString(info.get(JAVA_LONG, 0)))
                    .getAbsoluteFile()
                    .getParent();
        }
    }

    /**
     * Makes UCX's own thread accept no more on a listening socket, and waits until that thread has left its handler.
     * Returns false if the socket is not UCX's.
     */
    boolean stopAccepting(int descriptor) {
        return (byte) call(find("ucs_async_remove_handler"), descriptor, 1, 0) == OK;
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
}
