package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.GlobalBytes;
import org.jshmem.OutOfSymmetricMemoryException;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;

/** The memory that global arrays take, and give back. */
class GlobalMemoryTest {
    private static final long MIB = 1 << 20;

    /** Prints how many MiB of the file this PE has backed at each step, in whole huge pages. */
    static final class Steps {
        void main() throws IOException {
            long before;
            try (Shmem shmem = Shmem.init()) {
                before = sharedBytes();
                GlobalBytes array = shmem.allocGlobalBytes(48 * MIB);
                long allocated = sharedBytes();
                try {
                    shmem.allocGlobalBytes(13 * MIB);
                } catch (OutOfSymmetricMemoryException e) {
                    IO.println(e.getMessage());
                }
                array.free();
                IO.println(
                        mebibytes(allocated - before) + " allocated, " + mebibytes(sharedBytes() - before) + " freed");
                shmem.allocGlobalBytes(60 * MIB);
            }
            try (Shmem _ = Shmem.init()) {
                IO.println(mebibytes(sharedBytes() - before) + " in the next session");
            }
        }

        private static long mebibytes(long bytes) {
            return bytes / (2 * MIB) * 2;
        }

        private static long sharedBytes() throws IOException {
            return Files.readAllLines(Path.of("/proc/self/status")).stream()
                    .filter(line -> line.startsWith("RssShmem:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                    .sum();
        }
    }

    @Test
    void eachPeBacksItsOwnShareWhichCountsAgainstTheCapUntilItIsGivenBack() {
        String classes = Command.ROOT.resolve("tests/target/test-classes").toString();

        Outcome job = Command.shmemrun("-n", 3, "--heap", "20m", "-cp", classes, Steps.class.getName())
                .run()
                .assertHealthy();

        assertThat(job.lines())
                .hasSize(9)
                .allMatch(line -> line.equals("16 allocated, 0 freed")
                        || line.equals("0 in the next session")
                        || line.matches("allocGlobalBytes\\(13631488\\) needs .* the heap's cap is .*--heap.*"));
    }
}
