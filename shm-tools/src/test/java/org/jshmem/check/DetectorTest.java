package org.jshmem.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jshmem.heap.job.Sizes;
import org.jshmem.internal.element.Element;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class DetectorTest {
    private static final int SEEDS = Boolean.getBoolean("jshmem.full") ? 1500 : 150;

    @TempDir
    Path folder;

    @Test
    void itAgreesWithTheModelAtEveryStepOfRandomPrograms() throws IOException {
        int racy = 0;
        int clean = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            int pes = 1 + seed % 5;
            try (Detectors job = job(pes, seed % 2 == 0 ? Element.LONG : Element.BYTE, RandomProgram.BYTES)) {
                RandomProgram program = new RandomProgram(job, pes, new SplittableRandom(seed));
                for (int step = 0; step < 2000; step++) {
                    program.step();
                }
                assertEquals("", job.findings());
                racy += program.racy;
                clean += program.clean;
            } catch (AssertionError e) {
                throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
            }
        }
        assertTrue(racy > 10 * SEEDS && clean > 100 * SEEDS, racy + " racy and " + clean + " clean accesses");
    }

    /** Each thread's store is the first to its element, so only the cell's lock lets one see the other. */
    @Test
    void ofTwoAccessesAtTheSameMomentOneSeesTheOther() throws Exception {
        int elements = 2000;
        try (Detectors job = job(2, Element.LONG, 8L * elements)) {
            AtomicInteger arrived = new AtomicInteger();
            Thread peer = Thread.ofPlatform().start(() -> accessInStep(job, 1, Mode.LOAD, elements, arrived));
            accessInStep(job, 0, Mode.STORE, elements, arrived);
            peer.join();
            assertEquals(elements, job.races.size());
        }
    }

    private static void accessInStep(Detectors job, int pe, Mode mode, int elements, AtomicInteger arrived) {
        for (int index = 0; index < elements; index++) {
            job.of(pe).forgetReports();
            arrived.incrementAndGet();
            while (arrived.get() < 2 * (index + 1)) {
                Thread.yield();
            }
            job.access(pe, mode, 0, index);
        }
    }

    @Test
    void aLongRunTakesNoMoreMemoryThanAShortOne() throws IOException {
        try (Detectors job = job(5, Element.LONG, 8 * 64)) {
            long early = 0;
            for (int round = 0; round < 1000; round++) {
                for (int i = 0; i < 5 * 64; i++) {
                    job.access(i % 5, round % 2 == 0 ? Mode.UPDATE : Mode.LOAD, 0, i / 5);
                }
                List.of(0, 1, 2, 3, 4).forEach(pe -> job.of(pe).quiet(0));
                job.sync(List.of(0, 1, 2, 3, 4));
                early = round == 10 ? job.poolBytes() : early;
            }
            assertEquals(List.of(), job.races);
            assertEquals(early, job.poolBytes());
        }
    }

    @Test
    void aReaderThatLagsBehindTheWritersHistoryIsStillOrderedAndTheGapIsReported() throws IOException {
        int flags = 3 * CheckLayout.MAX_SNAPSHOTS;
        try (Detectors job = job(2, Element.LONG, 16L * flags)) {
            for (int i = 0; i < flags; i++) {
                job.access(0, Mode.PUT, 1, 2L * i);
                job.of(0).fence(0);
                job.access(0, Mode.FLAG, 1, 2L * i + 1);
            }
            for (int i = 0; i < flags; i += 7) {
                job.of(1).acquire(job.shadow, 1, 16L * i + 8, Long.BYTES);
                job.access(1, Mode.LOAD, 1, 2L * i);
            }
            assertEquals(List.of(), job.races);
            assertTrue(job.findings().contains("after it was written"));
            job.access(0, Mode.PUT, 1, 2);
            job.access(1, Mode.LOAD, 1, 2);
            assertFalse(job.races.isEmpty(), "it has not gone blind");
        }
    }

    @Test
    void thousandsOfSignalsFitWithoutAQuietButThousandsOfFlagsAreReported() throws IOException {
        int count = 3000;
        try (Detectors job = job(2, Element.LONG, 16L * count)) {
            for (int i = 0; i < count; i++) {
                job.access(0, Mode.UPDATE, 1, i, Origin.SIGNAL_LANE);
                job.of(1).acquire(job.shadow, 1, 8L * i, Long.BYTES);
            }
            assertEquals("", job.findings());
            for (int i = count; i < 2 * count; i++) {
                job.access(0, Mode.FLAG, 1, i);
                job.of(1).acquire(job.shadow, 1, 8L * i, Long.BYTES);
            }
            assertTrue(job.findings().contains("have not called quiet"));
        }
    }

    @Test
    void tooManyPendingBuffersAreReported() throws IOException {
        byte[] buffer = new byte[250_000];
        try (Detectors job = job(2, Element.LONG, 8)) {
            for (int i = 0; i < buffer.length; i++) {
                job.useBuffer(buffer, i, Mode.SOURCE, 1);
            }
            assertTrue(job.findings().contains("Nbi calls pending"));
        }
    }

    @Test
    void aBufferSentToTwoPesIsInUseUntilBothCallsAreComplete() throws IOException {
        byte[] buffer = new byte[1];
        try (Detectors job = job(3, Element.LONG, 8)) {
            job.useBuffer(buffer, 0, Mode.SOURCE, 1);
            job.useBuffer(buffer, 0, Mode.SOURCE, 2);
            job.of(0).quiet(0, 2);
            job.useBuffer(buffer, 0, Mode.STORE, Origin.NO_PEER);
            assertEquals(1, job.races.size());
        }
    }

    @Test
    void withNoRoomForItsRecordsItStopsAndReportsNothingMore() throws IOException {
        int elements = 50_000;
        try (Detectors job = new Detectors(folder.resolve("small"), 3, Element.LONG, 8L * elements, 2 * Sizes.MIB)) {
            for (int i = 0; i < 3 * 3 * elements; i++) {
                job.access(i % 3, Mode.LOAD, i / 3 % 3, i / 9);
            }
            job.access(0, Mode.STORE, 0, 0);
            assertTrue(job.file.isStopped());
            assertEquals(List.of(), job.races);
        }
    }

    private Detectors job(int pes, Element element, long bytes) throws IOException {
        return new Detectors(folder.resolve("check"), pes, element, bytes, 8 * Sizes.MIB);
    }
}
