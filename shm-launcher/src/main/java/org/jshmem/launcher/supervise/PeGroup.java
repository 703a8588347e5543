package org.jshmem.launcher.supervise;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.Log;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.output.LineSink;
import org.jshmem.launcher.program.PeCommand;
import org.jspecify.annotations.Nullable;

/** The processes of one job, and the two streams that they share. Closing it kills those that are left. */
public final class PeGroup implements AutoCloseable {
    private final ProcessOptions options;
    private final List<PeProcess> pes = new ArrayList<>();
    private final LineSink output;
    private final LineSink error;

    public PeGroup(ProcessOptions options) {
        this.options = options;
        output = new LineSink(options.output(), options.tagOutput());
        error = options.error().equals(options.output()) ? output : new LineSink(options.error(), options.tagOutput());
    }

    /** Starts every PE, unless the job is cancelled first. The kernel kills them when the calling thread ends. */
    public Supervisor start(
            JobControl control, PeCommand command, @Nullable Duration timeout, BooleanSupplier cancelled) {
        Binding binding = new Binding(options.bindToCores());
        for (int pe = 0; pe < control.settings().pes() && !cancelled.getAsBoolean(); pe++) {
            if (options.reportBindings()) {
                error.say(binding.describe(pe));
            } else if (control.settings().verbose()) {
                Log.decision("launcher", binding.describe(pe));
            }
            spawn(pe, command, binding, control);
        }
        return new Supervisor(control, List.copyOf(pes), output, error, timeout, cancelled);
    }

    public long pid(int pe) {
        return pes.get(pe).process.pid();
    }

    /** PE 0's standard input. */
    public OutputStream input() {
        return pes.getFirst().process.getOutputStream();
    }

    /** Writes a message of the launcher's to the error stream. */
    public void say(String message) {
        error.say(message);
    }

    private void spawn(int number, PeCommand command, Binding binding, JobControl control) {
        ProcessBuilder builder = new ProcessBuilder(command.of(number));
        options.applyVariables(builder.environment());
        builder.redirectInput(number == 0 ? options.input() : ProcessOptions.NO_INPUT);
        Path outputDir = options.outputDir();
        if (outputDir != null) {
            builder.redirectOutput(outputFile(outputDir, number, ".out"));
            builder.redirectError(outputFile(outputDir, number, ".err"));
        }
        try {
            PeProcess pe = new PeProcess(number, binding.start(builder, number), control.pe(number));
            pes.add(pe);
            if (outputDir == null) {
                pe.relayTo(output, error);
            }
        } catch (IOException | OutOfMemoryError e) { // The error is how a JVM says that it gets no more threads.
            throw new StartException(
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
            throw new StartException(
                    "cannot write the PEs' output to " + folder + " (" + e + "): name a writable folder", e);
        }
    }

    @Override
    public void close() {
        for (PeProcess pe : pes) {
            pe.kill();
        }
        for (PeProcess pe : pes) {
            pe.reap();
        }
    }
}
