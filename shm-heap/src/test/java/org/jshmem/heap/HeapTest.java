package org.jshmem.heap;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.jshmem.heap.job.Sizes.MIB;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.linux.Machine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The heap of a job of one PE, on a real file. */
class HeapTest {
    private record Filled(Heap.Block block, byte value) {}

    private final Attachment job = Attachment.get();

    /** The model is the byte that fills each live block. Sizes straddle the sizes of backing and of releasing. */
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void newBytesAreZeroAndLiveBytesKeepTheirValues(long seed) {
        Random random = new Random(seed);
        Heap heap = new Heap(job);
        List<Filled> live = new ArrayList<>();
        for (int step = 0; step < 250; step++) {
            long bytes = random.nextLong(random.nextBoolean() ? 300 : 11 * MIB);
            Filled old = live.size() > 8 || (!live.isEmpty() && random.nextBoolean())
                    ? live.remove(random.nextInt(live.size()))
                    : null;
            if (old != null) {
                assertAll(old.value, old.block, 0, old.block.bytes());
            }
            if (old != null && random.nextBoolean()) {
                heap.free(old.block);
                continue;
            }
            Heap.Block block =
                    old == null ? heap.plan(bytes, 1L << random.nextInt(25), true) : heap.planResize(old.block, bytes);
            long kept = old != null && old.block.displacement() == block.displacement()
                    ? Math.min(bytes, old.block.bytes())
                    : 0;
            heap.back(block, kept);
            assertAll((byte) 0, block, kept, bytes);
            if (old == null) {
                heap.commit(block);
            } else {
                heap.commitResize(old.block, block);
                assertAll(old.value, block, 0, kept);
            }
            live.add(new Filled(block, (byte) (1 + random.nextInt(100))));
            segment(block).fill(live.getLast().value);
            assertThat(heap.used())
                    .isEqualTo(
                            live.stream().mapToLong(each -> each.block.bytes()).sum());
        }
        heap.reset();
        assertThat(heap.used()).isZero();
    }

    @Test
    void smallFreeGapsAreGivenBackBeforeAnAllocationIsRefused(@TempDir Path root) throws IOException {
        Heap heap = new Heap(job);
        List<Heap.Block> holes = new ArrayList<>();
        List<Heap.Block> pins = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            holes.add(allocateFilled(heap, 6 * MIB));
            pins.add(allocateFilled(heap, 2 * MIB));
        }
        holes.forEach(heap::free);
        Files.createDirectories(root.resolve("proc"));
        Files.writeString(root.resolve("proc/meminfo"), "MemAvailable: 0 kB\n");
        System.setProperty(Machine.ROOT_PROPERTY, root.toString());
        try {
            assertThat(heap.available()).isEqualTo(30 * MIB);
            assertThatExceptionOfType(HeapException.class).isThrownBy(() -> heap.plan(30 * MIB + 1, 64, true));
            allocateFilled(heap, 30 * MIB);
            assertThat(heap.available()).isZero();
        } finally {
            System.clearProperty(Machine.ROOT_PROPERTY);
        }

        holes.forEach(released -> assertAll((byte) 0, released, 0, released.bytes()));
        pins.forEach(live -> assertAll((byte) 1, live, 0, live.bytes()));
        heap.reset();
    }

    /** As when a peer finds no memory after this PE has got its own. An empty block takes up room too. */
    @ParameterizedTest(name = "from {0} bytes")
    @ValueSource(longs = {0, 100})
    void anAbandonedResizeGivesItsPagesBackAndLeavesTheOldBlockItsPlace(long bytes) {
        Heap heap = new Heap(job);
        Heap.Block old = allocateFilled(heap, bytes);
        Heap.Block grown = heap.planResize(old, 6 * MIB);
        heap.back(grown, bytes);
        segment(grown).fill((byte) 1);

        heap.abandon(grown, old);

        assertAll((byte) 1, old, 0, bytes);
        assertAll((byte) 0, grown, 2 * MIB, 6 * MIB);
        assertThat(heap.plan(1, 64, true).displacement()).isEqualTo(old.end());
        assertThat(heap.used()).isEqualTo(bytes);
        heap.reset();
    }

    private Heap.Block allocateFilled(Heap heap, long bytes) {
        Heap.Block block = heap.plan(bytes, 64, true);
        heap.back(block, 0);
        heap.commit(block);
        segment(block).fill((byte) 1);
        return block;
    }

    private void assertAll(byte value, Heap.Block block, long from, long to) {
        if (from < to) {
            MemorySegment part = segment(block).asSlice(from, to - from);
            assertThat(part.get(JAVA_BYTE, 0)).isEqualTo(value);
            assertThat(MemorySegment.mismatch(part, 0, to - from - 1, part, 1, to - from))
                    .isEqualTo(-1);
        }
    }

    private MemorySegment segment(Heap.Block block) {
        return job.pages().memory().asSlice(job.control().layout().heapStart(0) + block.displacement(), block.bytes());
    }
}
