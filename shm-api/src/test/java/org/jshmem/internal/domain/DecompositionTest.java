package org.jshmem.internal.domain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Cuts for more PEs, and larger grids, than a test can start or fill. */
class DecompositionTest {
    @Test
    void aCubeIsCutIntoCubesAndTheEarlierAxesGetTheLargerFactors() {
        assertEquals(List.of(16, 16, 16), cutOf(grid(4096, 1024, 1024, 1024)));
        assertEquals(List.of(4, 4, 3), cutOf(grid(48, 960, 960, 960)));
        assertEquals(List.of(1, 4, 16), cutOf(grid(64, 100, 400, 1600)));
    }

    @Test
    void coordinatesMayExceedAnInt() {
        Decomposition line = grid(1000, 1_000_000_000_007L);

        assertEquals(999_000_000_007L, line.box(999).start(0));
        assertEquals(998, line.owner(new long[] {999_000_000_006L}));
        assertEquals(1, line.layout(999).indexOf(line.box(999)));
    }

    @Test
    void anExchangesMemoryGrowsWithTheSurface() {
        long small = new ExchangeLayout(grid(8, 1000, 1000, 1000)).bytes;
        long large = new ExchangeLayout(grid(8, 2000, 2000, 2000)).bytes;

        assertEquals(4, (double) large / small, 0.1);
        assertTrue(large < 1000L * 1000 * 1000 * Double.BYTES / 50, large + " bytes");
    }

    private static Decomposition grid(int pes, long... extents) {
        return new Decomposition(DomainShape.of(extents).withHalos(new int[] {1}), pes);
    }

    private static List<Integer> cutOf(Decomposition grid) {
        return IntStream.range(0, grid.shape.axes()).mapToObj(grid::parts).toList();
    }
}
