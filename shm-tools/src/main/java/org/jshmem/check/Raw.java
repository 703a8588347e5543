package org.jshmem.check;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** Words of the checker's file, by address. The segment is a constant, so each access compiles to one instruction. */
final class Raw {
    @SuppressWarnings("restricted")
    static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();

    private Raw() {}

    static long get(long address) {
        return ALL.get(ValueLayout.JAVA_LONG_UNALIGNED, address); // Always aligned; this layout skips the test.
    }

    static void set(long address, long value) {
        ALL.set(ValueLayout.JAVA_LONG_UNALIGNED, address, value);
    }

    static long getVolatile(long address) {
        return (long) LONG.getVolatile(ALL, address);
    }

    static void setVolatile(long address, long value) {
        LONG.setVolatile(ALL, address, value);
    }

    static void setRelease(long address, long value) {
        LONG.setRelease(ALL, address, value);
    }

    static boolean compareAndSet(long address, long expected, long value) {
        return (boolean) LONG.compareAndSet(ALL, address, expected, value);
    }

    static long getAndAdd(long address, long value) {
        return (long) LONG.getAndAdd(ALL, address, value);
    }
}
