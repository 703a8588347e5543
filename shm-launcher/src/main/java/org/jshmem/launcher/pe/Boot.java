package org.jshmem.launcher.pe;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.lang.module.ModuleFinder;
import java.lang.ref.Reference;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import org.jshmem.atomics.Far;
import org.jshmem.atomics.sync.LingerWatch;
import org.jshmem.heap.Attachment;
import org.jshmem.heap.job.FailureRecord;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.PeBlock;
import org.jshmem.heap.linux.Syscalls;
import org.jshmem.launcher.exit.ExitStatus;
import org.jshmem.launcher.exit.StartException;

/**
 * The main class of every PE. It ties the process to the launcher, runs the program's {@code main} on the main thread,
 * and hands an exception to the launcher, which prints it once. It needs only the JDK and the library.
 */
public final class Boot {
    /** The system property that names the jar's {@code Launcher-Agent-Class}. */
    public static final String AGENT_PROPERTY = "jshmem.internal.agent";

    /** The system property that asks for the Vector API. */
    public static final String VECTOR_API_PROPERTY = "jshmem.internal.vector";

    public static final String VECTOR_API_MODULE = "jdk.incubator.vector";

    /** Separates the classes that may have the main method. No class name has a semicolon. */
    public static final String BETWEEN_CLASSES = ";";

    private static final long LET_PE_0_SPEAK_MILLIS = 2000;
    private static final long FLUSH_MILLIS = 1000;

    /** Room for the report of a full Java heap. */
    private static final int RESERVE_BYTES = 1 << 20;

    private static final byte[] NO_MEMORY =
            "java.lang.OutOfMemoryError: too little was left to report the exception\n".getBytes(US_ASCII);

    private Boot() {}

    /** The arguments are the classes that may have the main method, then the program's own. */
    public static void main(String[] args) throws InterruptedException {
        PeBlock self = attach();
        Runtime.getRuntime().addShutdownHook(new Flush());
        try {
            run(args);
            LingerWatch.begin(self);
        } catch (StartException e) {
            self.failure().write(FailureRecord.Cause.cannotStart(String.valueOf(e.getMessage())));
            exit();
        } catch (InvocationTargetException e) {
            fail(self, e.getCause() == null ? e : e.getCause());
        } catch (ReflectiveOperationException | RuntimeException | Error e) {
            fail(self, e);
        }
    }

    private static void run(String[] args) throws ReflectiveOperationException {
        byte[] reserve = new byte[RESERVE_BYTES];
        try {
            prepareForHosts();
            if (Boolean.getBoolean(VECTOR_API_PROPERTY)) {
                loadVectorApi();
            }
            String agent = System.getProperty(AGENT_PROPERTY);
            if (agent != null) {
                LauncherAgent.run(agent);
            }
            MainMethod.find(args[0].split(BETWEEN_CLASSES, -1)).invoke(Arrays.copyOfRange(args, 1, args.length));
        } finally {
            Reference.reachabilityFence(reserve);
        }
    }

    /** A PE connects before any of the program runs, since nothing listens afterwards. */
    private static void prepareForHosts() {
        String inputEnding =
                System.getProperty(RelayedInput.PROPERTY.concat(System.getProperty(JobFile.PE_PROPERTY, "")));
        if (inputEnding != null) {
            RelayedInput.install(inputEnding);
        }
        if (System.getProperty(JobFile.TRANSPORT_PROPERTY) != null) {
            try {
                Far.connect();
            } catch (LinkageError e) {
                throw new StartException(String.valueOf(e.getMessage()), e);
            }
        }
    }

    /** The JDK adds a module to a running JVM in this way for its own agents. The JIT's vector intrinsics still apply. */
    private static void loadVectorApi() throws ReflectiveOperationException {
        // A jlink runtime may lack the module. A program that needs it then fails, and names the missing class.
        if (ModuleFinder.ofSystem().find(VECTOR_API_MODULE).isPresent()) {
            Class.forName("jdk.internal.module.Modules")
                    .getMethod("loadModule", String.class)
                    .invoke(null, VECTOR_API_MODULE);
        }
    }

    private static PeBlock attach() throws InterruptedException {
        try {
            Attachment job = Attachment.get();
            if (Syscalls.dieWithParent() != job.control().launcherPid()) {
                // The launcher has died, and nobody reads this; or a PE has copied its whole command line for a child.
                System.err.println("shmemrun: this JVM has a PE's command line, but the launcher is not its parent."
                        + " To run the program as a job of its own, start the program's own main class");
                Runtime.getRuntime().halt(ExitStatus.FAILURE);
            }
            return job.control().pe(job.pe());
        } catch (HeapException e) {
            // With no file to report through, PE 0 speaks first. If it has failed too, the rest are ended in silence.
            if (Integer.getInteger(JobFile.PE_PROPERTY, 0) != 0) {
                Thread.sleep(LET_PE_0_SPEAK_MILLIS);
            }
            System.err.println("shmemrun: " + e.getMessage());
            Runtime.getRuntime().halt(ExitStatus.FAILURE);
            throw e;
        }
    }

    /** Exits, because another thread of the program could keep this JVM, and so the job, waiting for ever. */
    private static void fail(PeBlock self, Throwable thrown) {
        try {
            Exceptions.hideBootFrames(thrown);
            try {
                callHandler(thrown); // First, because the handler may exit with its own status.
            } finally {
                self.failure().write(Exceptions.describe(thrown));
            }
        } catch (OutOfMemoryError e) {
            System.err.write(NO_MEMORY, 0, NO_MEMORY.length);
        } finally {
            exit();
        }
    }

    /** Calls the program's handler of uncaught exceptions, if it has one. */
    private static void callHandler(Throwable thrown) {
        Thread main = Thread.currentThread();
        Thread.UncaughtExceptionHandler handler = main.getUncaughtExceptionHandler();
        if (!(handler instanceof ThreadGroup) || Thread.getDefaultUncaughtExceptionHandler() != null) {
            handler.uncaughtException(main, thrown);
        }
    }

    private static void exit() {
        try {
            System.exit(ExitStatus.FAILURE);
        } finally {
            Runtime.getRuntime().halt(ExitStatus.FAILURE); // Reached if the shutdown itself ran out of memory.
        }
    }

    /** Saves buffered output however the PE ends. */
    private static final class Flush extends Thread {
        Flush() {
            super("jshmem-flush");
        }

        @Override
        public void run() {
            // On a thread that can be left behind: the one that called exit may hold a stream's lock.
            Thread flusher = new Thread(Flush::flush, getName());
            flusher.start();
            try {
                do {
                    flusher.join(FLUSH_MILLIS);
                } while (flusher.getState() == State.RUNNABLE); // The flusher is writing to a slow reader.
            } catch (InterruptedException e) {
                interrupt();
            }
        }

        private static void flush() {
            System.out.flush();
            System.err.flush();
        }
    }
}
