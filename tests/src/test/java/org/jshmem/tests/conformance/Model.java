package org.jshmem.tests.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.Cmp;
import org.jshmem.Op;

/** What one thread with ordinary lists computes. It shares no code with the library. */
final class Model {
    private Model() {}

    static boolean fits(Op op, Type type) {
        return switch (op) {
            case SUM, PROD, MIN, MAX -> true;
            case AND, OR, XOR, MIN_UNSIGNED, MAX_UNSIGNED -> !type.isFloating();
            case COMPLEX_PROD -> type.isFloating();
        };
    }

    static List<Op> operators(Type type) {
        return Stream.of(Op.values()).filter(op -> fits(op, type)).toList();
    }

    /** A double holds the exact product of two floats, and rounding their sum twice does no harm. */
    static Number combine(Op op, Type type, Number left, Number right) {
        if (type.isFloating()) {
            return type.of(combine(op, left.doubleValue(), right.doubleValue()));
        }
        return type.of(combine(op, left.longValue(), right.longValue()));
    }

    private static double combine(Op op, double a, double b) {
        return switch (op) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            default -> throw new IllegalArgumentException(op.name());
        };
    }

    /** Extending the sign keeps the unsigned order. */
    private static long combine(Op op, long a, long b) {
        return switch (op) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case MIN_UNSIGNED -> Long.compareUnsigned(a, b) < 0 ? a : b;
            case MAX_UNSIGNED -> Long.compareUnsigned(a, b) > 0 ? a : b;
            case COMPLEX_PROD -> throw new IllegalArgumentException(op.name());
        };
    }

    static List<Number> combine(Op op, Type type, List<Number> left, List<Number> right) {
        List<Number> result = new ArrayList<>(left.size());
        for (int i = 0; i < left.size(); i++) {
            result.add(
                    op == Op.COMPLEX_PROD
                            ? complexPart(type, left, right, i)
                            : combine(op, type, left.get(i), right.get(i)));
        }
        return result;
    }

    private static Number complexPart(Type type, List<Number> left, List<Number> right, int index) {
        double first =
                combine(Op.PROD, type, left.get(index & ~1), right.get(index)).doubleValue();
        double second = combine(Op.PROD, type, left.get(index | 1), right.get(index ^ 1))
                .doubleValue();
        return type.of(index % 2 == 0 ? first - second : first + second);
    }

    /** Combines the sources of the first {@code members} PEs from left to right; of none, gives the identity. */
    static List<Number> fold(Op op, Type type, int members, IntFunction<List<Number>> sources) {
        List<Number> result = sources.apply(0);
        if (members == 0) {
            return IntStream.range(0, result.size())
                    .mapToObj(i -> identity(op, type, i))
                    .toList();
        }
        for (int pe = 1; pe < members; pe++) {
            result = combine(op, type, result, sources.apply(pe));
        }
        return result;
    }

    private static Number identity(Op op, Type type, int index) {
        long least = -1L << (type.bytes * Byte.SIZE - 1);
        return switch (op) {
            case SUM, OR, XOR, MAX_UNSIGNED -> type.of(0);
            case PROD -> type.of(1);
            case AND, MIN_UNSIGNED -> type.of(-1);
            case MIN -> type.isFloating() ? type.of(Double.POSITIVE_INFINITY) : type.of(~least);
            case MAX -> type.isFloating() ? type.of(Double.NEGATIVE_INFINITY) : type.of(least);
            case COMPLEX_PROD -> type.of(1 - index % 2);
        };
    }

    static boolean holds(long element, Cmp cmp, long value) {
        return switch (cmp) {
            case EQ -> element == value;
            case NE -> element != value;
            case GT -> element > value;
            case GE -> element >= value;
            case LT -> element < value;
            case LE -> element <= value;
            case GT_UNSIGNED -> Long.compareUnsigned(element, value) > 0;
            case GE_UNSIGNED -> Long.compareUnsigned(element, value) >= 0;
            case LT_UNSIGNED -> Long.compareUnsigned(element, value) < 0;
            case LE_UNSIGNED -> Long.compareUnsigned(element, value) <= 0;
        };
    }

    static List<Number> concat(List<List<Number>> parts) {
        List<Number> all = new ArrayList<>();
        parts.forEach(all::addAll);
        return all;
    }

    static List<Number> concat(int members, IntFunction<List<Number>> parts) {
        return concat(IntStream.range(0, members).mapToObj(parts).toList());
    }

    /** A copy of {@code base} with {@code part} written at {@code index}. */
    static List<Number> overlay(List<Number> base, int index, List<Number> part) {
        List<Number> result = new ArrayList<>(base);
        Collections.copy(result.subList(index, index + part.size()), part);
        return result;
    }

    /** As {@code assertEquals}, but it names the first difference, however long the lists are. */
    static void assertValues(List<Number> expected, List<Number> actual, String what) {
        if (!expected.equals(actual)) {
            assertArrayEquals(expected.toArray(), actual.toArray(), what);
        }
    }
}
