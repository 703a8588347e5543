package org.jshmem.heap.job;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** The words of a control block. None is on a fast path, so every access is volatile: all PEs see one order. */
public final class ControlWords {
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();

    private final MemorySegment block;

    ControlWords(MemorySegment block) {
        this.block = block;
    }

    public long get(long offset) {
        return (long) LONG.getVolatile(block, offset);
    }

    public void set(long offset, long value) {
        LONG.setVolatile(block, offset, value);
    }

    public boolean compareAndSet(long offset, long expected, long value) {
        return (long) LONG.compareAndExchange(block, offset, expected, value) == expected;
    }

    MemorySegment slice(long offset, long end) {
        return block.asSlice(offset, end - offset);
    }

    public SharedText text(long offset, long end) {
        return new SharedText(block, offset, end - offset);
    }
}
