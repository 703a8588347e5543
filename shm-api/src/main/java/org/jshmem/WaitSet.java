package org.jshmem;

import java.util.BitSet;
import java.util.Objects;
import org.jshmem.atomics.Wait;
import org.jshmem.atomics.Words;

/**
 * A condition on each element of this PE's copy of an array, less those that are excluded: the arguments of C's {@code
 * shmem_wait_until_all} and its relatives. {@link LongArray#watch} makes one. No wait or test changes the set, so an
 * index comes back until it is excluded. One thread uses a set at a time.
 *
 * <p>After a wait or a successful test, the caller sees what the writers of those elements fenced before them.
 */
public final class WaitSet {
    private static final int NONE = -1;
    private static final int[] NO_INDICES = {};

    private enum Mode {
        ALL,
        ANY,
        SOME
    }

    private final Span array;
    private final int length;
    private final Cmp cmp;

    /** One for each element, or one for all. */
    private final long[] values;

    private final BitSet excluded = new BitSet();
    private final Scan scan = new Scan();
    private int included;

    /** Where the next {@code Any} starts, so that every element that holds has its turn. */
    private int turn;

    WaitSet(Span array, Cmp cmp, long[] values, boolean vector) {
        array.allocation.checkLive("watch");
        if (array.length > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("watch: the array has " + array.length
                    + " elements, but a wait set takes at most " + Integer.MAX_VALUE + "; watch a slice");
        }
        if (vector && values.length != array.length) {
            throw new IllegalArgumentException("watch: there are " + values.length
                    + " values, but there must be one for each of the array's " + array.length + " elements");
        }
        this.array = array;
        this.length = (int) array.length;
        this.cmp = Objects.requireNonNull(cmp, "cmp");
        this.values = values;
        included = length;
    }

    /**
     * Leaves an element out. C: a {@code status} that is not 0.
     *
     * @param index the element's index in the watched array
     */
    public void exclude(int index) {
        array.checkIndex("exclude", index);
        included -= excluded.get(index) ? 0 : 1;
        excluded.set(index);
    }

    /**
     * Takes an element in again. C: a {@code status} of 0.
     *
     * @param index the element's index in the watched array
     */
    public void include(int index) {
        array.checkIndex("include", index);
        included += excluded.get(index) ? 1 : 0;
        excluded.clear(index);
    }

    /** Takes every element in again. C: a null {@code status}. */
    public void includeAll() {
        array.allocation.checkLive("includeAll");
        included = length;
        excluded.clear();
    }

    /** Waits until each element has been seen to hold, not necessarily together. C: {@code shmem_wait_until_all}. */
    public void waitAll() {
        run("waitAll", Operation.WAIT, Mode.ALL, NO_INDICES);
    }

    /**
     * Waits until an element holds. Repeated calls come to report each one that does. C: {@code shmem_wait_until_any}.
     *
     * @return its index; -1 if the set is empty
     */
    public int waitAny() {
        return run("waitAny", Operation.WAIT, Mode.ANY, NO_INDICES);
    }

    /**
     * Waits until an element holds, and reports all that do. C: {@code shmem_wait_until_some}.
     *
     * @param indices gets their indices, at its front; at least as long as the watched array
     * @return how many; 0 if the set is empty
     */
    public int waitSome(int[] indices) {
        return run("waitSome", Operation.WAIT, Mode.SOME, indices);
    }

    /** {@return whether every element holds, as is so in an empty set} C: {@code shmem_test_all}. */
    public boolean testAll() {
        return run("testAll", Operation.TEST, Mode.ALL, NO_INDICES) == length;
    }

    /** {@return the index of an element that holds, or -1} As fair as {@link #waitAny}. C: {@code shmem_test_any}. */
    public int testAny() {
        return run("testAny", Operation.TEST, Mode.ANY, NO_INDICES);
    }

    /**
     * Reports the elements that hold now. C: {@code shmem_test_some}.
     *
     * @param indices gets their indices, at its front; at least as long as the watched array
     * @return how many
     */
    public int testSome(int[] indices) {
        return run("testSome", Operation.TEST, Mode.SOME, indices);
    }

    private int run(String call, Operation operation, Mode mode, int[] indices) {
        array.allocation.checkLive(call);
        if (mode == Mode.SOME && indices.length < length) {
            throw new IllegalArgumentException(call + ": indices has room for " + indices.length
                    + ", but needs room for all of the array's " + length + " elements");
        }
        boolean told = Hooks.before(operation, Hooks.NO_PE, 0);
        try {
            scan.call = call;
            scan.mode = mode;
            scan.indices = indices;
            scan.result = 0;
            if (!scan.isOver() && operation == Operation.WAIT && included > 0) {
                scan.run(array.allocation.session, Wait.FOREVER);
            }
            return scan.result;
        } finally {
            Hooks.after(told, operation, Hooks.NO_PE, 0);
        }
    }

    private boolean holds(int index) {
        return !excluded.get(index) && cmp.holds(element(index), value(index));
    }

    private long element(int index) {
        return Words.getAcquire((array.first + index) << array.element.shift, 1 << array.element.shift);
    }

    private long value(int index) {
        return values[values.length == 1 ? 0 : index];
    }

    /** One pass over the set. The result is the first index yet to hold, an index that holds, or how many do. */
    private final class Scan extends LocalWait {
        private String call = "";
        private Mode mode = Mode.ALL;
        private int[] indices = NO_INDICES;
        private int result;

        @Override
        protected boolean isOver() {
            array.allocation.checkLive(call); // Another thread may free the array, or close the library.
            return switch (mode) {
                case ALL -> scanAll();
                case ANY -> scanAny();
                case SOME -> scanSome();
            };
        }

        private boolean scanAll() {
            while (result < length && (excluded.get(result) || holds(result))) {
                result++;
            }
            return result == length;
        }

        private boolean scanAny() {
            for (int looked = 0; looked < length; looked++) {
                result = turn;
                turn = turn + 1 == length ? 0 : turn + 1;
                if (holds(result)) {
                    return true;
                }
            }
            result = NONE;
            return false;
        }

        private boolean scanSome() {
            result = 0;
            for (int index = 0; index < length; index++) {
                if (holds(index)) {
                    indices[result++] = index;
                }
            }
            return result > 0;
        }

        @Override
        protected String describe() {
            int index = mode == Mode.ALL ? result : excluded.nextClearBit(0);
            return call + " on " + included + " elements, waiting for " + (mode == Mode.ALL ? "" : "one such as ")
                    + "index " + index + " to be " + cmp + " " + value(index) + " (it is " + element(index) + ")";
        }
    }
}
