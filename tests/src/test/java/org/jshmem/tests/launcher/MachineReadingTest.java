package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.job;
import static org.jshmem.tests.launcher.Jobs.onMadeUpMachine;
import static org.jshmem.tests.launcher.Jobs.write;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.ByteArray;
import org.jshmem.Op;
import org.jshmem.OutOfSymmetricMemoryException;
import org.jshmem.Shmem;
import org.jshmem.heap.linux.CpuTopology;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole jobs on machines that are unlike this one. */
class MachineReadingTest {
    private static final long MIB = 1 << 20;
    private static final long GIB = 1 << 30;

    @TempDir
    Path folder;

    @Test
    void bindingLeavesOutCpusThatAreOffline() throws IOException {
        int online = CpuTopology.current().allowedCpus()[0];
        write(folder.resolve("proc/thread-self/status"), "Cpus_allowed_list:\t0-4095\n");
        write(folder.resolve("sys/devices/system/cpu/online"), online + "\n");

        Outcome outcome = onMadeUpMachine(
                        folder, 8 * GIB, "-n 3 --bind-to core --report-bindings", Programs.Hello.class)
                .run();

        assertThat(outcome.assertStatus(0).err().lines())
                .hasSize(3)
                .allMatch(line -> line.endsWith(" is bound to CPU " + online));
    }

    @Test
    void aPeThatIsMappedToASocketIsBoundToAllOfIt() throws IOException {
        write(folder.resolve("proc/thread-self/status"), Files.readString(Path.of("/proc/self/status")));
        String all = SharingTheMachineTest.Cpus.allowed();

        Outcome outcome = onMadeUpMachine(
                        folder, 8 * GIB, "-n 2 --map-by package --report-bindings", SharingTheMachineTest.Cpus.class)
                .run();

        assertThat(outcome.assertStatus(0).err().lines()).hasSize(2).allMatch(line -> line.contains(" is bound to "));
        assertThat(outcome.lines()).containsExactly(all, all);
    }

    @Test
    void theHeapsFitA39BitAddressSpace() throws IOException {
        write(folder.resolve("proc/self/stat"), "1 (java) S " + "0 ".repeat(24) + ((1L << 39) - 4096) + " 0\n");

        Outcome outcome = onMadeUpMachine(folder, 8 * GIB, "-n 3 --verbose", Programs.Hello.class)
                .run();

        assertThat(outcome.assertStatus(0).err())
                .contains("(34.1 GiB), set by the size of this kernel's address space");
        assertThat(outcome.lines()).hasSize(3);
    }

    @Test
    void whatHeapAvailablePromisesFitsThoughItLiesInSmallGaps() {
        Outcome outcome = MemoryTest.withTmpfs("128m", folder, job("-n 3 --shm-dir " + folder, Fragment.class))
                .run();

        assertThat(outcome.assertHealthy().lines()).hasSize(3).containsOnly("got 30 MiB, and no more");
    }

    /** Fills 40 MiB of its 42, and frees five gaps of 6 MiB. */
    static final class Fragment {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                List<ByteArray> gaps = new ArrayList<>();
                for (int i = 0; i < 5; i++) {
                    gaps.add(shmem.allocBytes(6 * MIB));
                    shmem.allocBytes(2 * MIB);
                }
                gaps.forEach(ByteArray::free);
                Programs.check(shmem.world().reduce(Op.MIN, shmem.heapAvailable()) >= 30 * MIB, "30 MiB are promised");
                shmem.allocBytes(30 * MIB).fill((byte) 1);
                try {
                    shmem.allocBytes(6 * MIB);
                } catch (OutOfSymmetricMemoryException e) {
                    System.out.println("got 30 MiB, and no more");
                }
            }
        }
    }
}
