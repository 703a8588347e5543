package org.jshmem.heap.join;

import java.util.Optional;
import org.jshmem.heap.linux.LinuxProcess;

/** The launchers other than shmemrun, and the variables that each gives its tasks. */
enum ForeignLauncher {
    OPEN_MPI("mpirun", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"),
    MPICH("mpiexec", "PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS"),

    /** A batch script has a rank and {@code SLURM_NTASKS} too, but only a task of srun has the step's variables. */
    SLURM("srun", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_NUM_NODES");

    /** Slurm numbers the steps of a batch script and of salloc's shell above this. */
    private static final long LAST_ORDINARY_STEP = 0xffff_fff0L;

    private static final long UNSET = -1;

    /** Few enough to leave room in a job's name, even at three bytes each. */
    private static final int KEPT_CHARACTERS = 16;

    final String command;
    final String rankVariable;
    private final String sizeVariable;

    /** Counts the tasks on this host; Slurm's counts the hosts. */
    private final String spreadVariable;

    ForeignLauncher(String command, String rankVariable, String sizeVariable, String spreadVariable) {
        this.command = command;
        this.rankVariable = rankVariable;
        this.sizeVariable = sizeVariable;
        this.spreadVariable = spreadVariable;
    }

    /**
     * The launcher that started this process. MPI's come first: in an allocation they start their daemons with srun, so
     * their tasks inherit a step that is not theirs. But srun can set the PMI variables too, though never MPICH's own.
     */
    static Optional<ForeignLauncher> ofThisProcess() {
        if (OPEN_MPI.isSet()) {
            return Optional.of(OPEN_MPI);
        }
        boolean step = SLURM.isSet() && number("SLURM_STEP_ID") <= LAST_ORDINARY_STEP;
        if (MPICH.isSet() && (!step || number(MPICH.spreadVariable) != UNSET)) {
            return Optional.of(MPICH);
        }
        return step ? Optional.of(SLURM) : Optional.empty();
    }

    /** Whether this is the shell of {@code srun --pty}. Only that task has a terminal, so no other runs what is typed. */
    boolean isInteractive() {
        return this == SLURM && System.getenv("SLURM_PTY_PORT") != null;
    }

    int rank() {
        return Math.clamp(number(rankVariable), 0, Integer.MAX_VALUE);
    }

    int tasks() {
        return Math.clamp(number(sizeVariable), 0, Integer.MAX_VALUE);
    }

    /** Throws {@link IllegalArgumentException} if the tasks cannot be one job. */
    JoinRequest request() {
        long spread = number(spreadVariable);
        if (spread != UNSET && (this == SLURM ? spread > 1 : spread < tasks())) {
            throw new IllegalArgumentException(command + " has put its " + tasks() + " tasks on several hosts ("
                    + spreadVariable + "=" + spread + "), but joined PEs must share one. Keep them on one host, or"
                    + " start the job with shmemrun --host a:4,b:4 (in an allocation, shmemrun alone)");
        }
        return new JoinRequest(command + "-" + runName(), rank(), tasks(), false);
    }

    /** What the tasks of one run have in common, and those of no other. */
    private String runName() {
        String namespace = System.getenv("PMIX_NAMESPACE");
        if (this == OPEN_MPI && namespace != null) {
            return shortened(namespace);
        }
        if (this == SLURM) {
            return number("SLURM_JOB_ID") + "." + number("SLURM_STEP_ID");
        }
        // MPICH names its runs in no variable. Its daemon is the nearest ancestor that is not part of this task.
        LinuxProcess process = LinuxProcess.current();
        while (process.sharesVariable(rankVariable) && process.parent().isPresent()) {
            process = process.parent().orElse(process);
        }
        return Long.toString(process.pid());
    }

    /** Open MPI's name for a run holds a host's name, of any length. Its end has mpirun's process id. */
    private static String shortened(String name) {
        int cut = name.length() - KEPT_CHARACTERS;
        return cut <= 0 ? name : Integer.toHexString(name.hashCode()) + "-" + name.substring(cut);
    }

    private boolean isSet() {
        return number(rankVariable) >= 0 && number(sizeVariable) > 0;
    }

    private static long number(String variable) {
        String value = System.getenv(variable);
        try {
            return value == null ? UNSET : Long.parseLong(value.strip());
        } catch (NumberFormatException e) {
            return UNSET;
        }
    }
}
