package org.jshmem.launcher.supervise;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.Log;
import org.jshmem.heap.linux.CpuTopology;
import org.jshmem.heap.linux.Syscalls;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.output.JobOutput;
import org.jshmem.launcher.output.LineSink;
import org.jshmem.launcher.program.JobCommand;
import org.jspecify.annotations.Nullable;

/** The processes of one job, and their output. Closing it kills those that are left. */
public final class PeGroup implements AutoCloseable {
    private final ProcessOptions options;
    private final List<PeProcess> pes = new ArrayList<>();
    private final JobOutput output;

    public PeGroup(ProcessOptions options) {
        this.options = options;
        output = new JobOutput(options.output(), options.error(), options.tagOutput(), options.outputFiles());
    }

    /** Starts every PE, unless the job is cancelled first. The kernel kills them when the calling thread ends. */
    public Supervisor start(
            JobControl control, JobCommand command, @Nullable Duration timeout, BooleanSupplier cancelled) {
        Binding binding = new Binding(options.placement(), CpuTopology.current());
        for (int pe = 0; pe < control.settings().pes() && !cancelled.getAsBoolean(); pe++) {
            if (options.reportBindings()) {
                say(binding.describe(pe));
            } else if (control.settings().verbose()) {
                Log.decision("launcher", binding.describe(pe));
            }
            spawn(pe, command, binding, control);
        }
        return new Supervisor(control, List.copyOf(pes), output, timeout, cancelled);
    }

    public long pid(int pe) {
        return pes.get(pe).process.pid();
    }

    /** The standard input of the PE that gets the job's. */
    public OutputStream input() {
        return pes.get(options.inputPe()).process.getOutputStream();
    }

    /** Sends a signal to every PE that is still running. Any thread may call it once the PEs have started. */
    public void signal(int number) {
        for (PeProcess pe : pes) {
            if (pe.process.isAlive()) {
                Syscalls.kill(pe.process.pid(), number);
            }
        }
    }

    /** Writes a message of the launcher's to the error stream. */
    public void say(String message) {
        output.error().say(message);
    }

    private void spawn(int number, JobCommand command, Binding binding, JobControl control) {
        ProcessBuilder builder = command.builder(number);
        builder.redirectInput(number == options.inputPe() ? options.input() : ProcessOptions.NO_INPUT);
        CallerDescriptors.passTo(builder, control.settings().pes());
        List<LineSink> sinks = output.sinksFor(number, control.settings().pes());
        builder.redirectErrorStream(sinks.size() == 1);
        try {
            PeProcess pe = new PeProcess(number, binding.start(builder, number), control.pe(number));
            pes.add(pe);
            pe.relayTo(sinks);
        } catch (IOException | OutOfMemoryError e) { // The error is how a JVM says that it gets no more threads.
            throw new StartException(
                    "cannot start PE " + number + " (" + e.getMessage() + "): if a limit is the cause, run fewer PEs,"
                            + " or raise it (ulimit -u, ulimit -n)",
                    e);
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
        output.closeFiles();
    }
}
