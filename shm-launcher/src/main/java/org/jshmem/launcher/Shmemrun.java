package org.jshmem.launcher;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.heap.job.Version;
import org.jshmem.launcher.exit.ExitStatus;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.linux.Signals;
import org.jshmem.launcher.output.DescriptorStream;
import org.jshmem.launcher.output.LineSink;
import org.jshmem.launcher.program.JmhProgram;
import org.jshmem.launcher.program.JvmOptions;
import org.jshmem.launcher.program.JvmRequest;
import org.jshmem.launcher.program.Library;
import org.jshmem.launcher.program.PeCommand;
import org.jshmem.launcher.program.StartupCaches;
import org.jshmem.launcher.supervise.CallerEnvironment;
import org.jshmem.launcher.supervise.JobStatus;
import org.jspecify.annotations.Nullable;

/** The {@code shmemrun} command. Its start script chooses the JDK and this JVM's options. */
final class Shmemrun {
    /** The script hides the user's JVM options from this JVM behind this prefix: they are meant for the PEs. */
    static final String HIDDEN = "JSHMEM_PE_";

    private static volatile boolean signalled;

    private Shmemrun() {}

    public static void main(String[] args) throws InterruptedException {
        int status;
        try {
            status = run(new Arguments(args));
        } catch (StartException e) {
            System.err.println(LineSink.PREFIX + e.getMessage());
            status = e.status();
        } catch (LaunchException e) {
            System.err.println(LineSink.PREFIX + e.getMessage());
            status = e.status;
        }
        // After a signal the JVM is already on its way out, with 128 + the signal. System.exit would load a logger.
        if (!signalled) {
            Runtime.getRuntime().halt(status);
        }
    }

    private static int run(Arguments arguments) throws InterruptedException {
        if (arguments.has(Option.HELP)) {
            System.out.print(Option.help());
        } else if (arguments.has(Option.VERSION)) {
            System.out.println("shmemrun (JShmem) " + Version.RELEASE + ", on Java " + Runtime.version());
        } else if (arguments.has(Option.PRINT_CLASS_PATH)) {
            System.out.println(Library.classPath());
        } else if (arguments.has(Option.PRINT_JVM_OPTIONS)) {
            System.out.println(String.join(" ", PeCommand.optionsForOtherJvms()));
        } else if (arguments.has(Option.STATUS)) {
            System.out.print(JobStatus.of(arguments.statusPid()));
        } else {
            return runJob(arguments);
        }
        return System.out.checkError() ? ExitStatus.FAILURE : 0;
    }

    private static int runJob(Arguments arguments) throws InterruptedException {
        openJarsAhead();
        OutputStream output = new DescriptorStream(FileDescriptor.out);
        JobBuilder builder = arguments
                .builder()
                .input(Redirect.INHERIT)
                .output(output)
                .error(isErrorSameAsOutput() ? output : new DescriptorStream(FileDescriptor.err));
        CallerEnvironment.changesFrom(System.getenv()).forEach(builder::environment);
        for (String name : JvmOptions.VARIABLES) {
            String value = System.getenv(HIDDEN + name);
            if (value != null) {
                builder.environment(name, value).environment(HIDDEN + name, null);
            }
        }
        arguments.configure(builder);
        for (String warning : arguments.warnings()) {
            System.err.println(LineSink.PREFIX + "warning: " + warning);
        }
        AotCache cache = AotCache.fromScript();
        if (System.getProperty(AotCache.LIBRARY_PROPERTY) != null) { // The start script has run.
            builder.caches(new StartupCaches(AotCache.libraryJar(), cache == null ? null : cache.forPes()));
        }
        JobOptions options = builder.snapshot();
        JvmRequest first = options.programs().getFirst();
        String benchmarks = options.programs().size() == 1 ? JmhProgram.classPathOf(first) : null;
        return benchmarks != null ? JmhCommand.run(benchmarks, arguments.optionWords(), first) : watch(options, cache);
    }

    private static int watch(JobOptions options, @Nullable AotCache cache) throws InterruptedException {
        Job job = new Job(options);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            signalled = true;
            job.close();
        }));
        job.start();
        Signals.forward(job::signal); // Only now, so that the PEs inherit the signals that the caller ignores.
        int status = job.waitFor().status();
        if (status == 0 && cache != null) {
            cache.complete();
        }
        return status;
    }

    /**
     * After it has started its first process, the JDK looks for a logger in every jar of the class path, and the second
     * PE would wait for that. Another CPU can open them meanwhile.
     */
    private static void openJarsAhead() {
        Thread opener = new Thread(() -> ClassLoader.getSystemResource("META-INF/jshmem/absent"), "jshmem-jars");
        opener.setDaemon(true);
        opener.start();
    }

    /** On a terminal, or after {@code 2>&1}, a line must not be cut by one from the other stream. */
    private static boolean isErrorSameAsOutput() {
        try {
            return Files.isSameFile(Path.of("/proc/self/fd/1"), Path.of("/proc/self/fd/2"));
        } catch (IOException e) {
            return false;
        }
    }
}
