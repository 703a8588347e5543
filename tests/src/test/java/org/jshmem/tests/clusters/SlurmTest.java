package org.jshmem.tests.clusters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Batch scripts under a real Slurm. */
class SlurmTest {
    private static final String SHMEMRUN = "'" + Command.SHMEMRUN + "' ";
    private static final String WHERE = " '" + String.join("' '", ClusterStartTest.WHERE) + "' ";
    private static final String WHERE_UNDER_JAVA =
            " '" + Command.JAVA + "' -cp '" + System.getProperty("java.class.path") + "' " + Where.class.getName();

    @TempDir
    Path folder;

    @Test
    void jobsTakeTheirAllocationAndTasksJoin() throws IOException {
        assumeTrue(Effort.FULL, "only in a full run");
        try (Slurm slurm = new Slurm(folder)) {
            slurm.start();

            aScriptsJobsFillItsHosts(slurm);
            theTasksOfSrunJoinOnOneHost(slurm);
            aShellOutsideTheAllocationReachesEveryHostThroughSrun(slurm);
        }
    }

    /** Every byte passes through srun both ways, whatever the script has set for steps of its own. */
    private void aScriptsJobsFillItsHosts(Slurm slurm) throws IOException {
        byte[] bytes = new byte[1_000_000];
        new Random(1).nextBytes(bytes);
        Path input = Files.write(folder.resolve("input"), bytes);

        Outcome script = slurm.batch(
                "--nodes=3 --ntasks=4 --cpus-per-task=2",
                "echo $SLURM_TASKS_PER_NODE\nexport SRUN_CPUS_PER_TASK=2 SLURM_LABELIO=1 SLURM_EXPORT_ENV=NONE\n"
                        + SHMEMRUN + "--stdin 3 --output-dir pes" + WHERE + "cat <input\n"
                        + SHMEMRUN + "-N 1" + WHERE + WHERE_UNDER_JAVA + "\n");

        assertThat(script.assertHealthy().lines())
                .containsExactlyInAnyOrder("2,1(x2)", "on host1 host2 host3", "on host3");
        assertThat(folder.resolve("pes/pe-0.out")).hasContent("on host1 host1 host2 host3");
        assertThat(folder.resolve("pes/pe-3.out")).hasSameBinaryContentAs(input);
    }

    private static void theTasksOfSrunJoinOnOneHost(Slurm slurm) {
        Outcome joined = typed(slurm, "srun -w host2 -n 3" + WHERE_UNDER_JAVA + WHERE_UNDER_JAVA);
        Outcome spread = typed(slurm, "srun -N 2 -n 2" + WHERE_UNDER_JAVA);
        Outcome alone = typed(slurm, "JSHMEM_JOIN=off srun -w host2,host3 -n 2" + WHERE_UNDER_JAVA);

        assertThat(joined.assertHealthy().lines()).containsExactlyInAnyOrder("on host2 host2 host2", "on host2");
        assertThat(spread.assertStatus(1).err()).contains("on several hosts", "JSHMEM_JOIN=off");
        assertThat(alone.assertHealthy().lines()).containsExactlyInAnyOrder("on host2", "on host3");
    }

    private static void aShellOutsideTheAllocationReachesEveryHostThroughSrun(Slurm slurm) {
        Outcome job = typed(slurm, "salloc --quiet -w host2,host3 --ntasks-per-node=2 " + SHMEMRUN + WHERE);

        assertThat(job.assertHealthy().lines()).containsExactly("on host2 host2 host3 host3");
    }

    private static Outcome typed(Slurm slurm, String line) {
        return slurm.on("host1", "sh", "-c", line).run();
    }
}
