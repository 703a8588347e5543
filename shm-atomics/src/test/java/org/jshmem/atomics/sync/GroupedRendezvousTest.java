package org.jshmem.atomics.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.heap.Attachment;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobLayout;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A team of 256 on made-up machines. One thread takes each member's steps, in orders that it chooses. */
class GroupedRendezvousTest {
    private static final int MEMBERS = 256;
    private static final int LINE_BYTES = 64;
    private static final int ROUNDS = 50;
    private static final int CALL = 7;

    private final Random random = new Random(1);

    static Stream<Named<IntToLongFunction>> machines() {
        return Stream.of(
                machine("2 nodes of 16 caches of 8", pe -> GroupTree.locality(pe / 128, pe / 8)),
                machine("4 nodes that take the PEs in turn", pe -> GroupTree.locality(pe % 4, pe % 4)),
                machine("8 nodes of 8 caches of 4", pe -> GroupTree.locality(pe / 32, pe / 4)),
                machine("caches of 9 in nodes of 81", pe -> GroupTree.locality(pe / 81, pe / 9)),
                machine("a cache for every two", pe -> GroupTree.locality(0, pe / 2)),
                machine("a topology that cannot be read", _ -> GroupTree.locality(-1, -1)));
    }

    @ParameterizedTest
    @MethodSource("machines")
    void aBarrierReadsAtMost32OtherMembersLinesOnEachAnd1024InAll(IntToLongFunction machine) {
        List<Member> team = team(machine);
        for (int round = 0; round < ROUNDS; round++) {
            Collections.shuffle(team, random);
            team.forEach(member -> member.foreignLines.clear());
            for (Member member : team) {
                member.arrive(CALL, 0, null);
                assertThat(member.isOver()).isEqualTo(member.equals(team.getLast()));
            }

            assertThat(team).allMatch(member -> member.isOver() && member.depart());
            var lines = team.stream().mapToInt(Member::linesRead).summaryStatistics();
            assertThat(lines.getMax()).isLessThanOrEqualTo(32);
            assertThat(lines.getSum()).isBetween((long) MEMBERS, 1024L);
        }
    }

    @ParameterizedTest
    @MethodSource("machines")
    void anyOneMemberThatDiffersIsSeenByAllAndKeepsTheCombinerFromRunning(IntToLongFunction machine) {
        List<Member> team = team(machine);
        List<Member> order = new ArrayList<>(team);
        for (int odd = 0; odd < MEMBERS; odd++) {
            Collections.shuffle(order, random);
            List<Long> combined = new ArrayList<>();
            // In turn it differs in its call, in its argument, or not at all.
            for (Member member : order) {
                boolean differs = member.equals(team.get(odd));
                member.setArgument(0, differs && odd % 3 == 1 ? 2 : 1);
                member.setValue(odd + member.me * 1000L);
                member.arrive(
                        differs && odd % 3 == 0 ? CALL + 1 : CALL,
                        1,
                        () -> IntStream.range(0, MEMBERS).forEach(each -> combined.add(member.value(each))));
            }

            boolean agreed = odd % 3 == 2;
            long first = odd;
            assertThat(team).allMatch(member -> member.isOver() && member.depart() == agreed);
            assertThat(combined)
                    .isEqualTo(Stream.iterate(first, value -> value + 1000)
                            .limit(agreed ? MEMBERS : 0)
                            .toList());
        }
    }

    private static Named<IntToLongFunction> machine(String name, IntToLongFunction localities) {
        return Named.of(name, localities);
    }

    /** The slots lie in the heap of this JVM's own job of one. */
    private static List<Member> team(IntToLongFunction machine) {
        long start = ThisPe.offsetOf(0, 0);
        long bytes = MEMBERS * JobLayout.TEAM_SLOT_BYTES;
        assertThat(Attachment.get().pages().backZeroed(start, bytes)).isTrue();
        Memory.zero(start, bytes);
        int[] pes = IntStream.range(0, MEMBERS).toArray();
        long[] slots = IntStream.of(pes)
                .mapToLong(pe -> start + pe * JobLayout.TEAM_SLOT_BYTES)
                .toArray();
        GroupTree tree = GroupTree.of(IntStream.of(pes).mapToLong(machine).toArray());
        return new ArrayList<>(IntStream.of(pes)
                .mapToObj(pe -> new Member(pes, slots, pe, tree))
                .toList());
    }

    private static final class Member extends GroupedRendezvous {
        final int me;
        final Set<Long> foreignLines = new HashSet<>();

        Member(int[] pes, long[] slots, int me, GroupTree tree) {
            super(pes, slots, me, tree);
            this.me = me;
        }

        /** With the futex word, which the last to arrive reads, and so does one that goes to sleep. */
        int linesRead() {
            note(futex);
            return foreignLines.size();
        }

        @Override
        long getAcquire(long offset) {
            note(offset);
            return super.getAcquire(offset);
        }

        @Override
        long getAndAdd(long offset, long value) {
            note(offset);
            return super.getAndAdd(offset, value);
        }

        private void note(long offset) {
            if (offset < ownSlot || offset >= ownSlot + JobLayout.TEAM_SLOT_BYTES) {
                foreignLines.add(offset / LINE_BYTES);
            }
        }
    }
}
