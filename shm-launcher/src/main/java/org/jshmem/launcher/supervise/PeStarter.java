package org.jshmem.launcher.supervise;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.function.Consumer;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.Log;
import org.jshmem.heap.linux.CpuTopology;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.output.LineSink;
import org.jshmem.launcher.program.JobCommand;
import org.jspecify.annotations.Nullable;

/** Starts the PEs of this host, one after another. The kernel kills them when the calling thread ends. */
public final class PeStarter {
    private final JobControl control;
    private final JobCommand command;
    private final Binding binding;
    private final @Nullable Consumer<String> bindingReport;
    private int started;

    /** The placement is null if PEs are not bound, and the report if nobody has asked where they are. */
    public PeStarter(
            JobControl control,
            JobCommand command,
            @Nullable Placement placement,
            @Nullable Consumer<String> bindingReport) {
        this.control = control;
        this.command = command;
        this.bindingReport = bindingReport;
        binding = new Binding(placement, CpuTopology.current());
    }

    /** Adds the PE to the list as soon as it runs, so that the caller can end it even if this throws. */
    public void start(int number, Redirect input, List<LineSink> sinks, List<PeProcess> pes) {
        int rank = started++;
        if (bindingReport != null) {
            bindingReport.accept(describeBinding(number, rank));
        } else if (control.settings().verbose()) {
            Log.decision("launcher", describeBinding(number, rank));
        }
        ProcessBuilder builder = command.builder(number).redirectInput(input).redirectErrorStream(sinks.size() == 1);
        CallerDescriptors.passTo(builder, control.settings().pes());
        try {
            pes.add(new LocalPe(number, binding.start(builder, rank), control.pe(number)));
            pes.getLast().relayTo(sinks);
        } catch (IOException | OutOfMemoryError e) { // The error is how a JVM says that it gets no more threads.
            throw new StartException(
                    "cannot start PE " + number + " (" + e.getMessage() + "): if a limit is the cause, run fewer PEs,"
                            + " or raise it (ulimit -u, ulimit -n)",
                    e);
        }
    }

    private String describeBinding(int number, int rank) {
        return "PE " + number + control.where(number) + " " + binding.describe(rank);
    }
}
