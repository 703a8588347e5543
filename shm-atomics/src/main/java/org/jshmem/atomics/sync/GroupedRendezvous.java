package org.jshmem.atomics.sync;

import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jshmem.atomics.FutexWord;
import org.jshmem.atomics.Words;
import org.jspecify.annotations.Nullable;

/**
 * The rendezvous of a large team: a combining tree over a {@link GroupTree}. Each member adds to its group's counter.
 * The last to arrive compares the group's arrivals and goes on to the group above, and the last at the root releases
 * everyone. So nobody waits on the way up, which matters when PEs share CPUs, and most traffic stays within one cache.
 */
class GroupedRendezvous extends Rendezvous {
    /*
     * Visibility: the additions to a counter form one chain of volatile updates, so the last to arrive acquires what
     * the whole group wrote, and passes it up by its own addition. The volatile store to the release word hands all of
     * it, with the reset counters and the combiner's result, to every member that acquires that word.
     *
     * Agreement: the members below a child agree with each other, or that child has added DISAGREED. So it is enough
     * to compare with one representative of each child.
     *
     * Wake-up: the last member stores the release word, volatile, and then reads the futex word.
     */

    /** Added to a counter, above the bits that count arrivals. */
    private static final long DISAGREED = 1 << 16;

    private static final long VALUES_BYTES = 64;

    /** A group that this member is in: its counter, its size, and the slots that stand for its other children. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Group(long counter, int size, long[] otherSlots) {}

    /** From the smallest to the root. */
    private final Group[] groups;

    /** The offset of each member's value in even rounds. */
    private final long[] values;

    private final long ownValue;
    private final long release;
    private boolean agreed;

    GroupedRendezvous(int[] pes, long[] slots, int me, GroupTree tree) {
        super(pes, slots, me, TeamSlot.RELEASE_FUTEX_OFFSET); // In the line that a sleeper reads anyway.
        List<Group> path = new ArrayList<>();
        for (GroupTree.Node node = tree.member(me); node.parent != null; node = node.parent) {
            List<GroupTree.Node> children = node.parent.children;
            long[] otherSlots = new long[children.size() - 1];
            for (int i = 0; i < otherSlots.length; i++) {
                otherSlots[i] = slots[children.get(i < node.indexInParent ? i : i + 1).representative];
            }
            path.add(new Group(slots[node.parent.home()] + TeamSlot.GROUP_COUNTER_OFFSET, children.size(), otherSlots));
        }
        groups = path.toArray(new Group[0]);
        values = new long[slots.length];
        for (int member = 0; member < values.length; member++) {
            GroupTree.Node node = tree.member(member);
            values[member] = slots[Objects.requireNonNull(node.parent).home()]
                    + TeamSlot.GROUP_VALUES_OFFSET
                    + (long) node.indexInParent * Long.BYTES;
        }
        ownValue = values[me];
        release = slots[0] + TeamSlot.RELEASE_OFFSET;
    }

    @Override
    public final void setValue(long value) {
        Words.set(ownValue + ((round + 1) & 1) * VALUES_BYTES, value);
    }

    @Override
    public final long value(int member) {
        return Words.get(values[member] + (round & 1) * VALUES_BYTES);
    }

    @Override
    public final boolean hasCombiner() {
        return true;
    }

    @Override
    final void announce(@Nullable Runnable combiner) {
        boolean allAgree = true;
        for (Group group : groups) {
            long before = getAndAdd(group.counter, allAgree ? 1 : 1 + DISAGREED);
            if (before % DISAGREED < group.size - 1) {
                return;
            }
            Words.set(group.counter, 0);
            allAgree &= before < DISAGREED;
            for (long slot : group.otherSlots) {
                allAgree &= getAcquire(slot + TeamSlot.arrivalOffset(round)) == header && argumentsMatch(slot);
            }
        }
        if (allAgree && combiner != null) {
            combiner.run();
        }
        Words.setVolatile(release, headerOf(round, allAgree ? 1 : 0));
        FutexWord.wake(futex);
    }

    @Override
    protected final boolean isOver() {
        long word = getAcquire(release);
        agreed = (int) word == 1;
        return isOfThisRound(word);
    }

    @Override
    final boolean depart() {
        VarHandle.fullFence(); // On AArch64 a later plain load could otherwise pass this member's earlier stores.
        return agreed;
    }

    @Override
    final void markDisagreed() {
        getAndAdd(groups[groups.length - 1].counter, DISAGREED);
    }

    /** This and {@link #getAndAdd} are a barrier's only reads of shared memory, which lets a test count them. */
    long getAcquire(long offset) {
        return Words.getAcquire(offset);
    }

    long getAndAdd(long offset, long value) {
        return Words.getAndAdd(offset, value);
    }
}
