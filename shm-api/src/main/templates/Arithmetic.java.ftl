<#include "/@atomics/types.ftl">
<@pp.dropOutputFile/>
<#list types as type>
<#assign t = type.t, T = type.T>
<#-- Each operator's constant, and the name of its methods. -->
<#assign ops = {"SUM": "sum", "PROD": "prod", "MIN": "min", "MAX": "max"}>
<#if type.integral>
<#assign ops += {"AND": "and", "OR": "or", "XOR": "xor", "MIN_UNSIGNED": "minUnsigned", "MAX_UNSIGNED": "maxUnsigned"}>
</#if>
<@file "org.jshmem.internal.element" "${T}Arithmetic" "Arithmetic"/>

import java.util.Arrays;
import org.jshmem.Op;
<#if type.atomic>
import org.jshmem.atomics.Peer;
</#if>

/** The operators on {@code ${t}}s. The callers have checked that an operator suits the type. */
@SuppressWarnings("cast") // Only bytes and shorts need the casts.
public final class ${T}Arithmetic extends Arithmetic {
    static final ${T}Arithmetic INSTANCE = new ${T}Arithmetic();
<#if type.integral>

    /** Flipping this bit turns the unsigned order into the signed one, which has vector instructions. */
    private static final ${t} SIGN = ${type.box}.MIN_VALUE;
</#if>

    private ${T}Arithmetic() {}
<#if type.atomic>

    /** Combines a value atomically into a PE's element at an offset. */
    public static void update(Op op, int pe, long offset, ${t} value) {
        switch (op) {
<#list updatesOf(type) as Name>
            case ${(Name == "Add")?then("SUM", Name?upper_case)} -> Peer.${Name?lower_case}${T}(pe, offset, value);
</#list>
            default -> throw new AssertionError(op);
        }
    }
</#if>
<#if type.shift == 3>

    public static ${t} apply(Op op, ${t} a, ${t} b) {
        return switch (op) {
<#list ops as constant, name>
            case ${constant} -> ${name}(a, b);
</#list>
            default -> throw new AssertionError(op);
        };
    }
</#if>

    public static ${t} identity(Op op) {
        return switch (op) {
            case SUM -> 0;
            case PROD -> 1;
<#if type.integral>
            case MIN -> ${type.box}.MAX_VALUE;
            case MAX -> ${type.box}.MIN_VALUE;
            case AND, MIN_UNSIGNED -> -1;
            case OR, XOR, MAX_UNSIGNED -> 0;
<#else>
            case MIN -> ${type.box}.POSITIVE_INFINITY;
            case MAX -> ${type.box}.NEGATIVE_INFINITY;
</#if>
            default -> throw new AssertionError(op);
        };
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
<#list ops as constant, name>
            case ${constant} -> ${name}(values, operands, count);
</#list>
<#if !type.integral>
            case COMPLEX_PROD -> complexProd(values, operands, count);
</#if>
            default -> throw new AssertionError(op);
        }
    }
<#list ops?values as name>

    private static void ${name}(${t}[] values, ${t}[] operands, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = ${name}(values[i], operands[i]);
        }
    }
</#list>

    private static ${t} sum(${t} a, ${t} b) {
        return (${t}) (a + b);
    }

    private static ${t} prod(${t} a, ${t} b) {
        return (${t}) (a * b);
    }

    private static ${t} min(${t} a, ${t} b) {
        return (${t}) Math.min(a, b);
    }

    private static ${t} max(${t} a, ${t} b) {
        return (${t}) Math.max(a, b);
    }
<#if type.integral>

    private static ${t} and(${t} a, ${t} b) {
        return (${t}) (a & b);
    }

    private static ${t} or(${t} a, ${t} b) {
        return (${t}) (a | b);
    }

    private static ${t} xor(${t} a, ${t} b) {
        return (${t}) (a ^ b);
    }

    private static ${t} minUnsigned(${t} a, ${t} b) {
        return (${t}) (Math.min(a ^ SIGN, b ^ SIGN) ^ SIGN);
    }

    private static ${t} maxUnsigned(${t} a, ${t} b) {
        return (${t}) (Math.max(a ^ SIGN, b ^ SIGN) ^ SIGN);
    }
<#else>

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
