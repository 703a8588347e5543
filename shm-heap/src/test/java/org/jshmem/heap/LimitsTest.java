package org.jshmem.heap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.jshmem.heap.job.Sizes.GIB;
import static org.jshmem.heap.job.Sizes.MIB;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.heap.job.AddressSpace;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.StrideLimit;
import org.jshmem.heap.linux.Machine;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limits, read from made-up {@code /proc} and {@code /sys} files. */
class LimitsTest {
    /** What a job of two PEs leaves to its JVMs. */
    private static final long RESERVE = 64 * MIB;

    @TempDir
    Path root;

    private Machine machine;

    @BeforeEach
    void aMachineOf16GiB() throws IOException {
        machine = new Machine(root.toFile());
        write("proc/meminfo", "MemTotal:       16777216 kB\nMemFree:  1 kB\nMemAvailable:    8388608 kB\n");
    }

    @Test
    void withNoCgroupTheAvailableMemoryIsTheLimit() {
        assertThat(machine.totalBytes()).isEqualTo(16 * GIB);
        assertThat(Headroom.measure(machine, null, 2).bytes()).isEqualTo(8 * GIB - RESERVE);
    }

    @Test
    void aVersion2ParentsLimitCountsAndItsFileCacheIsFree() throws IOException {
        write("proc/self/cgroup", "0::/job/step\n");
        write("sys/fs/cgroup/job/step/memory.max", "max\n");
        write("sys/fs/cgroup/job/memory.max", GIB + "\n");
        write("sys/fs/cgroup/job/memory.current", 500 * MIB + "\n");
        write("sys/fs/cgroup/job/memory.stat", "anon 1\ninactive_file " + 100 * MIB + "\nactive_file " + 50 * MIB);

        Headroom room = Headroom.measure(machine, null, 2);

        assertThat(machine.totalBytes()).isEqualTo(GIB);
        assertThat(room.bytes()).isEqualTo(GIB - 350 * MIB - RESERVE);
        assertThat(room.limit()).contains("cgroup", "1 GiB", "/sys/fs/cgroup/job");
    }

    @Test
    void inAVersion1ContainerTheMountPointIsTheGroup() throws IOException {
        write("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n0::/\n");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", 2 * GIB + "\n");
        write("sys/fs/cgroup/memory/memory.usage_in_bytes", GIB + "\n");

        assertThat(Headroom.measure(machine, null, 2).bytes()).isEqualTo(GIB - RESERVE);
    }

    @Test
    void aVersion2ThrottleLimitCountsAndReclaimableSlabIsFree() throws IOException {
        write("proc/self/cgroup", "0::/job\n");
        write("sys/fs/cgroup/job/memory.max", 4 * GIB + "\n");
        write("sys/fs/cgroup/job/memory.high", GIB + "\n");
        write("sys/fs/cgroup/job/memory.current", 500 * MIB + "\n");
        write("sys/fs/cgroup/job/memory.stat", "slab_reclaimable " + 300 * MIB + "\nslab_unreclaimable " + MIB);

        assertThat(machine.totalBytes()).isEqualTo(GIB);
        assertThat(Headroom.measure(machine, null, 2).bytes()).isEqualTo(GIB - 200 * MIB - RESERVE);
    }

    @Test
    void aVersion1LimitAboveTheContainerCounts() throws IOException {
        write("proc/self/cgroup", "4:memory:/pod/abc\n");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
        write("sys/fs/cgroup/memory/memory.usage_in_bytes", GIB + "\n");
        write("sys/fs/cgroup/memory/memory.stat", "cache 0\nhierarchical_memory_limit " + 3 * GIB + "\n");

        assertThat(machine.totalBytes()).isEqualTo(3 * GIB);
        assertThat(Headroom.measure(machine, null, 2).bytes()).isEqualTo(2 * GIB - RESERVE);
    }

    @Test
    void aGroupInsideAContainerIsFoundThoughItsPathStartsOutside() throws IOException {
        write("proc/self/cgroup", "4:memory:/docker/abc/step\n");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", 4 * GIB + "\n");
        write("sys/fs/cgroup/memory/step/memory.limit_in_bytes", GIB + "\n");

        assertThat(machine.totalBytes()).isEqualTo(GIB);
    }

    @Test
    void theMappingFitsA39BitAddressSpace() throws IOException {
        write("proc/self/stat", "7 (a) b) S " + "0 ".repeat(24) + 0x7fe1234560L + " 0 0\n");

        AddressSpace space = AddressSpace.plan(64, GIB, machine);

        assertThat(machine.addressSpaceBytes()).isEqualTo(512 * GIB);
        assertThat(new JobLayout(64, space.heapStride()).fileBytes()).isBetween(126 * GIB, 128 * GIB);
        assertThat(space.limit()).isEqualTo(StrideLimit.ADDRESS_SPACE);
    }

    @Test
    void theRealAddressSpaceIsReadToo() {
        long address = Attachment.get().pages().memory().address();

        assertThat(Machine.current().addressSpaceBytes()).isBetween(address, 2 * address);
    }

    @Test
    void theMappingShrinksToLeaveEachJvmItsAddressSpace() throws IOException {
        write("proc/self/limits", "Max file size   unlimited   unlimited\nMax address space   " + 16 * GIB + "  1\n");

        AddressSpace space = AddressSpace.plan(4, GIB, machine);

        assertThat(new JobLayout(4, space.heapStride()).fileBytes()).isBetween(12 * GIB, 12 * GIB + 512 * MIB);
        assertThat(space.limit().description()).contains("ulimit -v");
    }

    @Test
    void aLimitThatLeavesNoHeapIsNamed() throws IOException {
        write("proc/self/limits", "Max file size   " + MIB + "   unlimited\n");

        assertThatExceptionOfType(HeapException.class)
                .isThrownBy(() -> AddressSpace.plan(4, GIB, machine))
                .withMessageContaining("ulimit -f");
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }
}
