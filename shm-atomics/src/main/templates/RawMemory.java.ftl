<#include "types.ftl">
<@pp.dropOutputFile/>
<@file "org.jshmem.atomics" "RawMemory" "RawMemory"/>

import java.util.Objects;
import jdk.internal.misc.Unsafe;
import org.jshmem.heap.Memory;
import org.jshmem.heap.linux.Syscalls;

/**
 * Loads and stores on this PE's mapping: the only use of the JDK's internal {@code Unsafe}. An access to a segment is some
 * twenty methods of the JDK. A kernel with dozens of those exhausts the JIT's budget for inlining, and a job's first calls
 * wait while the JIT compiles them. An access here is one intrinsic.
 *
 * <p>Call these methods only if {@link #AVAILABLE}. An offset is checked against the mapping, as a segment would check it.
 * An address is not checked, and must come from {@link Addresses}.
 */
final class RawMemory {
    /** The launcher exports the package. Without native access the callers' addresses are only offsets. */
    static final boolean AVAILABLE =
            Syscalls.AVAILABLE && Object.class.getModule().isExported("jdk.internal.misc", RawMemory.class.getModule());

    @SuppressWarnings("NullAway") // It is used only if it is available.
    private static final Unsafe UNSAFE = AVAILABLE ? Unsafe.getUnsafe() : null;

    private static final long ADDRESS = Memory.ALL.address();

    private static final long BYTES = Memory.ALL.byteSize();

    private RawMemory() {}
<#list types as type>

    static ${type.t} get${type.T}(long address) {
        return UNSAFE.get${type.T}(null, address);
    }

    static void put${type.T}(long address, ${type.t} value) {
        UNSAFE.put${type.T}(null, address, value);
    }

    /** Where an element lies in its Java array, for {@link #read} and {@link #write}. */
    static long placeOf${type.T}(int index) {
        return Unsafe.ARRAY_${type.t?upper_case}_BASE_OFFSET + ((long) index << ${type.shift});
    }
<#if type.integral>

    static ${type.t} get${type.T}Opaque(long offset) {
        return UNSAFE.get${type.T}Opaque(null, addressOf(offset));
    }

    static void put${type.T}Opaque(long offset, ${type.t} value) {
        UNSAFE.put${type.T}Opaque(null, addressOf(offset), value);
    }
</#if>
</#list>

    /** Copies bytes of the mapping to a Java array of numbers. The caller has checked the array's range. */
    static void read(long offset, Object array, long at, long bytes) {
        Objects.checkFromIndexSize(offset, bytes, BYTES);
        UNSAFE.copyMemory(null, ADDRESS + offset, array, at, bytes);
    }

    static void write(Object array, long at, long offset, long bytes) {
        Objects.checkFromIndexSize(offset, bytes, BYTES);
        UNSAFE.copyMemory(array, at, null, ADDRESS + offset, bytes);
    }

    /** Offsets are aligned to their element, and the mapping ends on a page, so the first byte speaks for all. */
    static long addressOf(long offset) {
        return ADDRESS + Objects.checkIndex(offset, BYTES);
    }

    static long getLongAcquire(long offset) {
        return UNSAFE.getLongAcquire(null, addressOf(offset));
    }

    static void putLongVolatile(long offset, long value) {
        UNSAFE.putLongVolatile(null, addressOf(offset), value);
    }

    static long getLongVolatile(long offset) {
        return UNSAFE.getLongVolatile(null, addressOf(offset));
    }

    static void putLongRelease(long offset, long value) {
        UNSAFE.putLongRelease(null, addressOf(offset), value);
    }
}
