package org.jshmem;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jshmem.atomics.Words;

/** The waits and the test on one integer element. Each thread reuses one object. */
@SuppressWarnings("NullAway.Init") // The fields are set before each wait.
final class ElementWait extends LocalWait {
    private static final ThreadLocal<ElementWait> OWN = ThreadLocal.withInitial(ElementWait::new);

    private Allocation allocation;
    private long index;
    private long offset;
    private int bytes;
    private Cmp cmp;
    private long value;
    private long seen;

    static boolean test(Span array, long index, int shift, Cmp cmp, long value) {
        long offset = array.checkIndex("test", index) << shift;
        boolean told = Hooks.before(Operation.TEST, Hooks.NO_PE, 0);
        try {
            return cmp.holds(Words.getAcquire(offset, 1 << shift), value);
        } finally {
            Hooks.after(told, Operation.TEST, Hooks.NO_PE, 0);
        }
    }

    /** Returns the value that satisfied the wait. */
    static long until(Span array, long index, int shift, Cmp cmp, long value) {
        long offset = array.checkIndex("waitUntil", index) << shift;
        boolean told = Hooks.before(Operation.WAIT, Hooks.NO_PE, 0);
        try {
            long seen = Words.getAcquire(offset, 1 << shift);
            if (cmp.holds(seen, value)) {
                return seen;
            }
            ElementWait wait = OWN.get().aim(array, index, cmp, value);
            wait.run(array.allocation.session, FOREVER);
            return wait.seen;
        } finally {
            Hooks.after(told, Operation.WAIT, Hooks.NO_PE, 0);
        }
    }

    /** Returns false if the time ran out. */
    static boolean until(Span array, long index, Cmp cmp, long value, Duration timeout) {
        array.checkIndex("waitUntil", index);
        long nanos = Math.clamp(TimeUnit.NANOSECONDS.convert(timeout), 0, FOREVER - 1);
        boolean told = Hooks.before(Operation.WAIT, Hooks.NO_PE, 0);
        try {
            ElementWait wait = OWN.get().aim(array, index, cmp, value);
            return wait.isOver() || (nanos > 0 && wait.run(array.allocation.session, nanos));
        } finally {
            Hooks.after(told, Operation.WAIT, Hooks.NO_PE, 0);
        }
    }

    private ElementWait aim(Span array, long index, Cmp cmp, long value) {
        this.allocation = array.allocation;
        this.index = index;
        this.offset = (array.first + index) << array.element.shift;
        this.bytes = 1 << array.element.shift;
        this.cmp = cmp;
        this.value = value;
        return this;
    }

    @Override
    protected boolean isOver() {
        seen = Words.getAcquire(offset, bytes);
        allocation.checkLive("waitUntil"); // Another thread may free the array, or close the library.
        return cmp.holds(seen, value);
    }

    @Override
    protected String describe() {
        return "waitUntil, waiting for index " + index + " to be " + cmp + " " + value + " (it is " + seen + ")";
    }
}
