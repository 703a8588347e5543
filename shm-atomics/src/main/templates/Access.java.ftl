<#include "types.ftl">
<@pp.dropOutputFile/>
<#-- Up to this many elements, single loads and stores copy a block sooner than a bulk copy does. -->
<#assign SHORT_BLOCK = 4>
<#-- Copies a short block without a loop, whose set-up would cost more than the block. -->
<#macro shortBlock>
<#list 0..<SHORT_BLOCK as i>
            if (blockLength > ${i}) {
                <#nested i>;
            }
</#list>
</#macro>
<#list types as type>
<#assign t = type.t, T = type.T, word = type.word, WORD = type.word?upper_case>
<#assign narrow = (type.shift == 3)?then("", "(${word}) ")>
<@file "org.jshmem.atomics" "${T}Access" "Access"/>

import static org.jshmem.atomics.Words.${WORD};
import static org.jshmem.heap.Memory.ALL;
import static org.jshmem.heap.Memory.FLAT;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import org.jshmem.heap.Memory;

/**
 * Every access to {@code ${t}} elements of this host's file. The callers have checked the bounds. The methods that take
 * the mapping as an argument serve both {@link Peer} and {@link HostMemory}.
 */
public final class ${T}Access extends ElementAccess {
    public static final ${T}Access INSTANCE = new ${T}Access();

    /** An element has {@code 1 << SHIFT} bytes. */
    public static final int SHIFT = ${type.shift};

    /** Offsets are aligned by construction; an aligned layout would have the JIT test the alignment again. */
    private static final ValueLayout.Of${T} LAYOUT = ValueLayout.JAVA_${t?upper_case}<#if t != "byte">_UNALIGNED</#if>;

    private ${T}Access() {
        super(${type?index}, 1 << SHIFT);
    }

    public static ${t} getPlain(long offset) {
        return RawMemory.AVAILABLE ? RawMemory.get${T}(RawMemory.addressOf(offset)) : ALL.get(LAYOUT, offset);
    }

    public static void setPlain(long offset, ${t} value) {
        if (RawMemory.AVAILABLE) {
            RawMemory.put${T}(RawMemory.addressOf(offset), value);
        } else {
            ALL.set(LAYOUT, offset, value);
        }
    }

    public static ${t} getAtAddress(long address) {
        return RawMemory.AVAILABLE ? RawMemory.get${T}(address) : FLAT.get(LAYOUT, address);
    }

    public static void setAtAddress(long address, ${t} value) {
        if (RawMemory.AVAILABLE) {
            RawMemory.put${T}(address, value);
        } else {
            FLAT.set(LAYOUT, address, value);
        }
    }

    public static void read(long offset, ${t}[] array, int from, int count) {
        if (RawMemory.AVAILABLE) {
            Objects.checkFromIndexSize(from, count, array.length);
            RawMemory.read(offset, array, RawMemory.placeOf${T}(from), (long) count << SHIFT);
        } else {
            MemorySegment.copy(ALL, LAYOUT, offset, array, from, count);
        }
    }

    public static void write(${t}[] array, int from, long offset, int count) {
        if (RawMemory.AVAILABLE) {
            Objects.checkFromIndexSize(from, count, array.length);
            RawMemory.write(array, RawMemory.placeOf${T}(from), offset, (long) count << SHIFT);
        } else {
            MemorySegment.copy(array, from, ALL, LAYOUT, offset, count);
        }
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
<#list ["read", "write"] as verb>

    /** The strides count elements. */
    static void ${verb}Blocks(
            long offset, long stride, ${t}[] array, int from, int arrayStride, int blockLength, int blocks) {
        for (int block = 0; blockLength > 0 && block < blocks; block++) {
            long remote = offset + ((block * stride) << SHIFT);
            int at = from + block * arrayStride;
            if (blockLength > ${SHORT_BLOCK}) {
                ${(verb == "read")?then("read(remote, array, at", "write(array, at, remote")}, blockLength);
                continue;
            }
<@shortBlock; i>${(verb == "read")?then(
        "array[at + ${i}] = getPlain(remote + (${i} << SHIFT))", "setPlain(remote + (${i} << SHIFT), array[at + ${i}])")}</@>
        }
    }
</#list>

    /** Opaque: never torn, hoisted or dropped. An opaque load is not ordered, which is what fence and quiet are for. */
    static ${t} getOpaque(long offset) {
        return RawMemory.AVAILABLE ? fromBits(RawMemory.get${word?cap_first}Opaque(offset)) : get(ALL, offset);
    }

    static void putOpaque(long offset, ${t} value) {
        if (RawMemory.AVAILABLE) {
            RawMemory.put${word?cap_first}Opaque(offset, toBits(value));
        } else {
            put(ALL, offset, value);
        }
    }

    /** As {@link #getOpaque}, on any mapping. */
    static ${t} get(MemorySegment memory, long offset) {
        return fromBits((${word}) ${WORD}.getOpaque(memory, offset));
    }

    static void put(MemorySegment memory, long offset, ${t} value) {
        ${WORD}.setOpaque(memory, offset, toBits(value));
    }
<#if type.atomic>

    // The atomics are volatile accesses, so all PEs see them in one order. A write releases the earlier accesses, and a
    // read acquires. They are no fences: a put before a fetch, or a get after a set, may still pass them.

    static ${t} fetch(MemorySegment memory, long offset) {
        return fromBits((${word}) ${WORD}.getVolatile(memory, offset));
    }

    static void set(MemorySegment memory, long offset, ${t} value) {
        ${WORD}.setVolatile(memory, offset, toBits(value));
    }

    static ${t} swap(MemorySegment memory, long offset, ${t} value) {
        return fromBits((${word}) ${WORD}.getAndSet(memory, offset, toBits(value)));
    }

    static ${t} compareSwap(MemorySegment memory, long offset, ${t} expected, ${t} value) {
        return fromBits((${word}) ${WORD}.compareAndExchange(memory, offset, toBits(expected), toBits(value)));
    }
<#list updatesOf(type) as Name>

    static ${t} fetch${Name}(MemorySegment memory, long offset, ${t} value) {
<#if type.integral && Name != "Min" && Name != "Max">
        return (${t}) ${WORD}.getAnd${(Name == "Add")?then("", "Bitwise")}${Name}(memory, offset, value);
<#else>
        // Bits are compared, or a NaN would retry for ever.
        for (${word} bits = (${word}) ${WORD}.getVolatile(memory, offset); ; ) {
            ${t} old = fromBits(bits);
            ${t} result = <#if Name == "Add">old + value<#else>Math.${Name?lower_case}(old, value)</#if>;
            ${word} found = (${word}) ${WORD}.compareAndExchange(memory, offset, bits, toBits(result));
            if (found == bits) {
                return old;
            }
            bits = found;
        }
</#if>
    }
</#list>
</#if>

    static ${word} toBits(${t} value) {
        return ${toBits(type, "value")};
    }

    static ${t} fromBits(${word} bits) {
        return ${fromBits(type, "bits")};
    }

    @Override
    long apply(MemorySegment memory, Action action, long offset, long operand, long expected) {
        ${t} value = fromBits(${narrow}operand);
        return toBits(switch (action) {
            case PUT -> {
                put(memory, offset, value);
                yield value;
            }
<#if type.atomic>
            case FETCH -> fetch(memory, offset);
            case SWAP -> swap(memory, offset, value);
            case COMPARE_SWAP -> compareSwap(memory, offset, fromBits(${narrow}expected), value);
<#list updatesOf(type) as Name>
            case ${Name?upper_case} -> fetch${Name}(memory, offset, value);
</#list>
<#else>
            case FETCH -> get(memory, offset);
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
    void copyBlocks(long from, long fromStride, long to, long toStride, long blockLength, long blocks) {
        for (long block = 0; blockLength > 0 && block < blocks; block++) {
            long source = from + ((block * fromStride) << SHIFT);
            long dest = to + ((block * toStride) << SHIFT);
            if (blockLength > ${SHORT_BLOCK}) {
                Memory.copy(source, dest, blockLength << SHIFT);
                continue;
            }
<@shortBlock; i>setPlain(dest + (${i} << SHIFT), getPlain(source + (${i} << SHIFT)))</@>
        }
    }
}
</#list>
