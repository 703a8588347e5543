package org.jshmem.atomics;

import static org.jshmem.heap.Memory.ALL;

import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * Accesses to the words with which PEs synchronise, named after {@link VarHandle}'s modes. The handles and the segment
 * are constants, so each access compiles to one instruction.
 */
public final class Words {
    static final VarHandle BYTE = ValueLayout.JAVA_BYTE.varHandle();
    static final VarHandle SHORT = ValueLayout.JAVA_SHORT.varHandle();
    static final VarHandle INT = ValueLayout.JAVA_INT.varHandle();
    static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();

    private Words() {}

    public static long get(long offset) {
        return LongAccess.getPlain(offset);
    }

    public static void set(long offset, long value) {
        LongAccess.setPlain(offset, value);
    }

    public static long getOpaque(long offset) {
        return LongAccess.getOpaque(offset);
    }

    public static void setOpaque(long offset, long value) {
        LongAccess.putOpaque(offset, value);
    }

    public static long getAcquire(long offset) {
        return RawMemory.AVAILABLE ? RawMemory.getLongAcquire(offset) : (long) LONG.getAcquire(ALL, offset);
    }

    /** As {@link #getAcquire(long)}, for an integer of 2, 4 or 8 bytes. */
    public static long getAcquire(long offset, int bytes) {
        if (bytes == Long.BYTES) {
            return getAcquire(offset);
        }
        return bytes == Integer.BYTES ? (int) INT.getAcquire(ALL, offset) : (short) SHORT.getAcquire(ALL, offset);
    }

    public static void setRelease(long offset, long value) {
        if (RawMemory.AVAILABLE) {
            RawMemory.putLongRelease(offset, value);
        } else {
            LONG.setRelease(ALL, offset, value);
        }
    }

    public static long getVolatile(long offset) {
        return RawMemory.AVAILABLE ? RawMemory.getLongVolatile(offset) : (long) LONG.getVolatile(ALL, offset);
    }

    public static void setVolatile(long offset, long value) {
        if (RawMemory.AVAILABLE) {
            RawMemory.putLongVolatile(offset, value);
        } else {
            LONG.setVolatile(ALL, offset, value);
        }
    }

    public static long getAndAdd(long offset, long value) {
        return (long) LONG.getAndAdd(ALL, offset, value);
    }

    public static long compareAndExchange(long offset, long expected, long value) {
        return (long) LONG.compareAndExchange(ALL, offset, expected, value);
    }
}
