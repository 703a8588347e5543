package org.jshmem.tests.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.jshmem.internal.file.NpyHeader;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KilledSaveTest {
    private static final int PES = 3;

    @TempDir
    Path folder;

    /** Kills the launcher, which takes all PEs with it, or one PE. A draft that is left shows that a save was hit. */
    @Test
    void aJobThatIsKilledDuringSaveLeavesAWholeFileAndDraftsDoNotPileUp() throws IOException {
        Path file = folder.resolve("checkpoint.npy");
        SplittableRandom random = new SplittableRandom(1);
        for (int hits = 0; hits < Effort.of(4, 50); ) {
            long reported;
            try (Running job =
                    Programs.job(PES, Programs.SaveForEver.class, file).start()) {
                job.until("a first save", () -> job.out().contains("\n"));
                ProcessHandle launcher = ProcessHandle.of(job.pid()).orElseThrow();
                List<ProcessHandle> pes = launcher.children().toList();
                LockSupport.parkNanos(random.nextLong(20_000_000));
                (random.nextInt(3) > 0 ? launcher : pes.get(random.nextInt(PES))).destroyForcibly();
                reported = Long.parseLong(job.await().assertStatus(137).lines().getLast());
            }

            long[] numbers = distinctElements(file);
            assertThat(numbers).as("the saves that the file holds").hasSize(1);
            assertThat(numbers[0]).isGreaterThanOrEqualTo(reported);
            int drafts = folder.toFile().list().length - 1;
            assertThat(drafts).isBetween(0, 1);
            hits += drafts;
        }

        // Seen from another host, a draft that is still being written looks just like this one.
        Programs.job(1, Programs.SaveOnce.class, folder.resolve("other.npy"))
                .run()
                .assertHealthy();
        assertThat(folder.toFile().list())
                .as("another file's save spares the draft")
                .hasSize(3);
        Programs.job(1, Programs.SaveOnce.class, file).run().assertHealthy();
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("checkpoint.npy", "other.npy");
    }

    private static long[] distinctElements(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        long[] elements = new long[PES * Programs.SaveForEver.ELEMENTS_PER_PE];
        assertThat(NpyHeader.parse(bytes)).isEqualTo(new NpyHeader("i8", elements.length, 128));
        assertThat(bytes.length).isEqualTo(128 + Long.BYTES * elements.length);
        ByteBuffer.wrap(bytes)
                .position(128)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .get(elements);
        return LongStream.of(elements).distinct().toArray();
    }
}
