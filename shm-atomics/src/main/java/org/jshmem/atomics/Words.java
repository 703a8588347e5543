package org.jshmem.atomics;

import static org.jshmem.heap.Memory.ALL;

import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * The handles through which single words of the mapping are accessed, with coordinates {@code (Memory.ALL, offset)}.
 * Both are constants, so an access compiles to one instruction.
 */
public final class Words {
    public static final VarHandle BYTE = ValueLayout.JAVA_BYTE.varHandle();
    public static final VarHandle SHORT = ValueLayout.JAVA_SHORT.varHandle();
    public static final VarHandle INT = ValueLayout.JAVA_INT.varHandle();
    public static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();

    private Words() {}

    /** Loads an integer of 2, 4 or 8 bytes. It acquires, so the caller sees what was released with the value. */
    public static long getAcquire(long offset, int bytes) {
        if (bytes == Long.BYTES) {
            return (long) LONG.getAcquire(ALL, offset);
        }
        return bytes == Integer.BYTES ? (int) INT.getAcquire(ALL, offset) : (short) SHORT.getAcquire(ALL, offset);
    }
}
