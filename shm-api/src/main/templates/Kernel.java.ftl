<#include "types.ftl">
<@pp.dropOutputFile/>
<#list types as type>
<#assign t = type.t, T = type.T, word = type.word, narrow = !type.atomic>
<#-- Each operator as an expression of a and b, with its identity. -->
<#assign ops = [
  {"op": "SUM",  "name": "sum",  "is": "a + b",          "identity": "0"},
  {"op": "PROD", "name": "prod", "is": "a * b",          "identity": "1"},
  {"op": "MIN",  "name": "min",  "is": "Math.min(a, b)", "identity": type.box + type.integral?then(".MAX_VALUE", ".POSITIVE_INFINITY")},
  {"op": "MAX",  "name": "max",  "is": "Math.max(a, b)", "identity": type.box + type.integral?then(".MIN_VALUE", ".NEGATIVE_INFINITY")}
] + type.integral?then([
  {"op": "AND", "name": "and", "is": "a & b", "identity": "-1"},
  {"op": "OR",  "name": "or",  "is": "a | b", "identity": "0"},
  {"op": "XOR", "name": "xor", "is": "a ^ b", "identity": "0"},
  {"op": "MIN_UNSIGNED", "name": "minUnsigned", "is": "Math.min(a ^ SIGN, b ^ SIGN) ^ SIGN", "identity": "-1"},
  {"op": "MAX_UNSIGNED", "name": "maxUnsigned", "is": "Math.max(a ^ SIGN, b ^ SIGN) ^ SIGN", "identity": "0"}
], [])>
<#function narrowed expression>
  <#return narrow?then("(${t}) " + expression?ends_with(")")?then(expression, "(${expression})"), expression)>
</#function>
<@file "${T}Kernel" "Kernel"/>

import static org.jshmem.atomics.Words.${word?upper_case};
import static org.jshmem.heap.Memory.ALL;
import static org.jshmem.heap.Memory.FLAT;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** Every access to {@code ${t}} elements of the mapping, by offset. The callers have checked the bounds. */
final class ${T}Kernel extends Kernel {
    static final ${T}Kernel INSTANCE = new ${T}Kernel();
    static final int SHIFT = ${type.shift};

    /** Offsets are aligned by construction; an aligned layout would have the JIT test that again. */
    private static final ValueLayout.Of${T} LAYOUT = ValueLayout.JAVA_${t?upper_case}${(t == "byte")?then("", "_UNALIGNED")};
<#if type.integral>

    /** Flipping this bit turns the unsigned order into the signed one, which has vector instructions. */
    private static final ${t} SIGN = ${type.box}.MIN_VALUE;
</#if>

    private ${T}Kernel() {}

    static ${t} getPlain(long offset) {
        return ALL.get(LAYOUT, offset);
    }

    static void setPlain(long offset, ${t} value) {
        ALL.set(LAYOUT, offset, value);
    }

    static ${t} getFlat(long address) {
        return FLAT.get(LAYOUT, address);
    }

    static void setFlat(long address, ${t} value) {
        FLAT.set(LAYOUT, address, value);
    }

    /** Opaque: never torn, hoisted or dropped, and not ordered either, which is what fence and quiet are for. */
    static ${t} get(long offset) {
        return ${fromBits(type, "(${word}) ${word?upper_case}.getOpaque(ALL, offset)")};
    }

    /** Opaque, as {@link #get}. */
    static void put(long offset, ${t} value) {
        ${word?upper_case}.setOpaque(ALL, offset, ${toBits(type, "value")});
    }

    static void read(long offset, ${t}[] array, int from, int count) {
        MemorySegment.copy(ALL, LAYOUT, offset, array, from, count);
    }

    static void write(${t}[] array, int from, long offset, int count) {
        MemorySegment.copy(array, from, ALL, LAYOUT, offset, count);
    }

    static void fill(long offset, long count, ${t} value) {
<#if t == "byte">
        ALL.asSlice(offset, count).fill(value);
<#else>
        for (long i = 0; i < count; i++) {
            setPlain(offset + (i << SHIFT), value);
        }
</#if>
    }
<#list [{"name": "readBlocks", "one": "array[at] = getPlain(remote)", "many": "read(remote, array, at, blockLength)"},
        {"name": "writeBlocks", "one": "setPlain(remote, array[at])", "many": "write(array, at, remote, blockLength)"}] as way>

    static void ${way.name}(
            long offset, long stride, ${t}[] array, int from, int arrayStride, int blockLength, int blocks) {
        for (int block = 0; blockLength > 0 && block < blocks; block++) {
            long remote = offset + ((block * stride) << SHIFT);
            int at = from + block * arrayStride;
            if (blockLength == 1) {
                ${way.one};
            } else {
                ${way.many};
            }
        }
    }
</#list>
<#if type.atomic>
<#assign W = word?upper_case>

    // All atomics are volatile accesses, so they have one order across PEs and order the accesses around them.

    static ${t} fetch(long offset) {
        return ${fromBits(type, "(${word}) ${W}.getVolatile(ALL, offset)")};
    }

    static void set(long offset, ${t} value) {
        ${W}.setVolatile(ALL, offset, ${toBits(type, "value")});
    }

    static ${t} swap(long offset, ${t} value) {
        return ${fromBits(type, "(${word}) ${W}.getAndSet(ALL, offset, ${toBits(type, 'value')})")};
    }

    static ${t} compareSwap(long offset, ${t} expected, ${t} value) {
        return ${fromBits(type, "(${word}) ${W}.compareAndExchange(ALL, offset, ${toBits(type, 'expected')}, ${toBits(type, 'value')})")};
    }
<#assign direct = type.integral?then({"Add": "Add", "And": "BitwiseAnd", "Or": "BitwiseOr", "Xor": "BitwiseXor"}, {})>
<#list direct as name, mode>

    static ${t} fetch${name}(long offset, ${t} value) {
        return (${t}) ${W}.getAnd${mode}(ALL, offset, value);
    }
</#list>
<#list type.integral?then({}, {"Add": "old + value"}) + {"Min": "Math.min(old, value)", "Max": "Math.max(old, value)"} as name, result>

    static ${t} fetch${name}(long offset, ${t} value) {
        // Bits are compared, or a NaN would retry for ever.
        for (${word} bits = (${word}) ${W}.getVolatile(ALL, offset); ; ) {
            ${t} old = ${fromBits(type, "bits")};
            ${word} found = (${word}) ${W}.compareAndExchange(ALL, offset, bits, ${toBits(type, result)});
            if (found == bits) {
                return old;
            }
            bits = found;
        }
    }
</#list>

    /** Applies an operator that {@link Element#checkAtomic} has passed. */
    static void update(Op op, long offset, ${t} value) {
        switch (op) {
            case SUM -> fetchAdd(offset, value);
            case MIN -> fetchMin(offset, value);
            case MAX -> fetchMax(offset, value);
<#if type.integral>
            case AND -> fetchAnd(offset, value);
            case OR -> fetchOr(offset, value);
            case XOR -> fetchXor(offset, value);
</#if>
            default -> throw new AssertionError(op);
        }
    }
</#if>
<#if type.shift == 3>

    /** Applies an operator that {@link Element#checkReducible} has passed for one element. */
    static ${t} apply(Op op, ${t} a, ${t} b) {
        return switch (op) {
<#list ops as op>
            case ${op.op} -> ${op.is};
</#list>
            default -> throw new AssertionError(op);
        };
    }
</#if>

    static ${t} identity(Op op) {
        return switch (op) {
<#list ops as op>
            case ${op.op} -> ${op.identity};
</#list>
            default -> throw new AssertionError(op);
        };
    }

    @Override
    Object newArray(int length) {
        return new ${t}[length];
    }

    @Override
    void load(long offset, Object array, int from, int count) {
        read(offset, (${t}[]) array, from, count);
    }

    @Override
    void store(Object array, int from, long offset, int count) {
        write((${t}[]) array, from, offset, count);
    }

    @Override
    void copyStrided(long from, long fromStride, long to, long toStride, long count) {
        for (long i = 0; i < count; i++) {
            setPlain(to + ((i * toStride) << SHIFT), getPlain(from + ((i * fromStride) << SHIFT)));
        }
    }

    @Override
    void fillWithIdentity(Op op, Object array, int count) {
        ${t}[] values = (${t}[]) array;
<#if !type.integral>
        if (op == Op.COMPLEX_PROD) {
            for (int i = 0; i < count; i++) {
                values[i] = i % 2 == 0 ? 1 : 0;
            }
            return;
        }
</#if>
        Arrays.fill(values, 0, count, identity(op));
    }

    /** Each operator has a loop in a method of its own, which the JIT vectorises whatever else the program uses. */
    @Override
    void combine(Op op, Object array, Object other, int count) {
        ${t}[] values = (${t}[]) array;
        ${t}[] operands = (${t}[]) other;
        switch (op) {
<#list ops as op>
            case ${op.op} -> ${op.name}(values, operands, count);
</#list>
<#if !type.integral>
            case COMPLEX_PROD -> complexProd(values, operands, count);
</#if>
            default -> throw new AssertionError(op);
        }
    }
<#list ops as op>

    private static void ${op.name}(${t}[] values, ${t}[] operands, int count) {
        for (int i = 0; i < count; i++) {
            ${t} a = values[i];
            ${t} b = operands[i];
            values[i] = ${narrowed(op.is)};
        }
    }
</#list>
<#if !type.integral>

    private static void complexProd(${t}[] values, ${t}[] operands, int count) {
        for (int i = 0; i < count; i += 2) {
            ${t} real = values[i];
            ${t} imaginary = values[i + 1];
            ${t} otherReal = operands[i];
            ${t} otherImaginary = operands[i + 1];
            values[i] = real * otherReal - imaginary * otherImaginary;
            values[i + 1] = real * otherImaginary + imaginary * otherReal;
        }
    }
</#if>
}
</#list>
