package org.jshmem.heap;

import java.lang.foreign.MemorySegment;
import org.jshmem.heap.linux.Syscalls;

/** This PE's mapping of the job's file, and copies within it. Use this class only after {@link Attachment#get}. */
public final class Memory {
    /** A constant, so that the JIT folds its address, its size and its lifetime into each access. */
    public static final MemorySegment ALL = Attachment.get().pages().memory();

    /**
     * The same memory by {@link #flatAddress}, which spares each access the addition of a base. With native access its
     * bounds are not the mapping's, so it is only for an element whose index has just been checked.
     */
    @SuppressWarnings("restricted")
    public static final MemorySegment FLAT = Syscalls.AVAILABLE ? MemorySegment.NULL.reinterpret(1L << 62) : ALL;

    private Memory() {}

    public static long flatAddress(long offset) {
        return ALL.address() - FLAT.address() + offset;
    }

    public static void copy(long from, long to, long bytes) {
        MemorySegment.copy(ALL, from, ALL, to, bytes);
    }

    public static void zero(long offset, long bytes) {
        ALL.asSlice(offset, bytes).fill((byte) 0);
    }
}
