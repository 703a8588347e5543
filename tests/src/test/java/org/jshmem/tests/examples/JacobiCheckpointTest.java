package org.jshmem.tests.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.internal.file.NpyHeader;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each run compares its result with a sequential one from step 1, so a wrong row, halo or step fails it. */
class JacobiCheckpointTest {
    private static final String RIGHT = "Equal to the sequential run";

    private final Path file;

    JacobiCheckpointTest(@TempDir Path folder) {
        file = folder.resolve("grid.npy");
    }

    @Test
    void itGoesOnFromAnOddOrEvenStepOnAnotherNumberOfPes() {
        assertThat(jacobi(2, 13, 7).run().assertHealthy().out()).contains(RIGHT).doesNotContain("Restarting");
        assertThat(jacobi(5, 13, 12).run().assertHealthy().out()).contains("after step 7\n", RIGHT);
        assertThat(jacobi(3, 13, 20).run().assertHealthy().out()).contains("after step 12\n", RIGHT);
    }

    /** The grid is large enough not to have settled by then, after which any step would give the same result. */
    @Test
    void itGoesOnFromWhereAKilledJobLastSaved() throws IOException {
        try (Running job = jacobi(2, 300, 999_999_999).start()) {
            job.until("a checkpoint", () -> Files.exists(file));
            ProcessHandle.of(job.pid()).orElseThrow().destroyForcibly();
            job.await().assertStatus(137);
        }
        int saved = savedStep();

        assertThat(saved % 1000).isZero();
        assertThat(jacobi(1, 300, saved + 5).run().assertHealthy().out()).contains("after step " + saved + "\n", RIGHT);
    }

    @Test
    void aCheckpointThatDoesNotFitIsRefusedAndKept() throws IOException {
        jacobi(1, 13, 7).run().assertHealthy();
        byte[] saved = Files.readAllBytes(file);

        assertThat(jacobi(2, 14, 9).run().assertStatus(1).err()).contains(file + ": it has 196 elements");
        assertThat(jacobi(2, 13, 6).run().assertStatus(1).err()).contains(file + " holds step 7");
        assertThat(file).hasBinaryContent(saved);
    }

    private Command jacobi(int pes, int size, int steps) {
        return Examples.job(pes, "Jacobi", "--checkpoint", file, size, steps);
    }

    private int savedStep() throws IOException {
        return (int) ByteBuffer.wrap(Files.readAllBytes(file))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getDouble(NpyHeader.WRITTEN_BYTES);
    }
}
