package org.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The hosts that the variables of Slurm and PBS describe. */
class BatchAllocationTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            h1,h2            | 2,1       | {h1=2, h2=1}
            n[09-10,7],gpu   | 4(x3),1   | {n09=4, n10=4, n7=4, gpu=1}
            r[1-2]-c[1,3]-ib | 1,2(x2),3 | {r1-c1-ib=1, r1-c3-ib=2, r2-c1-ib=2, r2-c3-ib=3}
            mine,h2          | 3(x2)     | {OWN=3, h2=3}
            """)
    void slurmGivesEachHostASlotForEachTask(String nodes, String tasks, String slots) {
        assertThat(slurm(nodes, tasks).hosts())
                .extracting(Hosts::slots)
                .hasToString(slots.replace("OWN", ThisHost.current().name()));
    }

    @Test
    void pbsHasALineForEachTask(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("nodes");
        BatchAllocation pbs = new BatchAllocation(Map.of("PBS_NODEFILE", file.toString()));

        Files.writeString(file, "h1\nh2\n");
        assertThat(pbs.hosts()).extracting(Hosts::slots).hasToString("{h1=1, h2=1}");
        Files.writeString(file, "h1\nh1\n");
        assertThat(pbs.hosts()).isNull();
        assertThat(pbs.remoteShell(List.of("h1"))).containsExactly("ssh");
    }

    @Test
    void oneHostIsAnOrdinaryJob() {
        assertThat(slurm("h1", "8").hosts()).isNull();
        assertThat(new BatchAllocation(Map.of()).hosts()).isNull();
    }

    @Test
    void srunReachesOnlyTheAllocationsHosts() {
        BatchAllocation allocation = slurm("h[1-3]", "1(x3)");

        assertThat(allocation.remoteShell(List.of("h3", "h2"))).containsExactly("srun");
        assertThat(allocation.remoteShell(List.of("h3", "h4"))).containsExactly("ssh");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            h[1-3] | 2(x2)
            h1,h2  | ''
            h1,h2  | 2,many
            """)
    void countsThatDoNotFitTheHostsAreRefused(String nodes, String tasks) {
        assertThatIllegalArgumentException()
                .isThrownBy(slurm(nodes, tasks)::hosts)
                .withMessageContainingAll("SLURM_TASKS_PER_NODE", nodes);
    }

    private static BatchAllocation slurm(String nodes, String tasks) {
        return new BatchAllocation(
                Map.of("SLURM_JOB_NODELIST", nodes, "SLURM_TASKS_PER_NODE", tasks, "SLURMD_NODENAME", "mine"));
    }
}
