package org.jshmem.internal.record;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedList;
import java.util.List;
import java.util.SplittableRandom;

/** Random values of any type that can travel, and their exact content, both by plain reflection. */
final class Values {
    private static final long[] EDGES = {
        0, -1, Long.MIN_VALUE, Long.MAX_VALUE, 0x7FF8_0000_0000_0123L, 0xFFF8_0000_0000_0000L, 0x7FC0_0123, 0x8000_0000L
    };

    private Values() {}

    @SuppressWarnings("JdkObsolete") // A list without random access is wanted too.
    static Object random(Type type, SplittableRandom random, int depth) throws ReflectiveOperationException {
        boolean primitive = type instanceof Class<?> plain && plain.isPrimitive();
        if (!primitive && depth > 0 && (depth > 6 || random.nextInt(6) == 0)) {
            return null;
        }
        if (type instanceof ParameterizedType list) {
            List<Object> elements = random.nextBoolean() ? new ArrayList<>() : new LinkedList<>();
            for (int left = random.nextInt(4); left > 0; left--) {
                elements.add(random(list.getActualTypeArguments()[0], random, depth + 1));
            }
            return elements;
        }
        if (type instanceof GenericArrayType lists) {
            return array(List.class, lists.getGenericComponentType(), random, depth);
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isArray()) {
            return array(plain.getComponentType(), plain.getComponentType(), random, depth);
        }
        if (plain.isEnum()) {
            return plain.getEnumConstants()[random.nextInt(plain.getEnumConstants().length)];
        }
        if (plain.isInterface()) {
            Class<?>[] permitted = plain.getPermittedSubclasses();
            return random(permitted[random.nextInt(permitted.length)], random, depth);
        }
        return plain.isRecord() ? record(plain, random, depth) : scalar(plain.getSimpleName(), random);
    }

    /** Returns nested lists that are equal only if two values have the same classes and the same bits. */
    static Object content(Object value) throws ReflectiveOperationException {
        List<Object> parts = new ArrayList<>();
        switch (value) {
            case null -> parts.add("null");
            case Float number -> parts.add(List.of("Float", Float.floatToRawIntBits(number)));
            case Double number -> parts.add(List.of("Double", Double.doubleToRawLongBits(number)));
            case List<?> list -> {
                for (Object element : list) {
                    parts.add(content(element));
                }
            }
            case Record record -> {
                parts.add(record.getClass());
                for (RecordComponent component : record.getClass().getRecordComponents()) {
                    parts.add(content(component.getAccessor().invoke(record)));
                }
            }
            default -> {
                parts.add(value.getClass().isArray() ? value.getClass() : value);
                for (int i = 0; value.getClass().isArray() && i < Array.getLength(value); i++) {
                    parts.add(content(Array.get(value, i)));
                }
            }
        }
        return parts;
    }

    private static Object array(Class<?> erased, Type element, SplittableRandom random, int depth)
            throws ReflectiveOperationException {
        Object array = Array.newInstance(erased, random.nextInt(erased.isPrimitive() ? 20 : 4));
        for (int i = 0; i < Array.getLength(array); i++) {
            Array.set(array, i, random(element, random, depth + 1));
        }
        return array;
    }

    private static Object record(Class<?> type, SplittableRandom random, int depth)
            throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        Object[] arguments = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            arguments[i] = random(components[i].getGenericType(), random, depth + 1);
        }
        Constructor<?> canonical = type.getDeclaredConstructor(
                Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        return canonical.newInstance(arguments);
    }

    private static Object scalar(String name, SplittableRandom random) {
        long bits = random.nextBoolean() ? random.nextLong() : EDGES[random.nextInt(EDGES.length)];
        return switch (name) {
            case "boolean", "Boolean" -> bits < 0;
            case "byte", "Byte" -> (byte) bits;
            case "char", "Character" -> (char) bits;
            case "short", "Short" -> (short) bits;
            case "int", "Integer" -> (int) bits;
            case "long", "Long" -> bits;
            case "float", "Float" -> Float.intBitsToFloat((int) bits);
            case "double", "Double" -> Double.longBitsToDouble(bits);
            default -> {
                int[] chars = random.ints(random.nextInt(12), 0, bits < 0 ? 0x100 : 0x1_0000)
                        .toArray();
                yield new String(chars, 0, chars.length); // Lone surrogates too.
            }
        };
    }
}
