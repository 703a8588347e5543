package org.jshmem.heap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.heap.Allocator.GRAIN;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllocatorTest {
    private static final int GRAINS = 2048;

    /** The model is a bit for each grain. */
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void findsAPlaceExactlyWhenABitmapHasOneAndMergesWhatIsFreed(long seed) {
        Random random = new Random(seed);
        Allocator allocator = new Allocator(GRAINS * GRAIN);
        BitSet taken = new BitSet();
        List<Allocator.Range> blocks = new ArrayList<>();
        int refused = 0;
        for (int step = 0; step < 4000; step++) {
            if (!blocks.isEmpty() && random.nextInt(100) < 45) {
                Allocator.Range block = blocks.remove(random.nextInt(blocks.size()));
                taken.clear(grain(block.start()), grain(block.end()));
                Allocator.Range gap = allocator.give(block.start(), block.end());
                assertThat(grain(gap.start())).isEqualTo(taken.previousSetBit(grain(block.start())) + 1);
                assertThat(grain(gap.end())).isEqualTo(endOfGap(taken, grain(block.start())));
            } else {
                long footprint = Allocator.footprint(random.nextInt(1 << random.nextInt(15)));
                long alignment = 1L << random.nextInt(14);
                long displacement = allocator.find(footprint, alignment);
                assertThat(displacement != Allocator.NO_ROOM).isEqualTo(hasRoom(taken, footprint, alignment));
                if (displacement == Allocator.NO_ROOM) {
                    refused++;
                    continue;
                }
                assertThat(displacement % Math.max(GRAIN, alignment)).isZero();
                assertThat(endOfGap(taken, grain(displacement)))
                        .isGreaterThanOrEqualTo(grain(displacement + footprint));
                allocator.take(displacement, displacement + footprint);
                taken.set(grain(displacement), grain(displacement + footprint));
                blocks.add(new Allocator.Range(displacement, displacement + footprint));
            }
        }
        blocks.forEach(block -> allocator.give(block.start(), block.end()));

        assertThat(refused).as("requests that found the heap full").isPositive();
        assertThat(allocator.largestGap()).isEqualTo(GRAINS * GRAIN);
    }

    private static boolean hasRoom(BitSet taken, long footprint, long alignment) {
        for (int start = 0; start < GRAINS; start += Math.max(1, grain(alignment))) {
            if (endOfGap(taken, start) - start >= grain(footprint)) {
                return true;
            }
        }
        return false;
    }

    private static int endOfGap(BitSet taken, int start) {
        int next = taken.nextSetBit(start);
        return next < 0 ? GRAINS : next;
    }

    private static int grain(long displacement) {
        return (int) (displacement / GRAIN);
    }
}
