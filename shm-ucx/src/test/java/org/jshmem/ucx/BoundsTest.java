package org.jshmem.ucx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.PeBlock;
import org.junit.jupiter.api.Test;

/** The agent of a host that has PEs 1 and 2 of four. */
class BoundsTest {
    /** Not a power of two, so that finding an offset's PE has to round. */
    private static final long STRIDE = 5987L * JobLayout.MAX_ALIGNMENT;

    private final JobLayout layout = new JobLayout(4, STRIDE);
    private final List<Long> backed = new ArrayList<>();
    private boolean hasRoom = true;
    private final Bounds bounds = new Bounds(
            layout, HostMap.of(List.of("a", "b", "b", "a")), 1, (offset, _) -> hasRoom && backed.add(offset));

    @Test
    void aRangeMustLieWithinOneOfThisHostsHeaps() {
        for (int pe = 1; pe <= 2; pe++) {
            assertThat(bounds.check(layout.heapStart(pe), STRIDE)).isEqualTo(pe);
            assertThat(bounds.check(layout.heapStart(pe + 1) - 1, 1)).isEqualTo(pe);
            refused(layout.heapStart(pe + 1) - 1, 2);
            refused(layout.heapStart(pe), -1);
            refused(layout.heapStart(pe), Long.MAX_VALUE);
        }
        refused(layout.heapStart(1) - 1, 1);
        refused(layout.heapStart(3), 1);
        refused(layout.fileBytes(), 1);
        refused(Long.MAX_VALUE, 1);
        refused(-8, 8);
    }

    @Test
    void globalArraysAndTaskCountersAreServed() {
        long counter = layout.teamSlotOffset(1, 9) + JobLayout.TASK_COUNTER_OFFSET;

        assertThat(bounds.check(layout.globalAreaStart(), layout.globalAreaBytes()))
                .isEqualTo(Bounds.NO_PE);
        assertThat(bounds.check(counter, 8)).isEqualTo(Bounds.NO_PE);
        refused(layout.globalAreaStart() + 1, layout.globalAreaBytes());
        refused(layout.globalAreaStart() - 1, 2);
        refused(counter, 16);
        refused(counter - 8, 8);
    }

    @Test
    void ofTheControlBlocksOnlyThisHostsStoreCountersAreServed() {
        assertThat(bounds.check(JobLayout.peBlockOffset(2) + PeBlock.STORE_COUNTER_OFFSET, 8))
                .isEqualTo(2);
        refused(JobLayout.peBlockOffset(2) + PeBlock.STORE_COUNTER_OFFSET, 16);
        refused(JobLayout.peBlockOffset(0) + PeBlock.STORE_COUNTER_OFFSET, 8);
        refused(JobLayout.peBlockOffset(2), 8);
        refused(PeBlock.STORE_COUNTER_OFFSET, 8);
    }

    @Test
    void onlyOtherHostsSlotsAndStagingBuffersAreCopiedAndEachPageIsBackedOnce() {
        assertThat(bounds.check(layout.stagingOffset(3), JobLayout.STAGING_BYTES))
                .isEqualTo(Bounds.NO_PE);
        assertThat(bounds.check(layout.stagingOffset(3) + 8, 8)).isEqualTo(Bounds.NO_PE);
        assertThat(backed).hasSize(8).doesNotHaveDuplicates().contains(layout.stagingOffset(3));
        assertThat(bounds.check(layout.teamSlotOffset(0, 9), JobLayout.TEAM_SLOT_BYTES))
                .isEqualTo(Bounds.NO_PE);
        refused(layout.teamSlotOffset(0, 9), JobLayout.TEAM_SLOT_BYTES + 1);
        refused(layout.teamSlotOffset(1, 9), 8);
        refused(layout.stagingOffset(2), 8);
        refused(layout.stagingOffset(4), 8);

        hasRoom = false;
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bounds.check(layout.stagingOffset(0), 8))
                .withMessageContaining("no room");
    }

    @Test
    void onlyLocksAndTeamsFutexWordsAreWoken() {
        bounds.checkFutex(layout.teamSlotOffset(2, 5));
        bounds.checkFutex(JobLayout.SYNC_AREA_OFFSET + 8);
        assertThat(backed).as("the page of the team's word").hasSize(1);
        for (long offset : List.of(
                0L,
                JobLayout.SYNC_AREA_OFFSET + 4,
                JobLayout.SYNC_AREA_OFFSET + JobLayout.LOCK_FUTEX_BYTES,
                layout.teamSlotOffset(2, 5) + 8,
                layout.stagingOffset(0),
                layout.heapStart(1))) {
            assertThatIllegalArgumentException().isThrownBy(() -> bounds.checkFutex(offset));
        }
    }

    private void refused(long offset, long bytes) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bounds.check(offset, bytes))
                .withMessageContaining("not this host's");
    }
}
