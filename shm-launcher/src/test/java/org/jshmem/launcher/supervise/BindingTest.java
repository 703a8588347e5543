package org.jshmem.launcher.supervise;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.jshmem.heap.linux.CpuTopology;
import org.jshmem.launcher.supervise.Placement.Level;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BindingTest {
    @TempDir
    Path root;

    /** The machine has 2 sockets, 4 NUMA nodes, 8 caches and 16 cores. CPUs n and n + 16 share a core. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "CORE | CORE | 0 1 2",
                "HWTHREAD | HWTHREAD | 0 16 1",
                "SOCKET | CORE | 0 8 1",
                "L3CACHE | L3CACHE | 0-1,16-17 2-3,18-19 4-5,20-21",
                "NUMA | NUMA | 0-3,16-19 4-7,20-23 8-11,24-27",
                "SOCKET | SOCKET | 0-7,16-23 8-15,24-31 0-7,16-23",
                "CORE | L3CACHE | 0-1,16-17 0-1,16-17 2-3,18-19"
            })
    void theFirstThreePesAreDealtInTurn(Level mapBy, Level bindTo, String cpus) throws IOException {
        write("proc/thread-self/status", "Cpus_allowed_list:\t0-31");
        for (int cpu = 0; cpu < 32; cpu++) {
            String folder = "sys/devices/system/cpu/cpu" + cpu + "/";
            int core = cpu % 16;
            write(folder + "topology/thread_siblings_list", core + "," + (core + 16));
            write(folder + "topology/physical_package_id", core / 8);
            write(folder + "node" + core / 4, "");
            write(folder + "cache/index3/level", 3);
            write(folder + "cache/index3/shared_cpu_list", core / 2 * 2);
        }

        Binding binding = new Binding(new Placement(mapBy, bindTo), new CpuTopology(root.toFile()));

        assertThat(IntStream.range(0, 3).mapToObj(pe -> binding.describe(pe).replaceFirst(".* ", "")))
                .containsExactly(cpus.split(" ", -1));
    }

    private void write(String name, Object line) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), line + "\n");
    }
}
