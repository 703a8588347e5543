package org.jshmem.launcher.hosts;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Slurm's {@code srun} as the remote shell. It runs a host's launcher as the only task of a step on that host. */
public final class Srun {
    /** The command's name. */
    public static final String COMMAND = "srun";

    private static final List<String> OPTIONS = List.of(
            "--nodes=1",
            "--ntasks=1",
            "--ntasks-per-node=1",
            "--overlap", // Otherwise the step waits for any other that the script has left running.
            "--cpu-bind=none", // The task's children need all the CPUs that the job has on the host.
            "--unbuffered", // The channel is not made of lines.
            "--export=ALL", // After sbatch --export=NONE the task would have no PATH.
            "--mpi=none",
            "--quiet");

    /** These would cut the step down to one task's share of the host, place it elsewhere, or rework its streams. */
    private static final String MEANT_FOR_OTHER_STEPS = "SRUN_CPUS_PER_TASK|SLURM_((CPUS|GPUS|TRES)_PER_TASK|EXACT"
            + "|EXCLUSIVE|HINT|NTASKS_PER_(CORE|SOCKET|GPU)|DISTRIBUTION|HOSTFILE|LABELIO|STD(IN|OUT|ERR)MODE)";

    private Srun() {}

    static boolean is(List<String> remoteShell) {
        return new File(remoteShell.getFirst()).getName().equals(COMMAND);
    }

    /** Where Slurm binds no task anyway, srun says this of {@code --cpu-bind=none}, in spite of {@code --quiet}. */
    static boolean isNoise(String line) {
        return line.equals("srun: cluster configuration lacks support for cpu binding");
    }

    /** The words before those of the task. Unlike ssh, srun passes these on as they are. */
    static List<String> words(List<String> remoteShell, String host) {
        List<String> words = new ArrayList<>(remoteShell);
        words.addAll(1, OPTIONS); // First, so that the user's options overrule them.
        words.add("--nodelist=" + host);
        return words;
    }

    /** Hides from srun the variables that would spoil its step. Returns them as {@code NAME=value}, for the task. */
    static List<String> takeVariables(Map<String, String> environment) {
        List<String> taken = new ArrayList<>();
        for (String name : List.copyOf(environment.keySet())) {
            if (name.matches(MEANT_FOR_OTHER_STEPS)) {
                taken.add(name + "=" + environment.remove(name));
            }
        }
        return taken;
    }
}
