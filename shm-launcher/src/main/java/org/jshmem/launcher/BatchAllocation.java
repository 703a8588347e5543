package org.jshmem.launcher;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.join.JoinVariable;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.hosts.Srun;
import org.jspecify.annotations.Nullable;

/** The hosts that Slurm or PBS has given to a batch script, as its variables describe them. */
final class BatchAllocation {
    private static final String NODES = "SLURM_JOB_NODELIST";
    private static final String TASKS = "SLURM_TASKS_PER_NODE";

    /** Slurm's name for the host that runs the script, which need not be the kernel's. */
    private static final String OWN_NODE = "SLURMD_NODENAME";

    /** An item of {@code 4(x3),2}: three hosts with four tasks each, then one with two. */
    private static final String REPEATED_COUNT = "(\\d{1,9})(?:\\(x(\\d{1,4})\\))?";

    private final Map<String, String> environment;

    BatchAllocation(Map<String, String> environment) {
        this.environment = environment;
    }

    /**
     * Returns the {@link #hosts} for a command that a batch script, or an allocation's shell, has started. A task or a PE
     * inherits the same variables, but the hosts are not its to fill.
     */
    static @Nullable Hosts ofThisScript() {
        String mark = System.getenv(NODES) != null ? NODES : HostFile.PBS_VARIABLE;
        if (System.getenv(mark) == null || JoinVariable.isInsideAnotherJob(mark)) {
            return null;
        }
        try {
            return new BatchAllocation(System.getenv()).hosts();
        } catch (IllegalArgumentException e) {
            throw StartException.usage(
                    "cannot take the hosts from " + mark + ": " + e.getMessage() + ". Name the hosts with --host");
        }
    }

    /** Whether a process that has this variable takes itself to be in an allocation. */
    static boolean isMarkedBy(String variable) {
        return variable.equals(NODES) || variable.equals(HostFile.PBS_VARIABLE);
    }

    /**
     * Returns the hosts, with a slot for each task; null if there is no allocation, or it has only one host.
     *
     * @throws IllegalArgumentException if the variables cannot be followed
     */
    @Nullable
    Hosts hosts() {
        if (!variable(NODES).isEmpty()) {
            List<String> nodes = HostNames.expand(variable(NODES));
            return nodes.size() > 1 ? ofSlurm(nodes) : null;
        }
        if (!variable(HostFile.PBS_VARIABLE).isEmpty()) {
            Hosts hosts = HostFile.read(Path.of(variable(HostFile.PBS_VARIABLE)), environment, ThisHost.current());
            return hosts.slots().size() > 1 ? hosts : null;
        }
        return null;
    }

    /** The remote shell for these hosts, when the user names none. Only the allocation's hosts are in srun's reach. */
    List<String> remoteShell(List<String> otherHosts) {
        boolean allocated =
                !variable(NODES).isEmpty() && HostNames.expand(variable(NODES)).containsAll(otherHosts);
        return List.of(allocated ? Srun.COMMAND : "ssh");
    }

    private Hosts ofSlurm(List<String> nodes) {
        if (nodes.size() > JobLayout.MAX_PES) {
            throw HostNames.tooMany();
        }
        List<Integer> tasks = tasksPerNode();
        if (tasks.size() != nodes.size()) {
            throw new IllegalArgumentException(TASKS + "='" + variable(TASKS) + "' does not give a number for each of "
                    + NODES + "=" + variable(NODES));
        }
        Hosts.Tally tally = new Hosts.Tally(ThisHost.current());
        for (int i = 0; i < nodes.size(); i++) {
            tally.add(nodes.get(i).equals(variable(OWN_NODE)) ? "localhost" : nodes.get(i), tasks.get(i));
        }
        return tally.hosts();
    }

    /** Empty if the variable is malformed. */
    private List<Integer> tasksPerNode() {
        List<Integer> tasks = new ArrayList<>();
        Matcher count = Pattern.compile(REPEATED_COUNT).matcher("");
        for (String item : variable(TASKS).split(",", -1)) {
            if (!count.reset(item).matches()) {
                return List.of();
            }
            int hosts = count.group(2) == null ? 1 : Integer.parseInt(count.group(2));
            tasks.addAll(Collections.nCopies(hosts, Integer.valueOf(count.group(1))));
        }
        return tasks;
    }

    private String variable(String name) {
        return environment.getOrDefault(name, "").strip();
    }
}
