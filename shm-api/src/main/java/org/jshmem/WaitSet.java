package org.jshmem;

import org.jshmem.internal.waiting.SetWait;

/**
 * A condition on each element of this PE's copy of an array, less those that are excluded: the arguments of C's {@code
 * shmem_wait_until_all} and its relatives. {@link LongArray#watch} makes one. No wait or test changes the set, so an
 * index comes back until it is excluded. One thread uses a set at a time.
 *
 * <p>After a wait or a successful test, the caller sees what the writers of those elements fenced before them.
 */
public final class WaitSet {
    private final SetWait set;

    WaitSet(SetWait set) {
        this.set = set;
    }

    /**
     * Leaves an element out. C: a {@code status} that is not 0.
     *
     * @param index the element's index in the watched array
     */
    public void exclude(int index) {
        set.exclude(index);
    }

    /**
     * Takes an element in again. C: a {@code status} of 0.
     *
     * @param index the element's index in the watched array
     */
    public void include(int index) {
        set.include(index);
    }

    /** Takes every element in again. C: a null {@code status}. */
    public void includeAll() {
        set.includeAll();
    }

    /** Waits until each element has been seen to hold, not necessarily together. C: {@code shmem_wait_until_all}. */
    public void waitAll() {
        set.all("waitAll", Operation.WAIT);
    }

    /**
     * Waits until an element holds. Repeated calls, on one set or on new ones, come to report each one that
     * does. C: {@code shmem_wait_until_any}.
     *
     * @return its index; -1 if the set is empty
     */
    public int waitAny() {
        return set.any("waitAny", Operation.WAIT);
    }

    /**
     * Waits until an element holds, and reports all that do. C: {@code shmem_wait_until_some}.
     *
     * @param indices gets their indices, at its front; at least as long as the watched array
     * @return how many; 0 if the set is empty
     */
    public int waitSome(int[] indices) {
        return set.some("waitSome", Operation.WAIT, indices);
    }

    /** {@return whether every element holds, as is so in an empty set} C: {@code shmem_test_all}. */
    public boolean testAll() {
        return set.all("testAll", Operation.TEST);
    }

    /** {@return the index of an element that holds, or -1} As fair as {@link #waitAny}. C: {@code shmem_test_any}. */
    public int testAny() {
        return set.any("testAny", Operation.TEST);
    }

    /**
     * Reports the elements that hold now. C: {@code shmem_test_some}.
     *
     * @param indices gets their indices, at its front; at least as long as the watched array
     * @return how many
     */
    public int testSome(int[] indices) {
        return set.some("testSome", Operation.TEST, indices);
    }
}
