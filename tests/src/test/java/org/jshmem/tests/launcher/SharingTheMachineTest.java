package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jshmem.Cmp;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.heap.linux.Machine;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How PEs divide the CPUs and the memory. */
class SharingTheMachineTest {
    private static final long MIB = 1 << 20;

    @Test
    void manyPesGetOnWithOneCpuByAffinity() throws IOException {
        Outcome outcome = job("-n 16", Barriers.class, Effort.of(1000, 10_000))
                .under("taskset", "-c", lastCpu())
                .run();

        assertThat(outcome.assertHealthy().lines()).containsExactly("16");
    }

    @Test
    void aCpuQuotaSetsTheDefaultNumberOfPes() {
        // A JVM turns a cgroup's quota into this figure.
        Outcome outcome = job("--verbose", Barriers.class, Effort.of(1000, 10_000))
                .env("JSHMEM_LAUNCHER_OPTIONS", "-XX:ActiveProcessorCount=3")
                .run();

        assertThat(outcome.assertStatus(0).err()).contains("3 PEs on 3 CPUs");
        assertThat(outcome.lines()).containsExactly("3");
    }

    @Test
    void sixtyFourPesRun() {
        assertThat(job("-n 64", Barriers.class, 20).run().assertHealthy().lines())
                .containsExactly("64");
    }

    static final class Barriers {
        void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                for (int i = Integer.parseInt(args[0]); i > 0; i--) {
                    shmem.barrierAll();
                }
                long pes = shmem.world().reduce(Op.SUM, 1L);
                if (shmem.myPe() == 0) {
                    System.out.println(pes);
                }
            }
        }
    }

    @Test
    void waitersLeaveTheCpusToOthers() {
        int millis = Effort.of(4000, 10_000);

        Outcome outcome = job(Waiters.class, millis).run();

        // The first long wait loads classes, which is a fixed cost.
        assertThat(outcome.assertHealthy().lines())
                .hasSize(3)
                .allSatisfy(used -> assertThat(Long.parseLong(used)).isLessThan(1000));
    }

    /** PE 0 sleeps while the others wait, each in a way of its own, and print their CPU milliseconds. */
    static final class Waiters {
        void main(String[] args) throws InterruptedException {
            try (Shmem shmem = Shmem.init()) {
                GlobalLock lock = shmem.allocLock();
                LongArray flag = shmem.allocLongs(1);
                if (shmem.myPe() == 0) {
                    lock.lock();
                }
                shmem.barrierAll();
                Duration before = cpuTime();
                switch (shmem.myPe()) {
                    case 0 -> {
                        Thread.sleep(Integer.parseInt(args[0]));
                        flag.on(2).put(0, 1);
                        lock.unlock();
                    }
                    case 1 -> lock.lock();
                    case 2 -> flag.waitUntil(0, Cmp.EQ, 1);
                    default -> {}
                }
                shmem.barrierAll();
                if (shmem.myPe() != 0) {
                    System.out.println(cpuTime().minus(before).toMillis());
                }
            }
        }

        private static Duration cpuTime() {
            return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        }
    }

    @Test
    void pesOfTwoJobsAreNotBoundByDefault() throws IOException {
        try (Running first = job("-n 2", Cpus.class).start();
                Running second = job("-n 2", Cpus.class).start()) {
            for (Running job : List.of(first, second)) {
                assertThat(job.await().assertHealthy().lines()).containsExactly(Cpus.allowed(), Cpus.allowed());
            }
        }
    }

    @Test
    void boundPesEachHaveACpuOfTheirOwnFromTheAllowedSet() throws IOException {
        int pes = Math.min(4, Runtime.getRuntime().availableProcessors());

        Outcome spread = job("-n " + pes + " --bind-to core --report-bindings", Cpus.class)
                .run();
        Outcome confined = job("-n 2 --bind-to core", Cpus.class)
                .under("taskset", "-c", lastCpu())
                .run();

        assertThat(spread.assertStatus(0).lines())
                .hasSize(pes)
                .doesNotHaveDuplicates()
                .allSatisfy(cpu -> assertThat(spread.err()).contains(" is bound to CPU " + cpu + "\n"));
        assertThat(spread.err()).hasLineCount(pes);
        assertThat(confined.assertHealthy().lines()).containsExactly(lastCpu(), lastCpu());
    }

    private static String lastCpu() throws IOException {
        return Cpus.allowed().replaceFirst(".*[,-]", "");
    }

    static final class Cpus {
        void main() throws IOException {
            System.out.println(allowed());
        }

        static String allowed() throws IOException {
            return Files.readString(Path.of("/proc/self/status"))
                    .replaceFirst("(?s).*Cpus_allowed_list:\\s*(\\S+).*", "$1");
        }
    }

    @Test
    void javaHeapsTogetherStayWellUnderACgroupLimit(@TempDir Path root) throws IOException {
        Outcome outcome =
                Jobs.onMadeUpMachine(root, 2048 * MIB, "-n 4", MaxMemory.class).run();

        assertThat(outcome.assertHealthy().lines()).hasSize(4);
        assertThat(outcome.lines().stream().mapToLong(Long::parseLong).sum()).isBetween(512 * MIB, 1024 * MIB);
    }

    @Test
    void theUsersHeapSizeHoldsHoweverItIsGiven() {
        long memory = Machine.current().totalBytes();
        long large = memory / 6 / MIB;

        assertHeap(job("-n 4 -J-Xmx300m", MaxMemory.class), 300 * MIB);
        assertHeap(job("-n 4 -J-XX:MaxRAMPercentage=5", MaxMemory.class), memory / 20);
        assertHeap(job(MaxMemory.class).env("JDK_JAVA_OPTIONS", "-Xmx300m"), 300 * MIB);
        assertHeap(job(MaxMemory.class).env("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC -Xmx300m"), 300 * MIB);
        assertHeap(job("-n 4 -J-Xms" + large + "m", MaxMemory.class), memory / 4);
    }

    /** A collector keeps a little of the heap for itself. */
    private static void assertHeap(Command job, long bytes) {
        assertThat(job.run().assertStatus(0).lines())
                .hasSize(4)
                .allSatisfy(line -> assertThat(Long.parseLong(line)).isBetween(bytes * 9 / 10, bytes + 8 * MIB));
    }

    static final class MaxMemory {
        void main() {
            System.out.println(Runtime.getRuntime().maxMemory());
        }
    }
}
