package org.jshmem.heap.join;

import java.util.Optional;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.linux.LinuxProcess;

/** {@code JSHMEM_JOIN}, which decides whether {@code init} joins a job, and which. */
public final class JoinVariable {
    private static final String NAME = "JSHMEM_JOIN";

    /** The advice for tasks that have joined by default, and were not meant to. */
    static final String HOW_TO_RUN_ALONE = "To make each task a job of its own, set " + NAME + "=off";

    private JoinVariable() {}

    /**
     * Returns the job that the environment asks for. Without the variable, that is the job of all the tasks that another
     * launcher has started along with this JVM.
     *
     * @throws HeapException if the value cannot be followed, or those tasks cannot be one job
     */
    public static Optional<JoinRequest> read() {
        String value = System.getenv().getOrDefault(NAME, "").strip();
        if (value.isEmpty()) {
            return ofSeveralTasks();
        }
        if (value.equalsIgnoreCase("off") || isInheritedFromPe(NAME)) {
            return Optional.empty();
        }
        try {
            return Optional.of(value.equalsIgnoreCase("auto") ? fromLauncher() : parse(value));
        } catch (IllegalArgumentException e) {
            throw new HeapException(NAME + "=" + value + ": " + e.getMessage(), e);
        }
    }

    /** Whether a task of another launcher, or a PE, has started this process with that variable of its own. */
    public static boolean isInsideAnotherJob(String variable) {
        return ForeignLauncher.ofThisProcess().isPresent() || isInheritedFromPe(variable);
    }

    private static JoinRequest parse(String value) {
        int last = value.lastIndexOf(':'); // From the end, because a name may have colons.
        int first = value.lastIndexOf(':', last - 1);
        try {
            if (first >= 0) {
                return new JoinRequest(
                        value.substring(0, first).strip(),
                        Integer.parseInt(value.substring(first + 1, last).strip()),
                        Integer.parseInt(value.substring(last + 1).strip()),
                        true);
            }
        } catch (NumberFormatException e) {
            // Refused below, with the form that is expected.
        }
        throw new IllegalArgumentException("expected NAME:PE:PES, as in prices:0:3, or auto, or off");
    }

    private static JoinRequest fromLauncher() {
        return ForeignLauncher.ofThisProcess()
                .orElseThrow(() -> new IllegalArgumentException("this JVM is no task of mpirun, mpiexec or srun: start"
                        + " it with one of them, or give NAME:PE:PES, or unset the variable for a job of one PE"))
                .request();
    }

    private static Optional<JoinRequest> ofSeveralTasks() {
        ForeignLauncher launcher = ForeignLauncher.ofThisProcess().orElse(null);
        if (launcher == null
                || launcher.tasks() == 1
                || launcher.isInteractive()
                || isInheritedFromPe(launcher.rankVariable)) {
            return Optional.empty();
        }
        try {
            return Optional.of(launcher.request());
        } catch (IllegalArgumentException e) {
            throw new HeapException(
                    "cannot join the other tasks of " + launcher.command + ": " + e.getMessage() + ". "
                            + HOW_TO_RUN_ALONE,
                    e);
        }
    }

    /** A JVM cannot remove a variable from its own environment, so its children have to see where it came from. */
    private static boolean isInheritedFromPe(String variable) {
        Optional<LinuxProcess> ancestor = LinuxProcess.current().parent();
        for (; ancestor.isPresent(); ancestor = ancestor.get().parent()) {
            if (ancestor.get().sharesVariable(variable) && ancestor.get().hasOpen(JobFile.NAME_PREFIX)) {
                return true;
            }
        }
        return false;
    }
}
