package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Calls.call;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jshmem.Shmem;
import org.jshmem.SymmetricArray;

/** An element type. Its values are boxed, and sequences of them are lists, which compare and print well. */
enum Type {
    BYTE(byte.class, 1, "Bytes"),
    SHORT(short.class, 2, "Shorts"),
    INT(int.class, 4, "Ints"),
    LONG(long.class, 8, "Longs"),
    FLOAT(float.class, 4, "Floats"),
    DOUBLE(double.class, 8, "Doubles");

    static final List<Type> ALL = List.of(values());
    static final List<Type> ATOMIC = List.of(INT, LONG, FLOAT, DOUBLE);
    static final List<Type> WAITABLE = List.of(SHORT, INT, LONG);

    final int bytes;
    final String plural;
    private final Class<?> primitive;

    Type(Class<?> primitive, int bytes, String plural) {
        this.primitive = primitive;
        this.bytes = bytes;
        this.plural = plural;
    }

    /** Runs a contract for each type, and names the one that breaks it. */
    static void forTypes(List<Type> types, Consumer<Type> contract) {
        for (Type type : types) {
            try {
                contract.accept(type);
            } catch (AssertionError e) {
                throw new AssertionError(type.primitive + ": " + e.getMessage(), e);
            }
        }
    }

    static void forTypes(Consumer<Type> contract) {
        forTypes(ALL, contract);
    }

    boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    /** Converts as a cast does. */
    Number of(Number value) {
        return switch (this) {
            case BYTE -> Byte.valueOf(value.byteValue());
            case SHORT -> Short.valueOf(value.shortValue());
            case INT -> Integer.valueOf(value.intValue());
            case LONG -> Long.valueOf(value.longValue());
            case FLOAT -> Float.valueOf(value.floatValue());
            case DOUBLE -> Double.valueOf(value.doubleValue());
        };
    }

    List<Number> listOf(long... values) {
        return LongStream.of(values).mapToObj(this::of).toList();
    }

    List<Number> zeros(int count) {
        return new ArrayList<>(Collections.nCopies(count, of(0)));
    }

    /**
     * Values that any PE can work out from the seed. None is 0. Integers use every bit; floating values differ in
     * size, so that the order of a sum shows in its rounding.
     */
    List<Number> sample(long seed, int count) {
        SplittableRandom random = new SplittableRandom(seed * 31 + bytes);
        List<Number> values = new ArrayList<>(count);
        while (values.size() < count) {
            Number value = isFloating()
                    ? of(Math.scalb(random.nextDouble(-1, 1), random.nextInt(-6, 7)))
                    : of(random.nextLong());
            if (value.doubleValue() != 0) {
                values.add(value);
            }
        }
        return values;
    }

    Object javaArray(List<Number> values) {
        Object array = Array.newInstance(primitive, values.size());
        for (int i = 0; i < values.size(); i++) {
            Array.set(array, i, values.get(i));
        }
        return array;
    }

    static List<Number> toList(Object javaArray) {
        int length = Array.getLength(javaArray);
        List<Number> values = new ArrayList<>(length);
        for (int i = 0; i < length; i++) {
            values.add((Number) Array.get(javaArray, i));
        }
        return values;
    }

    Symmetric alloc(Shmem shmem, long length) {
        return new Symmetric(this, (SymmetricArray<?>) call(shmem, "alloc" + plural, length));
    }

    /** Allocates an array that holds each PE's own values, and is ready for its peers. */
    Symmetric alloc(Shmem shmem, List<Number> values) {
        Symmetric array = alloc(shmem, values.size());
        array.set(values);
        shmem.barrierAll();
        return array;
    }
}
