package org.jshmem.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.bench.harness.Harness;
import org.jshmem.bench.harness.Harness.Timing;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;
import org.jshmem.bench.workloads.Jacobi;
import org.jshmem.launcher.Job;
import org.jshmem.launcher.JobResult;
import org.jshmem.launcher.Program;
import org.junit.jupiter.api.Test;

/** A benchmark's checks are worth something only if they can fail. */
class ChecksTest {
    @Test
    void everyCheckNoticesWorkThatWasNotDone() throws InterruptedException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Program program = Program.mainClass(System.getProperty("java.class.path"), Shirker.class.getName());
        try (Job job = Job.builder(program).pes(2).output(output).start()) {
            JobResult result = job.waitFor();
            assertThat(result.status()).as(result.report()).isZero();
        }

        // The first three change no memory, and the fourth checks each sum as it comes.
        assertThat(output.toString(StandardCharsets.UTF_8).lines())
                .containsExactly(
                        "get8 passed", "get8_on passed", "barrier passed", "allreduce_8 passed", "the harness threw");
    }

    /** Claims 2,000 operations of each metric without making them, and prints the metrics that let it pass. */
    static final class Shirker {
        private static final long CLAIMED = 2000;

        public static void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                Pe pe = new Pe(shmem);
                for (Metric metric : Metric.select(
                        List.of("core", "loops", "arrays", "put_bandwidth", "get_bandwidth", "jacobi_256"))) {
                    if (metric != Metric.HELLO && !metric.isKernel()) { // A kernel is checked against its twin.
                        judge(pe, metric, metric.setUp(pe, 64));
                    }
                }
                judge(pe, Metric.JACOBI_256_THREADS, Jacobi.OnThreads.workload(pe, 256, 2));

                Harness harness =
                        new Harness(pe, new Workload(Workload.Shape.ALONE, (_, _) -> {}, _ -> false), Timing.BRIEF);
                if (throwsWrongResult(harness::finish) && pe.me == 0) {
                    System.out.println("the harness threw");
                }
            }
        }

        private static void judge(Pe pe, Metric metric, Workload workload) {
            pe.shmem.barrierAll();
            boolean passed = metric == Metric.FETCH_OR
                    ? pe.me != 0 || !throwsWrongResult(() -> workload.batch().run(CLAIMED, 1))
                    : workload.verify().test(CLAIMED);
            if (pe.shmem.world().reduce(Op.AND, passed) && pe.me == 0) {
                System.out.println(metric.id() + " passed");
            }
            pe.freeAll();
        }

        private static boolean throwsWrongResult(Runnable work) {
            try {
                work.run();
                return false;
            } catch (Workload.WrongResultException _) {
                return true;
            }
        }
    }
}
