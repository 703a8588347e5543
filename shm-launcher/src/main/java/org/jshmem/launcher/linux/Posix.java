package org.jshmem.launcher.linux;

import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import jnr.ffi.LastError;
import jnr.ffi.LibraryLoader;
import jnr.ffi.annotations.In;
import jnr.ffi.types.size_t;
import org.jshmem.heap.linux.NamelessFile;
import org.jshmem.launcher.exit.StartException;
import org.jspecify.annotations.Nullable;

/** The launcher's calls to the C library. Loading JNR-FFI is slow, so a job that needs none of them never does. */
public final class Posix {
    private static final int MFD_CLOEXEC = 1;

    private static @Nullable C library;

    /** Public only so that the class that JNR-FFI generates, in a loader of its own, can implement it. */
    public interface C {
        int memfd_create(String name, int flags);

        int close(int descriptor);

        int sched_setaffinity(int thread, @size_t long bytes, @In long[] mask);
    }

    private Posix() {}

    /** False also where the attempt would make the JVM print a warning. */
    static boolean hasMemfd() {
        if (!Posix.class.getModule().isNativeAccessEnabled()) {
            return false;
        }
        try {
            memfd("jshmem-probe").close();
            return true;
        } catch (IOException | StartException | UnsatisfiedLinkError e) {
            return false;
        }
    }

    static NamelessFile memfd(String name) throws IOException {
        C c = library();
        Path descriptors = Path.of("/proc/self/fd").toRealPath();
        int descriptor = c.memfd_create(name, MFD_CLOEXEC);
        if (descriptor < 0) {
            throw new IOException("memfd_create failed with errno " + errno());
        }
        return new NamelessFile(descriptors.resolve(Integer.toString(descriptor)), () -> c.close(descriptor));
    }

    /** Sets the calling thread's CPUs, which the processes that it starts inherit. */
    public static void setAffinity(BitSet cpus) {
        long[] mask = cpus.toLongArray();
        if (library().sched_setaffinity(0, (long) mask.length * Long.BYTES, mask) != 0) {
            throw new StartException("cannot bind to CPUs " + cpus + " (errno " + errno() + "): use --bind-to none");
        }
    }

    private static int errno() {
        return LastError.getLastError(jnr.ffi.Runtime.getSystemRuntime());
    }

    private static synchronized C library() {
        if (library == null) {
            Requirements.requireModules("--bind-to core", "jdk.unsupported", "java.logging");
            try {
                library = LibraryLoader.create(C.class).failImmediately().load("c");
            } catch (LinkageError | RuntimeException e) {
                throw new StartException(
                        "cannot load the native helper that binds PEs: it is unpacked into "
                                + System.getProperty("java.io.tmpdir") + ", which must be writable and not mounted"
                                + " noexec. Set TMPDIR to a folder that is, or use --bind-to none",
                        e);
            }
        }
        return library;
    }
}
