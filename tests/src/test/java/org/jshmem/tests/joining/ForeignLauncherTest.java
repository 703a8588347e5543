package org.jshmem.tests.joining;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.joining.Jvms.java;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.tests.joining.Programs.Hello;
import org.jshmem.tests.joining.Programs.Parent;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks of a real mpirun, and JVMs with the variables that srun and MPICH's mpiexec set. */
class ForeignLauncherTest {
    /** In these, # stands for the task's rank, and @ for a number that no other run of the tests has. */
    private static final String SRUN =
            "SLURM_JOB_ID=@ SLURM_STEP_ID=0 SLURM_PROCID=# SLURM_NTASKS=8 SLURM_STEP_NUM_TASKS=2 SLURM_STEP_NUM_NODES=1";

    private static final String MPIEXEC = "PMI_RANK=# PMI_SIZE=2 MPI_LOCALNRANKS=2 MPI_LOCALRANKID=#";

    private static final String ON_A_HOST_WITH_A_LONG_NAME = "OMPI_COMM_WORLD_RANK=# OMPI_COMM_WORLD_SIZE=2"
            + " PMIX_NAMESPACE=prterun-worker-0.training.team-of-researchers.svc.cluster.example.test-@";

    /** The step of the daemon that an MPI starts in an allocation. */
    private static final String DAEMON = " SLURM_JOB_ID=@ SLURM_STEP_ID=1 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1";

    private static final String BATCH_SCRIPT = "SLURM_JOB_ID=@ SLURM_PROCID=0 SLURM_NTASKS=8";

    @RegisterExtension
    final Jvms jvms = new Jvms();

    @Test
    void theTasksOfMpirunAreOneJobAndTheirChildrenAreNot() {
        Outcome outcome = mpirun().run();

        assertThat(outcome.assertStatus(0).lines())
                .containsExactlyInAnyOrder("0 of 3, sum 6", "1 of 3, sum 6", "2 of 3, sum 6", "0 of 1, sum 1");
        assertThat(outcome.err()).doesNotContain("jshmem");
    }

    @Test
    void offMakesEachTaskOfMpirunAJobOfItsOwn() {
        Outcome outcome = mpirun("-x", "JSHMEM_JOIN=off").run();

        assertThat(outcome.assertStatus(0).lines()).hasSize(6).containsOnly("0 of 1, sum 1");
        assertThat(outcome.err()).doesNotContain("jshmem");
    }

    @ParameterizedTest
    @ValueSource(strings = {SRUN, MPIEXEC + DAEMON, ON_A_HOST_WITH_A_LONG_NAME})
    void tasksJoinByTheirVariables(String variables) {
        // One is wrapped in a script, and so has another parent.
        Running first = jvms.start(task(variables, 0).under("sh", "-c", "\"$@\"; exit", "sh"));
        Running second = jvms.start(task(variables + " JSHMEM_JOIN=auto", 1));

        assertThat(first.await().assertHealthy().lines()).containsExactly("0 of 2, sum 3");
        assertThat(second.await().assertHealthy().lines()).containsExactly("1 of 2, sum 3");
    }

    @ParameterizedTest
    @CsvSource({SRUN + " PMI_RANK=# PMI_SIZE=2 SLURM_STEP_NUM_NODES=2, srun", MPIEXEC + " MPI_LOCALNRANKS=1, mpiexec"})
    void tasksOnSeveralHostsDoNotRunAloneUnlessTheyAreToldTo(String variables, String launcher) {
        Outcome outcome = task(variables, 1).run();

        assertThat(outcome.assertStatus(1).out()).isEmpty();
        assertThat(outcome.err()).contains(launcher + " has put its 2 tasks on several hosts", "JSHMEM_JOIN=off");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                BATCH_SCRIPT,
                SRUN + " SLURM_STEP_NUM_TASKS=1",
                SRUN + " SLURM_STEP_ID=4294967290",
                SRUN + " SLURM_PTY_PORT=1"
            })
    void aBatchScriptALoneTaskAndAnInteractiveShellRunAlone(String variables) {
        assertThat(task(variables, 0).run().assertHealthy().lines()).containsExactly("0 of 1, sum 1");
    }

    @ParameterizedTest
    @CsvSource({
        SRUN + " SLURM_STEP_NUM_NODES=2, shmemrun --host",
        MPIEXEC + " MPI_LOCALNRANKS=1, shmemrun --host",
        "OMPI_COMM_WORLD_RANK=# OMPI_COMM_WORLD_SIZE=4 OMPI_COMM_WORLD_LOCAL_SIZE=2, shmemrun --host",
        BATCH_SCRIPT + ", no task of mpirun"
    })
    void whatCannotBeOneJobIsRefusedWithTheCure(String variables, String cure) {
        assertThat(task(variables + " JSHMEM_JOIN=auto", 0)
                        .run()
                        .assertStatus(1)
                        .err())
                .contains("ShmemException", cure);
    }

    @Test
    void tasksDoNotWaitForOneThatCameAndDied() {
        String variables = SRUN + " SLURM_STEP_NUM_TASKS=3 JSHMEM_JOIN=auto";
        Running first = jvms.start(task(variables, 0));
        Running victim = jvms.start(task(variables, 1));
        Jvms.awaitSeat(first, 0);
        Jvms.awaitSeat(victim, 1);

        victim.signal("KILL", victim.pid());

        assertThat(first.await(Running.PROMPTLY).assertStatus(1).err())
                .contains("ShmemException", "Came and gone: PE 1", "Not come: PE 2");
    }

    private static Command task(String variables, int rank) {
        Command task = java(Hello.class);
        String run = Long.toString(ProcessHandle.current().pid());
        for (String variable : variables.split(" ", -1)) {
            String[] parts = variable.replace("#", "" + rank).replace("@", run).split("=", -1);
            task.env(parts[0], parts[1]);
        }
        return task;
    }

    /** In a network namespace with only loopback, since mpirun listens on every interface whatever it is told. */
    private static Command mpirun(String... options) {
        String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", System.getenv("HOME") + "/.cache");
        String prefix = System.getenv().getOrDefault("OSHMEM_PREFIX", cache + "/jshmem-peers/openmpi");
        Path mpirun = Path.of(prefix, "bin", "mpirun");
        assumeOrSay(Files.isExecutable(mpirun), "there is no " + mpirun + "; .ci/run installs it with micromamba");
        String isolated = "exec unshare --map-root-user --net sh -c 'ip link set lo up && exec \"$@\"' sh \"$@\"";
        Outcome trial = Command.bash(isolated, "true").run();
        assumeOrSay(trial.status() == 0, "no network namespace can be made: " + trial.err());
        return Command.bash(
                isolated,
                List.of(mpirun, "--allow-run-as-root", "--oversubscribe", "-n", 3),
                List.of(options),
                Jvms.words(List.of(Jvms.NATIVE_ACCESS), Parent.class));
    }

    /** Maven only counts the tests that are skipped. */
    private static void assumeOrSay(boolean possible, String reason) {
        if (!possible) {
            System.err.println("Skipping a test under mpirun: " + reason);
        }
        assumeTrue(possible, reason);
    }
}
