package org.jshmem.tests.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.zip.CRC32;
import org.jshmem.internal.file.NpyHeader;
import org.jshmem.internal.file.NpyType;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KilledSaveTest {
    private static final int PES = 2;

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
    }

    @Test
    void aSaveDeletesOnlyItsOwnFilesDraftsWhoseMakerHasEnded() throws IOException {
        Path file = folder.resolve("checkpoint.npy");
        try (Running parent =
                Command.bash("sleep 600 & echo $!; exec sleep 600").start()) {
            parent.until("the child's id", () -> parent.out().contains("\n"));
            Path comm = Path.of("/proc/" + parent.pid(), "comm");
            parent.until(
                    "a parent that never waits", () -> contentOf(comm.toFile()).equals("sleep\n"));
            ProcessHandle zombie =
                    ProcessHandle.of(Long.parseLong(parent.out().strip())).orElseThrow();
            draft("checkpoint.npy", zombie, 0);
            zombie.destroyForcibly();
            parent.until("a zombie", () -> zombie.info().command().isEmpty());
            draft("checkpoint.npy", ProcessHandle.current(), 60_000);
            String inUse = draft("checkpoint.npy", ProcessHandle.current(), 0);
            String ofAnotherFile = draft("other.npy", ProcessHandle.current(), 60_000);

            Programs.job(1, Programs.SaveOnce.class, file).run().assertHealthy();

            assertThat(folder.toFile().list()).containsExactlyInAnyOrder("checkpoint.npy", inUse, ofAnotherFile);
        }
    }

    /** Makes the draft of a process, or of one that had its id some milliseconds earlier. */
    private String draft(String file, ProcessHandle maker, long earlier) throws IOException {
        CRC32 hash = new CRC32();
        hash.update(file.getBytes(UTF_8));
        long started = maker.info().startInstant().orElseThrow().toEpochMilli() - earlier;
        String name = ".jshmem-%x-%d-%d-1.tmp".formatted(hash.getValue(), maker.pid(), started);
        Files.createFile(folder.resolve(name));
        return name;
    }

    private static long[] distinctElements(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        long[] elements = new long[PES * Programs.SaveForEver.ELEMENTS_PER_PE];
        assertThat(NpyHeader.parse(bytes))
                .isEqualTo(new NpyHeader(
                        NpyType.INT64, ByteOrder.LITTLE_ENDIAN, false, List.of((long) elements.length), 128));
        assertThat(bytes.length).isEqualTo(128 + Long.BYTES * elements.length);
        ByteBuffer.wrap(bytes)
                .position(128)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .get(elements);
        return LongStream.of(elements).distinct().toArray();
    }
}
