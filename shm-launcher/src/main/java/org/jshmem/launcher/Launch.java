package org.jshmem.launcher;

import java.io.Closeable;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jshmem.heap.job.EnvironmentVariable;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.heap.job.Log;
import org.jshmem.heap.job.Sizes;
import org.jshmem.profile.Profiling;
import org.jspecify.annotations.Nullable;

/** Starts one job and owns what it holds: the files and the processes. Confined to the job's thread. */
final class Launch implements AutoCloseable {
    private final JobBuilder options;
    private final Arena arena = Arena.ofShared(); // Job.activity reads from any thread.
    private final List<Closeable> files = new ArrayList<>();
    private final List<Pe> pes = new ArrayList<>();
    private final LineSink output;
    private final LineSink error;
    private @Nullable Profiling profiling;

    Launch(JobBuilder options) {
        this.options = options;
        output = new LineSink(options.output, options.tagOutput);
        error = options.error.equals(options.output) ? output : new LineSink(options.error, options.tagOutput);
    }

    Supervisor start(BooleanSupplier cancelled) {
        if (options.debugPe >= options.pes) {
            throw LaunchException.usage(
                    "cannot debug PE " + options.debugPe + ": the job's PEs are 0 to " + (options.pes - 1));
        }
        Map<String, String> environment = options.applyVariables(new HashMap<>(System.getenv()));
        JobSettings settings = settings(environment);
        JvmOptions jvm = new JvmOptions(options.jvmOptions, environment, settings);
        Storage storage = Storage.choose(options.shmDir, settings);
        Executable executable = Executable.of(options.program, jvm, storage, files);
        Path heapFile = storage.create(JobFile.NAME_PREFIX, files);
        JobControl control = JobFile.format(heapFile, storage.folder(), settings, jvm.javaHeapBytes(), arena);
        PeCommand command = new PeCommand(options, jvm, executable, heapFile, startProfile(storage, control));
        if (settings.verbose()) {
            log(settings.pes() + " PEs on " + settings.cpus() + " CPUs");
            log("heap file " + heapFile + " in " + (storage.folder().isEmpty() ? "a memfd" : storage.folder()));
            log("heaps " + Sizes.show(control.layout().heapStride()) + " apart, set by " + control.strideReason());
            log("PE 0 runs " + String.join(" ", command.of(0)));
        }
        Binding binding = new Binding(options.bindToCores);
        for (int pe = 0; pe < options.pes && !cancelled.getAsBoolean(); pe++) {
            if (options.reportBindings) {
                error.say(binding.describe(pe));
            } else if (settings.verbose()) {
                log(binding.describe(pe));
            }
            spawn(pe, command, binding, control);
        }
        if (options.debugPe != JobBuilder.UNSET) {
            error.say("PE " + options.debugPe + " waits for a debugger on 127.0.0.1:" + options.debugPort);
        }
        return new Supervisor(control, pes(), output, error, options.timeout, cancelled);
    }

    List<Pe> pes() {
        return List.copyOf(pes);
    }

    /** Writes the profile, if one was asked for. A job whose profile is lost has not succeeded. */
    JobResult finish(JobResult result) {
        if (profiling == null) {
            return result;
        }
        try {
            profiling.write(options.program.toString(), options.arguments, result.status());
            return result;
        } catch (IOException e) {
            error.say(cannotProfile(e));
            return new JobResult(
                    result.status() == 0 ? ExitStatus.FAILURE : result.status(),
                    result.report() + LineSink.PREFIX + cannotProfile(e) + "\n");
        }
    }

    /** Returns the PEs' JVM options for it. */
    private List<String> startProfile(Storage storage, JobControl control) {
        if (options.profileDir == null) {
            return List.of();
        }
        try {
            profiling = new Profiling(options.profileDir, storage.create("jshmem-profile-", files), control);
            return profiling.jvmOptions();
        } catch (IOException e) {
            throw new LaunchException(cannotProfile(e), e);
        }
    }

    private String cannotProfile(IOException cause) {
        return "cannot write the profile to " + options.profileDir + " (" + cause + "): name a writable folder";
    }

    private JobSettings settings(Map<String, String> environment) {
        try {
            return new JobSettings(
                    options.pes,
                    Runtime.getRuntime().availableProcessors(), // It heeds the affinity and the cgroup's quota.
                    options.heapBytes == JobBuilder.UNSET
                            ? EnvironmentVariable.heapCap(environment)
                            : options.heapBytes,
                    options.verbose || EnvironmentVariable.DEBUG.in(environment).isPresent());
        } catch (HeapException e) {
            throw LaunchException.usage(String.valueOf(e.getMessage()));
        }
    }

    private void spawn(int number, PeCommand command, Binding binding, JobControl control) {
        ProcessBuilder builder = new ProcessBuilder(command.of(number));
        options.applyVariables(builder.environment());
        builder.redirectInput(number == 0 ? options.input : JobBuilder.NO_INPUT);
        if (options.outputDir != null) {
            builder.redirectOutput(outputFile(options.outputDir, number, ".out"));
            builder.redirectError(outputFile(options.outputDir, number, ".err"));
        }
        try {
            Pe pe = new Pe(number, binding.start(builder, number), control.pe(number));
            pes.add(pe);
            if (options.outputDir == null) {
                pe.relayTo(output, error);
            }
        } catch (IOException | OutOfMemoryError e) { // The error is how a JVM says that it gets no more threads.
            throw new LaunchException(
                    "cannot start PE " + number + " (" + e.getMessage() + "): if a limit is the cause, run fewer PEs,"
                            + " or raise it (ulimit -u, ulimit -n)",
                    e);
        }
    }

    private static Redirect outputFile(Path folder, int pe, String suffix) {
        try {
            Files.createDirectories(folder);
            return Redirect.to(Files.write(folder.resolve("pe-" + pe + suffix), new byte[0])
                    .toFile());
        } catch (IOException e) {
            throw new LaunchException(
                    "cannot write the PEs' output to " + folder + " (" + e + "): name a writable folder", e);
        }
    }

    private static void log(String message) {
        Log.decision("launcher", message);
    }

    @Override
    public void close() {
        for (Pe pe : pes) {
            pe.kill();
        }
        for (Pe pe : pes) {
            pe.reap();
        }
        arena.close();
        for (Closeable file : files) {
            try {
                file.close();
            } catch (IOException e) {
                // The file has no name and no reader, and Linux frees a descriptor even when closing it fails.
            }
        }
    }
}
