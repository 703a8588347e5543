package org.jshmem.internal.waiting;

import java.util.BitSet;
import java.util.Objects;
import org.jshmem.Cmp;
import org.jshmem.Operation;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.Words;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.element.Comparison;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;

/** The waits and tests on a set of elements, each of which is one or more passes over the set. */
public final class SetWait extends LocalWait {
    private static final int NONE = -1;
    private static final int[] NO_INDICES = {};

    /** 2^32 divided by the golden ratio. Its multiples spread evenly, and so does every k-th of them. */
    private static final int GOLDEN = 0x9e3779b9;

    private enum Mode {
        ALL,
        ANY,
        SOME
    }

    private final Region array;
    private final int length;
    private final Cmp cmp;

    /** One for each element, or one for all. */
    private final long[] values;

    private final BitSet excluded = new BitSet();
    private int included;

    /** Where the next {@code Any} starts, so that every element that holds has its turn. */
    private int turn;

    private String call = "";
    private Mode mode = Mode.ALL;
    private int[] indices = NO_INDICES;

    /** By the mode: the first index yet to hold, an index that holds, or how many do. */
    private int result;

    private SetWait(Region array, Cmp cmp, long[] values) {
        this.array = array;
        this.length = (int) array.length;
        this.cmp = Objects.requireNonNull(cmp, "cmp");
        this.values = values;
        included = length;
        // A program may make a new set for each call, so successive sets start at different elements.
        turn = (int) ((Integer.toUnsignedLong(array.allocation.nextWaitSet() * GOLDEN) * length) >>> Integer.SIZE);
    }

    /** Compares every element with one value. */
    public static SetWait of(Region array, Cmp cmp, long value) {
        checkWatchable(array);
        return new SetWait(array, cmp, new long[] {value});
    }

    /** Compares each element with a value of its own. */
    public static SetWait of(Region array, Cmp cmp, long[] values) {
        checkWatchable(array);
        if (values.length != array.length) {
            throw new IllegalArgumentException("watch: there are " + values.length
                    + " values, but there must be one for each of the array's " + array.length + " elements");
        }
        return new SetWait(array, cmp, values);
    }

    public void exclude(int index) {
        array.checkIndex("exclude", index);
        included -= excluded.get(index) ? 0 : 1;
        excluded.set(index);
    }

    public void include(int index) {
        array.checkIndex("include", index);
        included += excluded.get(index) ? 1 : 0;
        excluded.clear(index);
    }

    public void includeAll() {
        array.allocation.checkLive("includeAll");
        included = length;
        excluded.clear();
    }

    /** Here and below, the operation is {@code WAIT} or {@code TEST}. */
    public boolean all(String call, Operation operation) {
        return scan(call, operation, Mode.ALL, NO_INDICES) == length;
    }

    public int any(String call, Operation operation) {
        return scan(call, operation, Mode.ANY, NO_INDICES);
    }

    public int some(String call, Operation operation, int[] indices) {
        return scan(call, operation, Mode.SOME, indices);
    }

    @Override
    protected boolean isOver() {
        boolean over = switch (mode) {
            case ALL -> scanAll();
            case ANY -> scanAny();
            case SOME -> scanSome();
        };
        array.allocation.checkLive(call); // After the loads: another thread may free the array, or close the library.
        return over;
    }

    @Override
    protected String describe() {
        int index = mode == Mode.ALL ? Math.min(result, length - 1) : excluded.nextClearBit(0);
        return call + " on " + included + " elements, waiting for " + (mode == Mode.ALL ? "" : "one such as ")
                + "index " + index + " to be " + cmp + " " + value(index) + " (it is " + element(index) + ")";
    }

    private static void checkWatchable(Region array) {
        array.allocation.checkLive("watch");
        if (array.length > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("watch: the array has " + array.length
                    + " elements, but a wait set takes at most " + Integer.MAX_VALUE + "; watch a slice");
        }
    }

    private int scan(String call, Operation operation, Mode mode, int[] indices) {
        array.allocation.checkLive(call);
        if (mode == Mode.SOME && indices.length < length) {
            throw new IllegalArgumentException(call + ": indices has room for " + indices.length
                    + ", but needs room for all of the array's " + length + " elements");
        }
        boolean notified = Listeners.before(operation, Listeners.NO_PE, 0);
        try {
            Peer.flush();
            this.call = call;
            this.mode = mode;
            this.indices = indices;
            result = 0;
            if (!isOver() && operation == Operation.WAIT && included > 0) {
                run(array.allocation.epoch, FOREVER);
            }
            if (ThisPe.OBSERVED) {
                observe();
            }
            return result;
        } finally {
            Listeners.after(notified, operation, Listeners.NO_PE, 0);
        }
    }

    /** Announces the elements that the call has found to hold. */
    private void observe() {
        if (mode != Mode.ANY) {
            for (int i = 0; i < result; i++) {
                int index = mode == Mode.SOME ? indices[i] : i;
                if (!excluded.get(index)) {
                    Observers.OBSERVER.watched(call, array, index);
                }
            }
        } else if (result != NONE) {
            Observers.OBSERVER.watched(call, array, result);
        }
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

    private boolean holds(int index) {
        return !excluded.get(index) && Comparison.holds(cmp, element(index), value(index));
    }

    private long element(int index) {
        return Words.getAcquire((array.first + index) << array.element.shift, 1 << array.element.shift);
    }

    private long value(int index) {
        return values[values.length == 1 ? 0 : index];
    }
}
