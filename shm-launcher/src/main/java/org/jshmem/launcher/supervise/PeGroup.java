package org.jshmem.launcher.supervise;

import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jshmem.heap.job.JobControl;
import org.jshmem.launcher.output.JobOutput;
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
        PeStarter starter =
                new PeStarter(control, command, options.placement(), options.reportBindings() ? this::say : null);
        int count = control.settings().pes();
        for (int pe = 0; pe < count && !cancelled.getAsBoolean(); pe++) {
            Redirect input = pe == options.inputPe() ? options.input() : ProcessOptions.NO_INPUT;
            starter.start(pe, input, output.sinksFor(pe, count), pes);
        }
        return new Supervisor(control, List.copyOf(pes), output, timeout, cancelled, null);
    }

    /** Takes on PEs that other launchers start. The supplier says what has gone wrong with those, if anything. */
    public Supervisor adopt(
            JobControl control,
            List<? extends PeProcess> remote,
            @Nullable Duration timeout,
            BooleanSupplier cancelled,
            Supplier<@Nullable String> trouble) {
        for (PeProcess pe : remote) {
            pes.add(pe);
            pe.relayTo(output.sinksFor(pe.number, remote.size()));
        }
        return new Supervisor(control, List.copyOf(pes), output, timeout, cancelled, trouble);
    }

    /** Whether each PE has to write both its streams to one pipe. */
    public boolean mergesStreams() {
        return output.mergesStreams();
    }

    public long pid(int pe) {
        return pes.get(pe).pid();
    }

    /** The standard input of the PE that gets the job's. */
    public OutputStream input() {
        return pes.get(options.inputPe()).input();
    }

    /** Sends a signal to every PE that is still running. Any thread may call it once the PEs have started. */
    public void signal(int number) {
        for (PeProcess pe : pes) {
            pe.signal(number);
        }
    }

    /** Writes a message of the launcher's to the error stream. */
    public void say(String message) {
        output.error().say(message);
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
