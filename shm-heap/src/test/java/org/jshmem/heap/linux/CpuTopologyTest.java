package org.jshmem.heap.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CpuTopologyTest {
    @TempDir
    Path root;

    @Test
    void cpusThatAreAllowedButOfflineAreLeftOut() throws IOException {
        write("proc/thread-self/status", "Cpus_allowed:\tfffe\nCpus_allowed_list:\t1-15\nMems_allowed:\t1\n");
        write("sys/devices/system/cpu/online", "0-2,5,8-9\n");

        assertThat(new CpuTopology(root.toFile()).allowedCpus()).containsExactly(1, 2, 5, 8, 9);
    }

    /** Two sockets, each of two NUMA nodes with one L3 cache, each of two cores. CPUs n and n + 8 share a core. */
    @Test
    void cpusHaveTheSameIdWhereTheyShareThatPartOfTheMachine() throws IOException {
        for (int cpu = 0; cpu < 16; cpu++) {
            String folder = "sys/devices/system/cpu/cpu" + cpu;
            int core = cpu % 8;
            int first = core / 2 * 2;
            write(folder + "/topology/thread_siblings_list", core + "," + (core + 8) + "\n");
            write(folder + "/topology/physical_package_id", core / 4 + "\n");
            write(folder + "/cache/index1/level", "2\n");
            write(folder + "/cache/index1/shared_cpu_list", core + "," + (core + 8) + "\n");
            write(folder + "/cache/index2/level", "3\n");
            write(
                    folder + "/cache/index2/shared_cpu_list",
                    "%d-%d,%d-%d\n".formatted(first, first + 1, first + 8, first + 9));
            Files.createDirectories(root.resolve(folder + "/node" + core / 2));
        }
        CpuTopology topology = new CpuTopology(root.toFile());

        assertThat(IntStream.range(6, 13).map(topology::core)).containsExactly(6, 7, 0, 1, 2, 3, 4);
        assertThat(IntStream.range(6, 13).map(topology::l3)).containsExactly(6, 6, 0, 0, 2, 2, 4);
        assertThat(IntStream.range(6, 13).map(topology::numaNode)).containsExactly(3, 3, 0, 0, 1, 1, 2);
        assertThat(IntStream.range(6, 13).map(topology::socket)).containsExactly(1, 1, 0, 0, 0, 0, 1);
    }

    @Test
    void aHiddenTopologyIsOneSocketOfSeparateCores() throws IOException {
        write("sys/devices/system/cpu/cpu3/topology/physical_package_id", "-1\n");
        CpuTopology topology = new CpuTopology(root.toFile());

        assertThat(topology.allowedCpus()).hasSize(Runtime.getRuntime().availableProcessors());
        assertThat(new int[] {topology.core(3), topology.l3(3), topology.numaNode(3), topology.socket(3)})
                .containsExactly(3, 0, 0, 0);
    }

    @Test
    void thisThreadRunsOnAnAllowedCpu() {
        assertThat(CpuTopology.current().allowedCpus()).contains(Syscalls.currentCpu());
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }
}
