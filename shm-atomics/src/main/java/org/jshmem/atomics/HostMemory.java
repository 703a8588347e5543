package org.jshmem.atomics;

import java.lang.foreign.MemorySegment;

/**
 * One host's file, for a thread that acts there on behalf of far PEs. The accesses are those of the host's own PEs, so
 * atomics from near and far exclude each other. The callers have checked the bounds.
 *
 * @param mapping the whole file
 */
public record HostMemory(MemorySegment mapping) {
    /**
     * Does an action to one element. The operand, the expected value and the old value that is returned are bits.
     *
     * @throws IllegalArgumentException if the type has no such action, or the offset is not aligned
     */
    public long apply(ElementAccess type, Action action, long offset, long operand, long expected) {
        return type.apply(mapping, action, offset, operand, expected);
    }

    /** Stores a word, which releases the caller's earlier writes to whoever acquires the word. */
    public void setRelease(long offset, long value) {
        Words.LONG.setRelease(mapping, offset, value);
    }

    /** Wakes the sleepers on a {@link FutexWord}. The caller has fenced since the write that they wait for. */
    public void wake(long futex) {
        FutexWord.wake(mapping, futex, (long) Words.LONG.getVolatile(mapping, futex));
    }

    /** As {@link #wake}, for the threads that wait for a PE's own memory to change. */
    public void wakePe(int pe) {
        wake(FutexWord.of(pe));
    }
}
