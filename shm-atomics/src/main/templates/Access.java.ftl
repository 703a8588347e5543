<#include "types.ftl">
<@pp.dropOutputFile/>
<#list types as type>
<#assign t = type.t, T = type.T, word = type.word, WORD = type.word?upper_case>
<#assign narrow = (type.shift == 3)?then("", "(${word}) ")>
<@file "org.jshmem.atomics" "${T}Access" "Access"/>

import static org.jshmem.atomics.Words.${WORD};
import static org.jshmem.heap.Memory.ALL;
import static org.jshmem.heap.Memory.FLAT;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Every access to {@code ${t}} elements of the job's file. The callers have checked the bounds. */
public final class ${T}Access extends ElementAccess {
    public static final ${T}Access INSTANCE = new ${T}Access();

    /** An element has {@code 1 << SHIFT} bytes. */
    public static final int SHIFT = ${type.shift};

    /** Offsets are aligned by construction; an aligned layout would have the JIT test that again. */
    private static final ValueLayout.Of${T} LAYOUT = ValueLayout.JAVA_${t?upper_case}<#if t != "byte">_UNALIGNED</#if>;

    private ${T}Access() {
        super(${type?index}, 1 << SHIFT);
    }

    public static ${t} getPlain(long offset) {
        return ALL.get(LAYOUT, offset);
    }

    public static void setPlain(long offset, ${t} value) {
        ALL.set(LAYOUT, offset, value);
    }

    public static ${t} getAtAddress(long address) {
        return FLAT.get(LAYOUT, address);
    }

    public static void setAtAddress(long address, ${t} value) {
        FLAT.set(LAYOUT, address, value);
    }

    /** Opaque: never torn, hoisted or dropped. It is not ordered either, which is what fence and quiet are for. */
    public static ${t} get(long offset) {
        return fromBits((${word}) ${WORD}.getOpaque(ALL, offset));
    }

    /** Opaque, as {@link #get}. */
    public static void put(long offset, ${t} value) {
        ${WORD}.setOpaque(ALL, offset, toBits(value));
    }

    public static void read(long offset, ${t}[] array, int from, int count) {
        MemorySegment.copy(ALL, LAYOUT, offset, array, from, count);
    }

    public static void write(${t}[] array, int from, long offset, int count) {
        MemorySegment.copy(array, from, ALL, LAYOUT, offset, count);
    }

    public static void fill(long offset, long count, ${t} value) {
<#if t == "byte">
        ALL.asSlice(offset, count).fill(value);
<#else>
        for (long i = 0; i < count; i++) {
            setPlain(offset + (i << SHIFT), value);
        }
</#if>
    }

    public static void readBlocks(
            long offset, long stride, ${t}[] array, int from, int arrayStride, int blockLength, int blocks) {
        for (int block = 0; blockLength > 0 && block < blocks; block++) {
            long remote = offset + ((block * stride) << SHIFT);
            if (blockLength == 1) {
                array[from + block * arrayStride] = getPlain(remote);
            } else {
                read(remote, array, from + block * arrayStride, blockLength);
            }
        }
    }

    public static void writeBlocks(
            long offset, long stride, ${t}[] array, int from, int arrayStride, int blockLength, int blocks) {
        for (int block = 0; blockLength > 0 && block < blocks; block++) {
            long remote = offset + ((block * stride) << SHIFT);
            if (blockLength == 1) {
                setPlain(remote, array[from + block * arrayStride]);
            } else {
                write(array, from + block * arrayStride, remote, blockLength);
            }
        }
    }
<#if type.atomic>

    // The atomics are volatile accesses, so all PEs see them in one order. A write releases what came before it, and a
    // read acquires. They are no fences: a put before a fetch, or a get after a set, may still pass them.

    public static ${t} fetch(long offset) {
        return fromBits((${word}) ${WORD}.getVolatile(ALL, offset));
    }

    public static void set(long offset, ${t} value) {
        ${WORD}.setVolatile(ALL, offset, toBits(value));
    }

    public static ${t} swap(long offset, ${t} value) {
        return fromBits((${word}) ${WORD}.getAndSet(ALL, offset, toBits(value)));
    }

    public static ${t} compareSwap(long offset, ${t} expected, ${t} value) {
        return fromBits((${word}) ${WORD}.compareAndExchange(ALL, offset, toBits(expected), toBits(value)));
    }
<#if type.integral>

    public static ${t} fetchAdd(long offset, ${t} value) {
        return (${t}) ${WORD}.getAndAdd(ALL, offset, value);
    }
<#list ["And", "Or", "Xor"] as name>

    public static ${t} fetch${name}(long offset, ${t} value) {
        return (${t}) ${WORD}.getAndBitwise${name}(ALL, offset, value);
    }
</#list>
</#if>
<#list type.integral?then(["Min", "Max"], ["Add", "Min", "Max"]) as name>

    public static ${t} fetch${name}(long offset, ${t} value) {
        // Bits are compared, or a NaN would retry for ever.
        for (${word} bits = (${word}) ${WORD}.getVolatile(ALL, offset); ; ) {
            ${t} old = fromBits(bits);
            ${t} result = <#if name == "Add">old + value<#else>Math.${name?lower_case}(old, value)</#if>;
            ${word} found = (${word}) ${WORD}.compareAndExchange(ALL, offset, bits, toBits(result));
            if (found == bits) {
                return old;
            }
            bits = found;
        }
    }
</#list>
</#if>

    /** Does something to an element on another host, and waits for its old value. */
    public static ${t} fetchFar(int pe, Action action, long offset, ${t} operand, ${t} expected) {
        return fromBits(${narrow}Far.TRANSPORT.fetch(pe, INSTANCE, action, offset, toBits(operand), toBits(expected)));
    }

    /** Likewise, but the old value comes to an array later. */
    public static void fetchFar(
            int pe, Action action, long offset, ${t} operand, ${t} expected, ${t}[] array, int index) {
        Far.TRANSPORT.fetchInto(pe, INSTANCE, action, offset, toBits(operand), toBits(expected),
                MemorySegment.ofArray(array), (long) index << SHIFT);
    }

    /** Likewise, for no value. */
    public static void updateFar(int pe, Action action, long offset, ${t} operand) {
        Far.TRANSPORT.update(pe, INSTANCE, action, offset, toBits(operand));
    }

    @Override
    public long apply(Action action, long offset, long operand, long expected) {
        ${t} value = fromBits(${narrow}operand);
        return toBits(switch (action) {
            case PUT -> {
                put(offset, value);
                yield value;
            }
<#if type.atomic>
            case FETCH -> fetch(offset);
            case SWAP -> swap(offset, value);
            case COMPARE_SWAP -> compareSwap(offset, fromBits(${narrow}expected), value);
<#list ["Add", "Min", "Max"] + type.integral?then(["And", "Or", "Xor"], []) as name>
            case ${name?upper_case} -> fetch${name}(offset, value);
</#list>
<#else>
            case FETCH -> get(offset);
</#if>
<#if !type.atomic || !type.integral>
            default -> throw new IllegalArgumentException(action + " does not apply to ${t}");
</#if>
        });
    }

    @Override
    public MemorySegment segmentOf(Object array) {
        return MemorySegment.ofArray((${t}[]) array);
    }

    @Override
    public Object newArray(int length) {
        return new ${t}[length];
    }

    @Override
    public void load(long offset, Object array, int from, int count) {
        read(offset, (${t}[]) array, from, count);
    }

    @Override
    public void store(Object array, int from, long offset, int count) {
        write((${t}[]) array, from, offset, count);
    }

    @Override
    public void copyStrided(long from, long fromStride, long to, long toStride, long count) {
        for (long i = 0; i < count; i++) {
            setPlain(to + ((i * toStride) << SHIFT), getPlain(from + ((i * fromStride) << SHIFT)));
        }
    }

    private static ${word} toBits(${t} value) {
        return ${toBits(type, "value")};
    }

    private static ${t} fromBits(${word} bits) {
        return ${fromBits(type, "bits")};
    }
}
</#list>
