package org.jshmem.internal.waiting;

import java.time.Duration;
import org.jshmem.Cmp;
import org.jshmem.Operation;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.Words;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.element.Comparison;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;

/** The waits and the test on one integer element. Each thread reuses one object. */
@SuppressWarnings("NullAway.Init") // The fields are set before each wait.
public final class ElementWait extends LocalWait {
    private static final ThreadLocal<ElementWait> OWN = new ThreadLocal<>();

    private Allocation allocation;
    private long index;
    private long offset;
    private int bytes;
    private Cmp cmp;
    private long value;
    private long seen;

    private ElementWait() {}

    /** The shift is the array's, given as a constant. */
    public static boolean test(Region array, long index, int shift, Cmp cmp, long value) {
        long offset = array.checkIndex("test", index) << shift;
        Peer.flush();
        boolean notified = Listeners.before(Operation.TEST, Listeners.NO_PE, 0);
        try {
            return Comparison.holds(cmp, Words.getAcquire(offset, 1 << shift), value);
        } finally {
            if (ThisPe.OBSERVED) {
                Observers.OBSERVER.watched("test", array, index);
            }
            Listeners.after(notified, Operation.TEST, Listeners.NO_PE, 0);
        }
    }

    /** Returns the value that satisfied the wait. */
    public static long until(Region array, long index, int shift, Cmp cmp, long value) {
        long offset = array.checkIndex("waitUntil", index) << shift;
        boolean notified = Listeners.before(Operation.WAIT, Listeners.NO_PE, 0);
        try {
            long seen = Words.getAcquire(offset, 1 << shift);
            return Comparison.holds(cmp, seen, value) ? seen : watch(array, index, offset, shift, cmp, value);
        } finally {
            if (ThisPe.OBSERVED) {
                Observers.OBSERVER.watched("waitUntil", array, index);
            }
            Listeners.after(notified, Operation.WAIT, Listeners.NO_PE, 0);
        }
    }

    /** Returns false if the time ran out. */
    public static boolean until(Region array, long index, Cmp cmp, long value, Duration timeout) {
        array.checkIndex("waitUntil", index);
        long nanos = nanosOf(timeout);
        boolean notified = Listeners.before(Operation.WAIT, Listeners.NO_PE, 0);
        try {
            ElementWait wait = of(array, index, cmp, value);
            return wait.isOver() || (nanos > 0 && wait.run(array.allocation.epoch, nanos));
        } finally {
            if (ThisPe.OBSERVED) {
                Observers.OBSERVER.watched("waitUntil", array, index);
            }
            Listeners.after(notified, Operation.WAIT, Listeners.NO_PE, 0);
        }
    }

    /** Most answers come within the first spins, which so need neither the thread's object nor its compiled code. */
    private static long watch(Region array, long index, long offset, int shift, Cmp cmp, long value) {
        Peer.flush();
        for (int left = firstSpins(); left > 0; left--) {
            Thread.onSpinWait();
            long seen = Words.getAcquire(offset, 1 << shift);
            array.allocation.checkLive("waitUntil"); // After the load, as in isOver.
            if (Comparison.holds(cmp, seen, value)) {
                return seen;
            }
        }
        return await(array, index, cmp, value);
    }

    private static long await(Region array, long index, Cmp cmp, long value) {
        ElementWait wait = of(array, index, cmp, value);
        wait.run(array.allocation.epoch, FOREVER);
        return wait.seen;
    }

    private static ElementWait of(Region array, long index, Cmp cmp, long value) {
        ElementWait wait = OWN.get();
        if (wait == null) {
            wait = new ElementWait();
            OWN.set(wait);
        }
        wait.allocation = array.allocation;
        wait.index = index;
        wait.offset = (array.first + index) << array.element.shift;
        wait.bytes = 1 << array.element.shift;
        wait.cmp = cmp;
        wait.value = value;
        return wait;
    }

    @Override
    protected boolean isOver() {
        seen = Words.getAcquire(offset, bytes);
        allocation.checkLive("waitUntil"); // After the load: another thread may free the array, or close the library.
        return Comparison.holds(cmp, seen, value);
    }

    @Override
    protected String describe() {
        return "waitUntil, waiting for index " + index + " to be " + cmp + " " + value + " (it is " + seen + ")";
    }
}
