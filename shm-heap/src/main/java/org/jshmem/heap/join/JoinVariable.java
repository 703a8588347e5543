package org.jshmem.heap.join;

import java.util.Optional;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.linux.LinuxProcess;

/** {@code JSHMEM_JOIN}, which makes {@code init} join a job. */
public final class JoinVariable {
    private static final String NAME = "JSHMEM_JOIN";

    private JoinVariable() {}

    /**
     * Returns the job that the environment asks for. If that is none, and this JVM is one of several tasks of another
     * launcher, it says so on standard error.
     *
     * @throws HeapException if the value cannot be followed
     */
    public static Optional<JoinRequest> read() {
        String value = System.getenv().getOrDefault(NAME, "").strip();
        if (value.isEmpty()) {
            warnIfOneOfSeveral();
            return Optional.empty();
        }
        if (isInheritedFromPe(NAME)) {
            return Optional.empty();
        }
        try {
            return Optional.of(value.equals("auto") ? fromLauncher() : parse(value));
        } catch (IllegalArgumentException e) {
            throw new HeapException(NAME + "=" + value + ": " + e.getMessage(), e);
        }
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
        throw new IllegalArgumentException("expected NAME:PE:PES, as in prices:0:3, or auto");
    }

    private static JoinRequest fromLauncher() {
        return ForeignLauncher.ofThisProcess()
                .orElseThrow(() -> new IllegalArgumentException("this JVM is no task of mpirun, mpiexec or srun: start"
                        + " it with one of them, or give NAME:PE:PES, or unset the variable for a job of one PE"))
                .request();
    }

    private static void warnIfOneOfSeveral() {
        ForeignLauncher launcher = ForeignLauncher.ofThisProcess().orElse(null);
        if (launcher != null && launcher.tasks() > 1 && !isInheritedFromPe(launcher.rankVariable)) {
            System.err.println("jshmem: this JVM is task " + launcher.rank() + " of " + launcher.tasks() + " of "
                    + launcher.command + ", but runs as a job of one PE. To make the tasks one job, set " + NAME
                    + "=auto, or use shmemrun");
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
